#pragma once

// Reading and writing files. Link strokecut::io, which brings the definitions and the codecs.

#include "strokecut/io/input.hpp"
#include "strokecut/io/load_image.hpp"
#include "strokecut/io/load_labels.hpp"
#include "strokecut/io/output_file.hpp"
#include "strokecut/io/save.hpp"
