#include "strokecut/result.hpp"

#include <nanobind/stl/vector.h>

#include "conversions.hpp"
#include "module.hpp"
#include "unlocked.hpp"

namespace strokecut::python {
namespace {

Plane<Label> ids_of(const LabelMap& labels) {
  Plane<Label> ids(labels.size());
  for (int y = 0; y < ids.height(); ++y) {
    for (const Run run : runs_of(labels.indices().row(y), 0, ids.width())) {
      std::fill_n(&ids(run.begin, y), run.length(), labels.ids()[run.value]);
    }
  }
  return ids;
}

nb::dict stages_of(const Result& result) {
  nb::dict stages;
  for (const StageTime& stage : result.summary.stages) {
    stages[stage.name.c_str()] = stage.seconds;
  }
  return stages;
}

}  // namespace
}  // namespace strokecut::python

void bind_result(nanobind::module_& module) {
  using namespace strokecut;
  using namespace strokecut::python;

  nb::class_<Result>(module, "Result")
      .def_static("from_mask", Result::from_mask)
      .def_ro("label_map", &Result::labels)
      .def_ro("predicted_iou", &Result::predicted_iou)
      .def_prop_ro("ids", [](const Result& result) { return result.labels.ids(); })
      .def_prop_ro("indices",
                   [](Result& result) {  // A property's array keeps the result alive.
                     BytePlane& indices = result.labels.indices();
                     return Output<std::uint8_t>(
                         indices.data(), {extent(indices.height()), extent(indices.width())});
                   })
      .def_prop_ro("changed",
                   [](const Result& result) {
                     const Rect box = result.changed;
                     return nb::make_tuple(box.x, box.y, box.width, box.height);
                   })
      .def_prop_ro("iterations", [](const Result& result) { return result.summary.iterations; })
      .def_prop_ro("converged", [](const Result& result) { return result.summary.converged; })
      .def_prop_ro("stages", stages_of)
      .def("labels",
           [](const Result& result) {
             return array_of(without_gil([&](const Context&) { return ids_of(result.labels); }));
           })
      .def("probability", [](const Result& result, Label label, int top, int rows) {
        const Rect part{0, top, result.labels.size().width, rows};
        return array_of(without_gil(
            [&](const Context& context) { return result.probability(label, part, context); }));
      });
}
