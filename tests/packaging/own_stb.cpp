// A second translation unit that includes the whole library, beside the program's own stb_image.

#include <strokecut/io.hpp>
#include <strokecut/strokecut.hpp>

#define STB_IMAGE_IMPLEMENTATION
#include <stb_image.h>
