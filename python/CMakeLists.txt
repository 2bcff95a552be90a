# strokecut._core, the compiled part of the Python package.
find_package(Python 3.10 COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
if(NOT Python_FOUND)
  message(FATAL_ERROR "The Python package needs Python 3.10 or later, with its headers "
                      "(Debian, Ubuntu: python3-dev; Fedora: python3-devel).")
endif()
find_package(nanobind CONFIG REQUIRED HINTS ${Python_SITELIB})

file(GLOB sources CONFIGURE_DEPENDS bindings/*.cpp)
# NOMINSIZE, since the library's inline kernels are compiled here too.
nanobind_add_module(strokecut_python STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
target_link_libraries(strokecut_python PRIVATE strokecut::compiled)
target_compile_definitions(strokecut_python PRIVATE STROKECUT_VERSION="${PROJECT_VERSION}")
strokecut_add_warnings(strokecut_python)
set(package ${CMAKE_CURRENT_BINARY_DIR}/strokecut)
set_target_properties(strokecut_python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})

if(SKBUILD)
  set_target_properties(strokecut_python PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  install(TARGETS strokecut_python LIBRARY DESTINATION strokecut)
else()
  # Links to the Python sources make the package importable from the build folder.
  file(MAKE_DIRECTORY ${package})
  file(GLOB entries CONFIGURE_DEPENDS strokecut/*)
  foreach(entry IN LISTS entries)
    cmake_path(GET entry FILENAME name)
    file(CREATE_LINK ${entry} ${package}/${name} SYMBOLIC)
  endforeach()
endif()
