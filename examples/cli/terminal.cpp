#include "cli/terminal.hpp"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <new>

#include "strokecut/io/output_file.hpp"

namespace strokecut::app {
namespace {

constexpr const char* clear_line = "\r\x1B[K";

std::string duration_text(double seconds) {
  const auto rounded_up = [](double value) { return std::to_string(std::lrint(std::ceil(value))); };
  return seconds < 120 ? rounded_up(seconds) + " s" : rounded_up(seconds / 60) + " min";
}

}  // namespace

Failure Failure::current() {
  try {
    throw;
  } catch (const WriteError& error) {
    return {error.what(), other_failure};
  } catch (const Error& error) {
    return {error.what(), bad_input};
  } catch (const std::bad_alloc&) {
    return {"out of memory", other_failure};
  } catch (const std::exception& error) {
    return {error.what(), other_failure};
  }
}

void end_cleanly_without_memory() {
  static std::atomic<bool> ran_out = false;
  static const std::terminate_handler usual = std::get_terminate();
  std::set_new_handler([] {
    ran_out = true;
    throw std::bad_alloc();
  });
  std::set_terminate([] {
    if (ran_out) {
      std::fputs("strokecut: out of memory\n", stderr);
      std::_Exit(other_failure);
    }
    usual();
  });
}

void tell(std::string_view text) {
  std::string line = "strokecut: " + std::string(text);
  std::replace_if(
      line.begin(), line.end(), [](unsigned char letter) { return letter < ' ' || letter == 127; },
      '?');
  std::cerr << line + "\n";
}

ProgressBar::ProgressBar() : on_terminal_(isatty(STDERR_FILENO) != 0) {}

ProgressBar::~ProgressBar() {
  if (drawn_at_ > 0) {
    std::cerr << clear_line;
  }
}

void ProgressBar::show(double share, const std::string& caption) {
  constexpr double interval = 0.2;
  constexpr std::size_t width = 30;
  const std::lock_guard lock(mutex_);
  const double now = stopwatch_.seconds();
  if (!on_terminal_ || share <= 0 || now < drawn_at_ + interval) {
    return;
  }
  drawn_at_ = now;
  std::string bar(static_cast<std::size_t>(share * width), '#');
  bar.resize(width, '-');
  std::cerr << clear_line +
                   ("[" + bar + "] " + caption + duration_text(now * (1 - share) / share)) +
                   " left";
}

void ProgressBar::show_count(int finished, int total) {
  show(static_cast<double>(finished) / total,
       std::to_string(finished) + " of " + std::to_string(total) + ", ");
}

}  // namespace strokecut::app
