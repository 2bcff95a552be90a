// What is made from a mask.

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include "conversions.hpp"
#include "module.hpp"
#include "strokecut/output/finish.hpp"
#include "strokecut/output/matte.hpp"
#include "strokecut/output/outline.hpp"
#include "strokecut/output/overlay.hpp"
#include "strokecut/output/run_lengths.hpp"
#include "unlocked.hpp"

namespace strokecut::python {
namespace {

/// `image` is a new one that nothing else shares, so the array may write to it.
nb::object samples_of(const Image& image) {
  return image.visit([&]<class T>(T) {
    const Size size = image.size();
    return nb::cast(array_of(
        const_cast<T*>(image.row<T>(0)),
        {extent(size.height), extent(size.width), extent(image.layout().channels)}, image));
  });
}

template <auto make>
nb::object matte(const Image& image, const LabelMap& labels, std::optional<int> band,
                 const std::optional<Seeds>& seeds, int threads) {
  return samples_of(without_gil(
      [&](const Context& context) {
        return make(image, labels, {{}, band, seeds}, context);
      },
      threads));
}

Output<std::int32_t> corners_of(const Polygon& ring) {
  std::vector<std::int32_t> numbers;
  for (const Point corner : ring) {
    numbers.insert(numbers.end(), {corner.x, corner.y});
  }
  std::int32_t* first = numbers.data();
  return array_of(first, {ring.size(), 2}, std::move(numbers));
}

nb::list outlines_of(const LabelMap& labels, double tolerance) {
  nb::list pieces;
  for (const Outline& piece : without_gil([&](const Context& context) {
         return outlines(labels, foreground, tolerance, context);
       })) {
    nb::list holes;
    for (const Polygon& hole : piece.holes) {
      holes.append(corners_of(hole));
    }
    pieces.append(nb::make_tuple(corners_of(piece.outer), holes));
  }
  return pieces;
}

}  // namespace
}  // namespace strokecut::python

void bind_outputs(nanobind::module_& module) {
  using namespace strokecut;
  using namespace strokecut::python;

  module.def("alpha_matte", matte<alpha_matte>);
  module.def("cut_out", matte<cut_out>);
  module.def("crop_to_object", [](const Image& cut, int margin) {
    return samples_of(without_gil([&](const Context&) { return crop_to_object(cut, margin); }));
  });
  module.def("on_background", [](const Image& cut, const std::string& colour) {
    return samples_of(without_gil(
        [&](const Context& context) { return on_background(cut, parse_colour(colour), context); }));
  });
  module.def("overlay", [](const Image& image, const LabelMap& labels) {
    return samples_of(
        without_gil([&](const Context& context) { return overlay(image, labels, context); }));
  });
  module.def("outlines", outlines_of);
  module.def("run_lengths", [](const LabelMap& labels) {
    const Unlocked unlocked;
    return run_lengths(labels).compressed();
  });
}
