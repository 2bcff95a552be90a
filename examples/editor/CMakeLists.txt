# The state needs no window, so it is built and tested everywhere.
file(GLOB state_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER state_sources EXCLUDE REGEX "/(main|latency).cpp$")
add_library(strokecut_editor_state STATIC ${state_sources})
strokecut_configure_program(strokecut_editor_state)
target_link_libraries(strokecut_editor_state PUBLIC strokecut_common)

find_package(PkgConfig QUIET)
if(PkgConfig_FOUND)
  pkg_check_modules(editor_gui QUIET IMPORTED_TARGET imgui>=1.86 sdl2>=2.0.22)
endif()
if(NOT editor_gui_FOUND)
  message(STATUS "Skipping strokecut-editor: it needs SDL2 and Dear ImGui (./bootstrap editor)")
  return()
endif()
find_package(CLI11 2.1 REQUIRED)
# Without it, the editor uses ImGui's own small font.
find_file(STROKECUT_EDITOR_FONT DejaVuSans.ttf PATHS /usr/share/fonts
          PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts TTF)

file(GLOB window_sources CONFIGURE_DEPENDS window/*.cpp)
add_library(strokecut_editor_window STATIC ${window_sources})
strokecut_configure_program(strokecut_editor_window)
target_compile_definitions(strokecut_editor_window
  PRIVATE STROKECUT_EDITOR_FONT="${STROKECUT_EDITOR_FONT}")
target_link_libraries(strokecut_editor_window PUBLIC strokecut_editor_state PkgConfig::editor_gui)

add_executable(strokecut-editor main.cpp)
strokecut_configure_program(strokecut-editor)
target_link_libraries(strokecut-editor PRIVATE strokecut_editor_window CLI11::CLI11)
install(TARGETS strokecut-editor OPTIONAL)  # The command may have been built alone.

add_executable(strokecut-editor-latency latency.cpp)
strokecut_configure_program(strokecut-editor-latency)
target_link_libraries(strokecut-editor-latency PRIVATE strokecut_editor_window)
