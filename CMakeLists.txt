cmake_minimum_required(VERSION 3.22)
project(strokecut VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Cuts an object out of a picture from a box, a polygon or a few strokes")

option(STROKECUT_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(STROKECUT_BUILD_EXAMPLES "Build the command and the examples" ${PROJECT_IS_TOP_LEVEL})
option(STROKECUT_BUILD_PYTHON "Build the Python package" OFF)
option(STROKECUT_INSTALL "Add the rules that install and package the library" ${PROJECT_IS_TOP_LEVEL})
option(STROKECUT_WARNINGS_AS_ERRORS "Fail on a warning in the tests or examples" OFF)

include(GNUInstallDirs)
include(cmake/programs.cmake)

if(SKBUILD)  # pip has fetched an Eigen. PATHS are searched last, so the system's comes first.
  list(TRANSFORM CMAKE_PREFIX_PATH APPEND /cmeel.prefix OUTPUT_VARIABLE fetched_by_pip)
  find_package(Eigen3 REQUIRED NO_MODULE PATHS ${fetched_by_pip})
elseif(NOT TARGET Eigen3::Eigen)  # A parent project may bring its own.
  find_package(Eigen3 REQUIRED NO_MODULE)
endif()
find_package(Threads REQUIRED)

add_library(strokecut INTERFACE)
add_library(strokecut::strokecut ALIAS strokecut)
target_compile_features(strokecut INTERFACE cxx_std_20)
target_include_directories(strokecut INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(strokecut INTERFACE Eigen3::Eigen Threads::Threads)

set(STROKECUT_INCLUDE_DIR ${PROJECT_SOURCE_DIR}/include)
include(cmake/compiled.cmake)
include(cmake/io.cmake)
if(STROKECUT_BUILD_TESTS OR STROKECUT_BUILD_EXAMPLES)
  strokecut_add_warnings(strokecut_compiled)
endif()

if(STROKECUT_BUILD_TESTS)
  enable_testing()
endif()
if(STROKECUT_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(STROKECUT_BUILD_TESTS)
  add_subdirectory(tests)
endif()
if(STROKECUT_BUILD_PYTHON)
  add_subdirectory(python)
endif()
if(STROKECUT_INSTALL)
  include(cmake/install.cmake)
endif()
