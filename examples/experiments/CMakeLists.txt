find_package(CLI11 2.1 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(strokecut-experiments ${sources})
strokecut_configure_program(strokecut-experiments)
target_link_libraries(strokecut-experiments PRIVATE strokecut_common CLI11::CLI11)
