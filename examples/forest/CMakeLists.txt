add_executable(strokecut-forest forest.cpp)
strokecut_configure_program(strokecut-forest)
target_link_libraries(strokecut-forest PRIVATE strokecut::io)
