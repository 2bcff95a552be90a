#pragma once

// Everything that needs only Eigen. To compile faster, include just one method's header.

#include "strokecut/output/overlay.hpp"
#include "strokecut/clustering/kmeans.hpp"
#include "strokecut/segmenter.hpp"
