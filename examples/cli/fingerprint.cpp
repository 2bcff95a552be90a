#include "cli/fingerprint.hpp"

#include <random>

namespace strokecut::app {

Fingerprint::Fingerprint(const Settings& settings) {
  add(STROKECUT_VERSION).add(settings.method.name).add(settings.method.paper ? "paper" : "");
  add_file(settings.weights_file);
  const PromptOptions& prompt = settings.prompt;
  add(prompt.radius ? std::to_string(*prompt.radius) : "").add(std::to_string(prompt.unmarked));
  add(prompt.tight ? "tight" : "");
  for (const auto& colour : {prompt.scribbles.object_colour, prompt.scribbles.background_colour}) {
    add(colour ? to_hex(*colour) : "");
  }
}

Fingerprint& Fingerprint::add(std::string_view text) {
  text_ = hash_of(text_.append(text));
  return *this;
}

std::string Fingerprint::add_file(const std::filesystem::path& file) {
  std::string hash = hash_of_file(file);
  add_file(file, hash);
  return hash;
}

void Fingerprint::add_file(const std::filesystem::path& file, const std::string& hash) {
  add(hash.empty() && !file.empty() ? "unreadable" : hash);
  if (std::error_code ignored; std::filesystem::is_fifo(file, ignored)) {
    add(std::to_string(std::random_device()()));  // A pipe may bring anything next time.
  }
}

}  // namespace strokecut::app
