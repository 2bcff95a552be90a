// strokecut._core. The package's Python files check and convert the arguments, and hold the
// docstrings; _core.pyi lists what is bound here.

#include "module.hpp"

#include "strokecut/core/error.hpp"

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
  bind_objects(module);
  bind_outputs(module);
  bind_blocks(module);
  bind_grab_cut(module);
  bind_train(module);
}
