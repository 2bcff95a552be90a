# Settings for the project's own code. None of them reaches a user of the library.
function(strokecut_add_warnings target)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion
                           $<$<BOOL:${STROKECUT_WARNINGS_AS_ERRORS}>:-Werror>)
  endif()
endfunction()

function(strokecut_configure_program target)
  target_link_libraries(${target} PRIVATE strokecut::compiled)
  strokecut_add_warnings(${target})
  # One translation unit for each program: the headers are then compiled, and linted, once.
  set_target_properties(${target} PROPERTIES
    UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  # The source of strokecut::io is slow to compile, and seldom changes.
  set_source_files_properties(${STROKECUT_INCLUDE_DIR}/strokecut/io/stb_decoder.cpp
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
