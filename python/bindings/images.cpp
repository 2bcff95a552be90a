// Image and LabelMap, from arrays.

#include "conversions.hpp"
#include "module.hpp"
#include "strokecut/image/image.hpp"
#include "strokecut/prompt/labels.hpp"
#include "unlocked.hpp"

namespace strokecut::python {
namespace {

template <class T>
using Pixels = nb::ndarray<const T, nb::ndim<3>, nb::device::cpu>;

Layout layout_of(std::size_t channels, bool bgr) {
  require(channels >= 1 && channels <= 4, "an image needs 1 to 4 channels");
  const std::array layouts = {layout::grey, layout::grey_alpha, bgr ? layout::bgr : layout::rgb,
                              bgr ? layout::bgra : layout::rgba};
  return layouts[channels - 1];
}

/// Shares the array's memory. Only its rows may have gaps between them.
template <Sample T>
void share_pixels(Image* self, const Pixels<T>& array, bool bgr) {
  const Size size = size_of(array);
  const Layout layout = layout_of(array.shape(2), bgr);
  require((layout.channels == 1 || array.stride(2) == 1) &&
              (size.width == 1 || array.stride(1) == layout.channels) &&
              (size.height == 1 || array.stride(0) != 0),
          "the image's rows are not contiguous");
  const std::ptrdiff_t row_bytes =
      size.height == 1 ? 0 : array.stride(0) * std::ptrdiff_t{sizeof(T)};
  new (self)
      Image(ImageView(array.data(), size, layout, row_bytes), std::make_shared<Pixels<T>>(array));
}

/// A bool's byte may be any value: Pillow stores true as 255.
LabelMap mask_from(const Input<std::uint8_t, 2>& bytes) {
  BytePlane indices = plane_of(bytes);
  const Unlocked unlocked;
  for (std::uint8_t& index : indices) {
    index = static_cast<std::uint8_t>(index != 0);
  }
  return {std::move(indices), {background, foreground}};
}

LabelMap labels_from(const Input<Label, 2>& ids) {
  const PlaneView<const Label> view(ids.data(), size_of(ids));
  const Unlocked unlocked;
  return LabelMap::from_ids(view.size(), view);
}

}  // namespace
}  // namespace strokecut::python

void bind_images(nanobind::module_& module) {
  using namespace strokecut;
  using namespace strokecut::python;

  module.def("check_image_size", [](int width, int height) { check_image_size({width, height}); });
  nb::class_<Image>(module, "Image")
      .def("__init__", share_pixels<std::uint8_t>)
      .def("__init__", share_pixels<std::uint16_t>)
      .def("__init__", share_pixels<float>)
      .def_prop_ro("shape",
                   [](const Image& image) {
                     return nb::make_tuple(image.size().height, image.size().width);
                   })
      .def("copy", [](const Image& image) {
        const Unlocked unlocked;
        return Image(static_cast<const ImageView&>(image));
      });
  nb::class_<LabelMap>(module, "LabelMap")
      .def_static("from_mask", mask_from)
      .def_static("from_ids", labels_from);
}
