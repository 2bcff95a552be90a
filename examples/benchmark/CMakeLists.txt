# libmaxflow is under the GPL, so this program is never installed.
find_package(CLI11 2.1 REQUIRED)
find_package(OpenCV 4 QUIET COMPONENTS core imgproc ximgproc)
find_package(PkgConfig QUIET)
if(PkgConfig_FOUND)
  pkg_check_modules(MAXFLOW QUIET IMPORTED_TARGET maxflow)
endif()
if(NOT OpenCV_FOUND OR NOT MAXFLOW_FOUND)
  message(STATUS "Not building strokecut-benchmark: it needs OpenCV with ximgproc, and libmaxflow")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(strokecut-benchmark ${sources})
strokecut_configure_program(strokecut-benchmark)
target_link_libraries(strokecut-benchmark PRIVATE
  strokecut_common CLI11::CLI11 opencv_core opencv_imgproc opencv_ximgproc PkgConfig::MAXFLOW)
