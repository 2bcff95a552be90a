#include "common/hash.hpp"

#include <xxhash.h>

#include <new>

#include "common/text.hpp"
#include "strokecut/core/error.hpp"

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

Hasher::Hasher() : state_(XXH3_createState(), XXH3_freeState) {
  if (!state_) {
    throw std::bad_alloc();
  }
  XXH3_128bits_reset(state_.get());
}

void Hasher::add(std::string_view bytes) {
  XXH3_128bits_update(state_.get(), bytes.data(), bytes.size());
}

std::string Hasher::text() const { return hexadecimal(XXH3_128bits_digest(state_.get())); }

std::string hash_of(std::string_view bytes) {
  return hexadecimal(XXH3_128bits(bytes.data(), bytes.size()));
}

std::string hash_of_file(const std::filesystem::path& file) {
  if (std::error_code ignored; !std::filesystem::is_regular_file(file, ignored)) {
    return {};
  }
  Hasher hasher;
  try {
    for_each_block(file, [&](std::string_view block) { hasher.add(block); });
  } catch (const Error&) {
    return {};  // Loading it will give the cause.
  }
  return hasher.text();
}

void check_unchanged(const std::filesystem::path& file, const std::string& hash) {
  if (hash_of_file(file) != hash) {
    throw Error("cannot write " + file.string() + ": it has changed since it was read");
  }
}

}  // namespace strokecut::app
