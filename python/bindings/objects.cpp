#include "strokecut/objects.hpp"

#include <nanobind/stl/vector.h>

#include "conversions.hpp"
#include "module.hpp"
#include "unlocked.hpp"

void bind_objects(nanobind::module_& module) {
  using namespace strokecut;
  using namespace strokecut::python;

  nb::class_<Object>(module, "Object")
      .def_ro("predicted_iou", &Object::predicted_iou)
      .def_prop_ro("box",
                   [](const Object& object) {
                     const Rect box = object.bounds;
                     return nb::make_tuple(box.x, box.y, box.width, box.height);
                   })
      .def("mask", [](const Object& object) { return array_of(object.mask.indices()); });

  module.def(
      "segment_objects",
      [](const Image& image, const std::vector<Seeds>& prompts, const AnyOptions& options,
         int threads, nb::handle callback) {
        Unlocked unlocked(callback);
        return segment_objects(image, prompts, options, Executor::with_threads(threads),
                               unlocked.progress());
      },
      nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
  module.def("object_ids", [](const std::vector<Object>& objects, int width, int height) {
    return array_of(without_gil([&](const Context&) {
      return object_ids(objects, {width, height});
    }));
  });
}
