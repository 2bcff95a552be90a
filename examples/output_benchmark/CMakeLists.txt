add_executable(strokecut-output-benchmark main.cpp)
strokecut_configure_program(strokecut-output-benchmark)
target_link_libraries(strokecut-output-benchmark PRIVATE strokecut_common)
