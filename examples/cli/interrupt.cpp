#include "cli/interrupt.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>

namespace strokecut::app {
namespace {

std::atomic<int> waiting_signal = 0;
std::atomic<int> busy_writers = 0;

/// Dies of the signal itself, so that a shell's loop stops too.
void end_if_due() {
  if (const int number = waiting_signal; number != 0 && busy_writers == 0) {
    std::signal(number, SIG_DFL);
    std::raise(number);
  }
}

void on_interrupt(int number) {
  waiting_signal = number;
  end_if_due();
}

void leave_writers() {
  --busy_writers;
  end_if_due();
}

}  // namespace

void catch_interrupts() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(number, on_interrupt) == SIG_IGN) {
      std::signal(number, SIG_IGN);  // As under nohup.
    }
  }
}

Uninterrupted::Uninterrupted() {
  ++busy_writers;
  if (waiting_signal != 0) {
    leave_writers();
    while (true) {
      pause();
    }
  }
}

Uninterrupted::~Uninterrupted() { leave_writers(); }

}  // namespace strokecut::app
