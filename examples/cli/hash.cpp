#include "cli/hash.hpp"

#include <xxhash.h>

#include <memory>
#include <new>
#include <random>

#include "common/text.hpp"

namespace strokecut::app {
namespace {

std::string hexadecimal(XXH128_hash_t hash) {
  constexpr std::string_view digits = "0123456789abcdef";
  XXH128_canonical_t bytes;
  XXH128_canonicalFromHash(&bytes, hash);
  std::string text;
  for (const unsigned char byte : bytes.digest) {
    text += {digits[byte / 16], digits[byte % 16]};
  }
  return text;
}

}  // namespace

std::string hash_of(std::string_view bytes) {
  return hexadecimal(XXH3_128bits(bytes.data(), bytes.size()));
}

std::string hash_of_file(const std::filesystem::path& file) {
  if (std::error_code ignored; !std::filesystem::is_regular_file(file, ignored)) {
    return {};
  }
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(),
                                                                       XXH3_freeState);
  if (!state) {
    throw std::bad_alloc();
  }
  XXH3_128bits_reset(state.get());
  try {
    for_each_block(file, [&](std::string_view block) {
      XXH3_128bits_update(state.get(), block.data(), block.size());
    });
  } catch (const Error&) {
    return {};  // Loading it will give the cause.
  }
  return hexadecimal(XXH3_128bits_digest(state.get()));
}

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
  add(hash.empty() && !file.empty() ? "unreadable" : hash);
  if (std::error_code ignored; std::filesystem::is_fifo(file, ignored)) {
    add(std::to_string(std::random_device()()));  // A pipe may bring anything next time.
  }
  return hash;
}

}  // namespace strokecut::app
