# strokecut::io, where its libraries are found. The includer sets STROKECUT_INCLUDE_DIR to the
# folder that holds strokecut/io.hpp, and has defined strokecut::strokecut.
# STROKECUT_CODECS lists the optional ones that it has, among JPEG, TIFF and WEBP.

# Paths, not imported targets: those would be seen only in the includer's folder.
function(strokecut_add_codec name include_folders libraries)
  target_compile_definitions(strokecut::io INTERFACE STROKECUT_WITH_${name})
  target_include_directories(strokecut::io INTERFACE ${include_folders})
  target_link_libraries(strokecut::io INTERFACE ${libraries})
  set(STROKECUT_CODECS ${STROKECUT_CODECS} ${name} PARENT_SCOPE)
endfunction()

function(strokecut_find_codecs)
  set(STROKECUT_CODECS)
  find_package(JPEG QUIET)
  if(JPEG_FOUND)  # The original libjpeg lacks this function.
    file(STRINGS ${JPEG_INCLUDE_DIR}/jpeglib.h is_turbo REGEX "jpeg_read_icc_profile")
    if(is_turbo)
      strokecut_add_codec(JPEG "${JPEG_INCLUDE_DIRS}" "${JPEG_LIBRARIES}")
    endif()
  endif()

  find_package(TIFF 4.5 QUIET)  # The first with an error handler for each file.
  if(TIFF_FOUND)
    strokecut_add_codec(TIFF "${TIFF_INCLUDE_DIRS}" "${TIFF_LIBRARIES}")
  endif()

  find_path(STROKECUT_WEBP_INCLUDE_DIR webp/mux.h)
  set(webp)
  foreach(part IN ITEMS webpmux webpdemux webp)
    find_library(STROKECUT_${part}_LIBRARY ${part})
    list(APPEND webp ${STROKECUT_${part}_LIBRARY})
  endforeach()
  if(STROKECUT_WEBP_INCLUDE_DIR AND NOT webp MATCHES "-NOTFOUND")
    strokecut_add_codec(WEBP "${STROKECUT_WEBP_INCLUDE_DIR}" "${webp}")
  endif()
  set(STROKECUT_CODECS ${STROKECUT_CODECS} PARENT_SCOPE)
endfunction()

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
  strokecut_find_codecs()
endif()
