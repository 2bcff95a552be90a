// strokecut._core. The package's Python files check and convert the arguments, and hold the
// docstrings; _core.pyi lists what is bound here.

#include <nanobind/nanobind.h>

#include "strokecut/core/error.hpp"

void bind_images(nanobind::module_& module);
void bind_seeds(nanobind::module_& module);
void bind_options(nanobind::module_& module);
void bind_result(nanobind::module_& module);
void bind_segmenter(nanobind::module_& module);
void bind_outputs(nanobind::module_& module);
void bind_blocks(nanobind::module_& module);
void bind_grab_cut(nanobind::module_& module);

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param)
  module.attr("version") = STROKECUT_VERSION;
  // A daemon thread may hold objects at exit, which is no leak to tell a user about.
  nanobind::set_leak_warnings(false);
  nanobind::register_exception_translator([](const std::exception_ptr& thrown, void*) {
    try {
      std::rethrow_exception(thrown);
    } catch (const strokecut::Error& error) {
      PyErr_SetString(PyExc_ValueError, error.what());
    }
  });
  bind_images(module);
  bind_seeds(module);
  bind_options(module);
  bind_result(module);
  bind_segmenter(module);
  bind_outputs(module);
  bind_blocks(module);
  bind_grab_cut(module);
}
