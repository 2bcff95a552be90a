#pragma once

#include <CLI/CLI.hpp>
#include <cstdio>
#include <exception>

#include "strokecut/core/error.hpp"

namespace strokecut::app {

/// Parses the arguments, which runs the chosen sub-command, and gives the exit status.
inline int parse_and_run(CLI::App& root, int count, char** arguments) {
  try {
    root.parse(count, arguments);
  } catch (const CLI::ParseError& error) {
    return root.exit(error) == 0 ? 0 : 2;
  }
  return 0;
}

/// The main() of a measuring program: a failure is one line, with status 2 for bad input, else 1.
inline int run_program(const char* name, int (*run)(int, char**), int count, char** arguments) {
  try {
    return run(count, arguments);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s: %s\n", name, error.what());
    return dynamic_cast<const Error*>(&error) != nullptr ? 2 : 1;
  }
}

}  // namespace strokecut::app
