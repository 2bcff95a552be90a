#include "strokecut/opencv/grab_cut.hpp"

#include <nanobind/stl/array.h>

#include "conversions.hpp"
#include "module.hpp"
#include "unlocked.hpp"

void bind_grab_cut(nanobind::module_& module) {
  using namespace strokecut;
  using namespace strokecut::python;
  namespace opencv = strokecut::detail::opencv;
  using Mask = nb::ndarray<std::uint8_t, nb::ndim<2>, nb::c_contig, nb::device::cpu>;
  using Model =
      nb::ndarray<double, nb::shape<1, opencv::model_size>, nb::c_contig, nb::device::cpu>;

  module.def("grab_cut", [](const Image& image, const Mask& mask, const std::array<int, 4>& rect,
                            const Model& background_model, const Model& object_model,
                            int iterations, int mode, int threads) {
    const Size size = size_of(mask);
    require(size == image.size(), "the mask must be of the image's size");
    Unlocked unlocked;
    opencv::grab_cut(image, {mask.data(), size, size.width}, {rect[0], rect[1], rect[2], rect[3]},
                     opencv::Model(background_model.data(), opencv::model_size),
                     opencv::Model(object_model.data(), opencv::model_size), iterations, mode,
                     Executor::with_threads(threads), unlocked.progress());
  });
}
