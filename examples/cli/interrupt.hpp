#pragma once

// Ctrl-C, `kill` and a closed terminal end the program at once, but never between the steps of
// writing an output and its record.

namespace strokecut::app {

/// Call this once, before any thread starts.
void catch_interrupts();

/// While one of these lives, an interrupt waits. Once it has come, no further one is made: the
/// constructor waits for the end of the program. So they must not be nested.
class Uninterrupted {
 public:
  Uninterrupted();
  Uninterrupted(const Uninterrupted&) = delete;
  Uninterrupted& operator=(const Uninterrupted&) = delete;
  ~Uninterrupted();
};

}  // namespace strokecut::app
