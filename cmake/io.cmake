# strokecut::io, where its libraries are found. The includer sets STROKECUT_INCLUDE_DIR to the
# folder that holds strokecut/io.hpp, and has defined strokecut::strokecut.
# STROKECUT_CODECS lists the optional ones that it has, among JPEG, TIFF and WEBP.

# Adds a codec if its header has the function, which older versions lack, and the libraries that
# follow are there. It links paths: imported targets would be seen only in the includer's folder.
function(strokecut_find_codec name header function)
  find_path(STROKECUT_${name}_INCLUDE_DIR ${header})
  set(libraries)
  foreach(library IN LISTS ARGN)
    string(TOUPPER STROKECUT_${library}_LIBRARY found)
    find_library(${found} ${library})
    list(APPEND libraries ${${found}})
  endforeach()
  if(NOT STROKECUT_${name}_INCLUDE_DIR OR libraries MATCHES "-NOTFOUND")
    return()
  endif()
  file(STRINGS ${STROKECUT_${name}_INCLUDE_DIR}/${header} declarations REGEX ${function})
  if(NOT "${declarations}" STREQUAL "")
    target_compile_definitions(strokecut::io INTERFACE STROKECUT_WITH_${name})
    target_include_directories(strokecut::io INTERFACE ${STROKECUT_${name}_INCLUDE_DIR})
    target_link_libraries(strokecut::io INTERFACE ${libraries})
    set(STROKECUT_CODECS ${STROKECUT_CODECS} ${name} PARENT_SCOPE)
  endif()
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
  strokecut_find_codec(JPEG jpeglib.h jpeg_read_icc_profile jpeg)
  strokecut_find_codec(TIFF tiffio.h TIFFClientOpenExt tiff)
  strokecut_find_codec(WEBP webp/mux.h WebPMuxAssemble webpmux webpdemux webp)
endif()
