add_executable(quickstart quickstart.cpp)
strokecut_configure_program(quickstart)
target_link_libraries(quickstart PRIVATE strokecut::io)
