# A user's project, which .ci/packaging copies out of the checkout together with the quickstart.
cmake_minimum_required(VERSION 3.22)
project(user LANGUAGES CXX)

if(DEFINED REPOSITORY)
  function(read_flags result)
    get_directory_property(options COMPILE_OPTIONS)
    get_directory_property(definitions COMPILE_DEFINITIONS)
    set(${result} "${CMAKE_CXX_FLAGS}|${CMAKE_BUILD_TYPE}|${CMAKE_CXX_STANDARD}|${options}|${definitions}"
        PARENT_SCOPE)
  endfunction()

  read_flags(before)
  include(FetchContent)
  FetchContent_Declare(strokecut GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(strokecut)
  read_flags(after)

  get_directory_property(folders DIRECTORY ${strokecut_SOURCE_DIR} SUBDIRECTORIES)
  get_target_property(exported strokecut::strokecut INTERFACE_COMPILE_OPTIONS)
  if(folders OR exported OR NOT before STREQUAL after)
    message(FATAL_ERROR "As a subproject, strokecut added: ${folders} ${exported} ${after}")
  endif()
else()
  find_package(strokecut 0.1 REQUIRED COMPONENTS io compiled)
  cmake_path(IS_PREFIX CMAKE_PREFIX_PATH ${STROKECUT_INCLUDE_DIR} NORMALIZE in_prefix)
  if(NOT in_prefix)
    message(FATAL_ERROR "Found ${STROKECUT_INCLUDE_DIR}, which is not in ${CMAKE_PREFIX_PATH}")
  endif()
endif()

add_executable(quickstart quickstart.cpp)
target_link_libraries(quickstart PRIVATE strokecut::io)
if(COMPILED)
  target_link_libraries(quickstart PRIVATE strokecut::compiled)
  # A shared library links only position-independent code.
  add_library(plug_in SHARED in_memory.cpp)
  target_link_libraries(plug_in PRIVATE strokecut::compiled)
endif()
