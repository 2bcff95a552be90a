# What train.py loads. It needs no PyTorch to build.
add_library(strokecut_bridge MODULE bridge.cpp)
strokecut_configure_program(strokecut_bridge)
set_target_properties(strokecut_bridge PROPERTIES
  PREFIX "" SUFFIX ".so" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
