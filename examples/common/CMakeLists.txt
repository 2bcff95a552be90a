# What the command, the benchmark, the experiments and the editor share. Include "common/NAME.hpp".
find_package(nlohmann_json 3.9 REQUIRED)
find_package(yaml-cpp REQUIRED)
find_path(STROKECUT_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_library(STROKECUT_XXHASH_LIBRARY xxhash REQUIRED)
if(NOT TARGET strokecut::io)
  message(FATAL_ERROR "The examples need stb_image, libpng and libexif: ./bootstrap installs them")
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(strokecut_common STATIC ${sources})
strokecut_configure_program(strokecut_common)
target_include_directories(strokecut_common PUBLIC ${PROJECT_SOURCE_DIR}/examples)
target_include_directories(strokecut_common SYSTEM PRIVATE ${STROKECUT_XXHASH_INCLUDE_DIR})

# Linking strokecut::io privately compiles its source here once, not again in each program.
target_link_libraries(strokecut_common
  PUBLIC strokecut::compiled nlohmann_json::nlohmann_json
  PRIVATE strokecut::io ${STROKECUT_XXHASH_LIBRARY} ${YAML_CPP_LIBRARIES})
