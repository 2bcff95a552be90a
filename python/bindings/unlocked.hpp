#pragma once

#include <nanobind/nanobind.h>

#include <chrono>
#include <thread>

#include "strokecut/runtime/context.hpp"

namespace strokecut::python {

/// Releases the GIL for as long as it lives, and lets Python interrupt the work done meanwhile.
class Unlocked {
 public:
  /// `callback` is None, or receives the share that is done. It cancels by raising.
  explicit Unlocked(nanobind::handle callback = nanobind::none())
      : callback_(callback), has_callback_(!callback.is_none()), state_(PyEval_SaveThread()) {}
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;
  ~Unlocked() { lock(); }

  [[nodiscard]] Progress progress() {
    return [this](double done) { return report(done); };
  }

  [[nodiscard]] Context context(int threads = 1) {
    return {.executor = Executor::with_threads(threads), .monitor = &monitor_};
  }

 private:
  using Clock = std::chrono::steady_clock;

  /// Taking the GIL may mean waiting for another thread, so most polls do nothing.
  bool report(double done) {
    const bool has_news = has_callback_ && done != reported_;
    if (!has_news && Clock::now() - checked_ < std::chrono::milliseconds(50)) {
      return true;
    }
    const Locked locked(*this);
    if (PyErr_CheckSignals() != 0) {
      throw nanobind::python_error();
    }
    if (has_callback_) {
      callback_(done);
    }
    reported_ = done;
    checked_ = Clock::now();
    return true;
  }

  struct Locked {
    explicit Locked(Unlocked& outer) : outer(outer) { outer.lock(); }
    Locked(const Locked&) = delete;
    Locked& operator=(const Locked&) = delete;
    ~Locked() { outer.state_ = PyEval_SaveThread(); }

    Unlocked& outer;
  };

  /// At exit, Python before 3.14 ends a daemon thread that asks for the GIL by unwinding its stack,
  /// which would abort the process. Such a thread sleeps instead, as it does in later versions.
  void lock() const {
    try {
      PyEval_RestoreThread(state_);
    } catch (...) {
      while (true) {
        std::this_thread::sleep_for(std::chrono::hours(1));
      }
    }
  }

  nanobind::handle callback_;
  bool has_callback_;
  double reported_ = -1;
  Clock::time_point checked_ = Clock::now();
  Monitor monitor_{progress()};
  PyThreadState* state_;
};

/// What `job(context)` returns, computed without the GIL.
template <class Job>
auto without_gil(const Job& job, int threads = 1) {
  Unlocked unlocked;
  return job(unlocked.context(threads));
}

}  // namespace strokecut::python
