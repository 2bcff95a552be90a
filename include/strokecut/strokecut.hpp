#pragma once

// Everything that needs only Eigen. To compile faster, include just one method's header.

#include "strokecut/segmenter.hpp"
