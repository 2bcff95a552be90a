#include "cli/fingerprint.hpp"

#include <functional>

#include "common/text.hpp"

namespace strokecut::app {

Fingerprint::Fingerprint(const Settings& settings) {
  add(STROKECUT_VERSION);
  add(settings.method.name);
  add(settings.method.paper ? "paper" : "");
  if (const auto& weights = settings.method.weights) {
    add({reinterpret_cast<const char*>(weights->numbers().data()),
         weights->numbers().size_bytes()});
  }
  const PromptOptions& prompt = settings.prompt;
  add(prompt.radius ? std::to_string(*prompt.radius) : "");
  add(std::to_string(prompt.unmarked));
  for (const auto& colour : {prompt.scribbles.object_colour, prompt.scribbles.background_colour}) {
    add(colour ? to_hex(*colour) : "");
  }
}

void Fingerprint::add(std::string_view text) {
  const std::hash<std::string_view> hash;
  text_ = std::to_string(hash(text_ + " " + std::to_string(hash(text))));
}

void Fingerprint::add_contents(const std::filesystem::path& file) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file, ignored)) {
    return add(file.empty() ? "not given" : "not there");
  }
  try {
    for_each_block(file, [&](std::string_view block) { add(block); });
  } catch (const Error&) {
    add("unreadable");  // Loading it will give the cause.
  }
}

}  // namespace strokecut::app
