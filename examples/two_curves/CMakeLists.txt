add_executable(two_curves two_curves.cpp)
strokecut_configure_program(two_curves)
target_link_libraries(two_curves PRIVATE strokecut::strokecut)
