find_package(CLI11 2.1 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(strokecut_cli ${sources})
strokecut_configure_program(strokecut_cli)
set_target_properties(strokecut_cli PROPERTIES OUTPUT_NAME strokecut)
target_compile_definitions(strokecut_cli PRIVATE STROKECUT_VERSION="${PROJECT_VERSION}")
target_link_libraries(strokecut_cli PRIVATE strokecut_common CLI11::CLI11)
install(TARGETS strokecut_cli)
