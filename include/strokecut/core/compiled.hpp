#pragma once

// What is slow to compile is declared in NAME.hpp and defined in NAME.cpp, with STROKECUT_DEFINE
// before each definition. By default the header includes the source, so the library needs no build.
// The CMake target strokecut::compiled builds each source once and defines STROKECUT_COMPILED, so
// that its users read only the declarations. The functions' bodies are the same either way.

#if defined(STROKECUT_COMPILED)
#define STROKECUT_DEFINE
#else
#define STROKECUT_DEFINE inline
#endif
