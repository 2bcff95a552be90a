find_package(Catch2 REQUIRED)
if(Catch2_VERSION VERSION_LESS 3)
  add_library(strokecut_test_main STATIC support/main.cpp)
  target_link_libraries(strokecut_test_main PUBLIC Catch2::Catch2)
  target_compile_features(strokecut_test_main PRIVATE cxx_std_17)
  target_compile_options(strokecut_test_main PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)
else()
  add_library(strokecut_test_main ALIAS Catch2::Catch2WithMain)
endif()

# Builds the test programs and what they run, and nothing else.
add_custom_target(strokecut_tests)

# One test program, test_NAME, from all the sources in some FOLDERS, linked to further LIBRARIES.
function(strokecut_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" "FOLDERS;LIBRARIES")
  list(TRANSFORM given_FOLDERS APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  if(NOT sources)
    return()
  endif()
  add_executable(test_${name} ${sources})
  strokecut_configure_program(test_${name})
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(test_${name} PRIVATE strokecut_test_main ${given_LIBRARIES})
  # Optimising the tests' own code takes longer than running it. The libraries keep their flags.
  target_compile_options(test_${name} PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-Og>)
  add_dependencies(strokecut_tests test_${name})
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

strokecut_add_tests(core FOLDERS core runtime image prompt pipeline)

strokecut_add_tests(diffusion FOLDERS graph clustering prior diffusion)

strokecut_add_tests(regions FOLDERS superpixel connectedness)

strokecut_add_tests(maxflow FOLDERS maxflow)

strokecut_add_tests(methods FOLDERS methods methods/fusion nn)
if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)  # For the test of running out of memory.
  target_link_options(test_methods PRIVATE LINKER:--wrap=calloc)
  target_compile_definitions(test_methods PRIVATE STROKECUT_WRAPS_CALLOC)
endif()

strokecut_add_tests(output FOLDERS output metrics)

if(TARGET strokecut_common AND "JPEG" IN_LIST STROKECUT_CODECS)
  find_package(JPEG REQUIRED)  # The codecs also make the files that these tests read.
  list(TRANSFORM STROKECUT_CODECS PREPEND io/ OUTPUT_VARIABLE codec_folders)
  string(TOLOWER "${codec_folders}" codec_folders)
  strokecut_add_tests(io FOLDERS io ${codec_folders} common accuracy
    LIBRARIES strokecut_common JPEG::JPEG)
  get_target_property(codec_headers strokecut::io INTERFACE_INCLUDE_DIRECTORIES)
  target_include_directories(test_io SYSTEM PRIVATE ${codec_headers})
  target_compile_definitions(test_io PRIVATE
    STROKECUT_TEST_PHOTOS="${CMAKE_CURRENT_SOURCE_DIR}/accuracy/photos")
  strokecut_add_tests(cli FOLDERS cli LIBRARIES strokecut_common JPEG::JPEG)
  add_dependencies(test_cli strokecut_cli)
  target_compile_definitions(test_cli PRIVATE STROKECUT_PROGRAM_FOLDER="${PROJECT_BINARY_DIR}"
    STROKECUT_RELEASED_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/released")
else()
  message(STATUS "Not testing files or the command: that needs the examples and libjpeg-turbo")
endif()

# Compiled so that it cannot rot. With STROKECUT_FUZZ, which .ci/fuzz sets, it is linked too.
if(TARGET strokecut_cli)
  if(STROKECUT_FUZZ)
    get_target_property(command_sources strokecut_cli SOURCES)
    list(FILTER command_sources EXCLUDE REGEX "main.cpp$")
    add_executable(fuzz fuzz/fuzz.cpp ${command_sources})
    target_compile_definitions(fuzz PRIVATE STROKECUT_VERSION="fuzz")
    target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz OBJECT fuzz/fuzz.cpp)
  endif()
  strokecut_configure_program(fuzz)
  target_include_directories(fuzz PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(fuzz PRIVATE strokecut_common)
endif()

find_package(OpenCV QUIET COMPONENTS core imgproc)
if(OpenCV_FOUND)
  strokecut_add_tests(opencv FOLDERS opencv LIBRARIES opencv_core opencv_imgproc)
endif()

if(TARGET strokecut_editor_state)
  strokecut_add_tests(editor FOLDERS editor LIBRARIES strokecut_editor_state)
endif()
find_program(STROKECUT_XVFB Xvfb)
find_program(STROKECUT_XDOTOOL xdotool)
if(TARGET strokecut-editor AND STROKECUT_XVFB AND STROKECUT_XDOTOOL)
  strokecut_add_tests(editor_window FOLDERS editor_window LIBRARIES strokecut_editor_window)
  add_dependencies(test_editor_window strokecut-editor)
  target_compile_definitions(test_editor_window
    PRIVATE STROKECUT_EDITOR="$<TARGET_FILE:strokecut-editor>")
  # D-Bus and the GL driver, which SDL loads, keep memory until the process ends.
  set_tests_properties(editor_window PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
else()
  message(STATUS "Not testing the editor's window: that needs the editor, Xvfb and xdotool")
endif()
