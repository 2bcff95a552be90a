#pragma once

// What the commands say on standard error.

#include <exception>
#include <mutex>
#include <string>
#include <string_view>

#include "common/stopwatch.hpp"

namespace strokecut::app {

enum ExitStatus { done = 0, other_failure = 1, bad_input = 2 };

struct Failure {
  std::string cause;
  ExitStatus status = bad_input;

  /// Describes the exception that is being handled.
  static Failure current();
};

/// Freeing a large JSON document itself takes memory, and a destructor cannot throw. After this
/// call, that failure too ends the program with one line and status 1, where it would abort.
void end_cleanly_without_memory();

/// Prints one line, whatever characters a file's name has put into `text`.
void tell(std::string_view text);

/// A bar with the time left. It shows only on a terminal, and only once the work has taken a
/// while. Any thread may call it.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  /// `share` is from 0 to 1.
  void show(double share, const std::string& caption = {});
  void show_count(int finished, int total);

 private:
  bool on_terminal_;
  Stopwatch stopwatch_;
  std::mutex mutex_;
  double drawn_at_ = 0;
};

}  // namespace strokecut::app
