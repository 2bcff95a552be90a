#pragma once

// The parts of the module. Each is defined in the source of its name.

#include <nanobind/nanobind.h>

void bind_images(nanobind::module_& module);
void bind_seeds(nanobind::module_& module);
void bind_options(nanobind::module_& module);
void bind_result(nanobind::module_& module);
void bind_segmenter(nanobind::module_& module);
void bind_objects(nanobind::module_& module);
void bind_outputs(nanobind::module_& module);
void bind_blocks(nanobind::module_& module);
void bind_grab_cut(nanobind::module_& module);
void bind_train(nanobind::module_& module);
