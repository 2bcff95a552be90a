#include "compiled_once.hpp"

template class strokecut::Segmenter<strokecut::Fusion>;
