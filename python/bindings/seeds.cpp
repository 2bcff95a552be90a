#include "strokecut/prompt/seeds.hpp"

#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include "conversions.hpp"
#include "module.hpp"

namespace strokecut::python {
namespace {

using Box = std::array<int, 4>;
using Points = Input<std::int32_t, 2>;

Rect rect_of(const Box& box) { return {box[0], box[1], box[2], box[3]}; }

}  // namespace
}  // namespace strokecut::python

void bind_seeds(nanobind::module_& module) {
  using namespace strokecut;
  using namespace strokecut::python;

  module.attr("background") = background;
  module.attr("foreground") = foreground;
  nb::class_<Seeds>(module, "Seeds")
      .def("__init__",
           [](Seeds* self, int width, int height) {
             new (self) Seeds({width, height});
           })
      .def("copy", [](const Seeds& seeds) { return seeds; })
      .def_prop_ro("shape",
                   [](const Seeds& seeds) {
                     return nb::make_tuple(seeds.size().height, seeds.size().width);
                   })
      .def("default_radius", &Seeds::default_radius)
      .def("set_box", [](Seeds& seeds, const Box& box) { seeds.set_region(rect_of(box)); })
      .def("set_tight_box", [](Seeds& seeds, const Box& box) { seeds.set_tight_box(rect_of(box)); })
      .def("set_hint", [](Seeds& seeds, const LabelMap& mask) { seeds.set_hint(mask); })
      .def("clear_hint", &Seeds::clear_hint)
      .def("set_neighbours",
           [](Seeds& seeds, const std::vector<Box>& given) {
             std::vector<Rect> boxes(given.size());
             std::transform(given.begin(), given.end(), boxes.begin(), rect_of);
             seeds.set_neighbours(Neighbours(boxes));
           })
      .def("clear_marks", &Seeds::clear_marks)
      .def("set_polygon",
           [](Seeds& seeds, const Points& corners, const std::optional<Box>& within) {
             seeds.set_region(points_of(corners),
                              within ? std::optional(rect_of(*within)) : std::nullopt);
           })
      .def("clear_region", &Seeds::clear_region)
      .def("add_click",
           [](Seeds& seeds, Label label, int x, int y) {
             seeds.add_click(label, {x, y});
           })
      .def("add_stroke", [](Seeds& seeds, Label label, const Points& points,
                            double radius) { seeds.add_stroke(label, points_of(points), radius); })
      .def("erase", [](Seeds& seeds, const Points& points,
                       double radius) { seeds.erase(points_of(points), radius); })
      .def("add_raster", &Seeds::add_raster);
}
