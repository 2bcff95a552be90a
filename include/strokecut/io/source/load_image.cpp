#include "strokecut/io/load_image.hpp"

#include "strokecut/io/source/decoder.hpp"

namespace strokecut {

Image load_image(const std::filesystem::path& path) {
  return detail::with_decoder(path, [](detail::Decoder& decoder) { return decoder.decode(); });
}

Image load_image(std::span<const std::byte> bytes) {
  return reading("the image in memory", [&] {
    detail::Input input(bytes);
    return detail::Decoder(input).decode();
  });
}

Size load_image_size(const std::filesystem::path& path) {
  return detail::with_decoder(path, [](const detail::Decoder& decoder) { return decoder.size(); });
}

}  // namespace strokecut
