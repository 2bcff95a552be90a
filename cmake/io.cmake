# strokecut::io, where its libraries are found. The includer sets STROKECUT_INCLUDE_DIR to the
# folder that holds strokecut/io.hpp, and has defined strokecut::strokecut.
find_package(PNG 1.6.31 QUIET)
find_path(STROKECUT_STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb)
find_path(STROKECUT_EXIF_INCLUDE_DIR libexif/exif-data.h)
find_library(STROKECUT_EXIF_LIBRARY exif)

if(PNG_FOUND AND STROKECUT_STB_INCLUDE_DIR AND STROKECUT_EXIF_INCLUDE_DIR
   AND STROKECUT_EXIF_LIBRARY AND NOT TARGET strokecut::io)
  add_library(strokecut::io INTERFACE IMPORTED GLOBAL)
  target_sources(strokecut::io INTERFACE ${STROKECUT_INCLUDE_DIR}/strokecut/io/stb_decoder.cpp)
  target_include_directories(strokecut::io INTERFACE
    ${STROKECUT_STB_INCLUDE_DIR} ${STROKECUT_EXIF_INCLUDE_DIR} ${PNG_INCLUDE_DIRS})
  target_link_libraries(strokecut::io INTERFACE
    strokecut::strokecut ${PNG_LIBRARIES} ${STROKECUT_EXIF_LIBRARY})
endif()
