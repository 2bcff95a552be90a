#pragma once

#include <strokecut/methods/fusion.hpp>

extern template class strokecut::Segmenter<strokecut::Fusion>;
