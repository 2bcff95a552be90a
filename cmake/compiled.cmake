# strokecut::compiled, the optional static library: every source under include/ but those of io/.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} include/strokecut/*.cpp)
list(FILTER sources EXCLUDE REGEX "^include/strokecut/io/")
add_library(strokecut_compiled STATIC ${sources})
add_library(strokecut::compiled ALIAS strokecut_compiled)
target_compile_definitions(strokecut_compiled PUBLIC STROKECUT_COMPILED)
target_link_libraries(strokecut_compiled PUBLIC strokecut::strokecut)
set_target_properties(strokecut_compiled PROPERTIES
  EXPORT_NAME compiled POSITION_INDEPENDENT_CODE ON)
if(NOT PROJECT_IS_TOP_LEVEL)  # A parent project builds it only by linking it.
  set_target_properties(strokecut_compiled PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
# Position-independent code would otherwise inline none of the library's own functions.
target_compile_options(strokecut_compiled PRIVATE
  $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
