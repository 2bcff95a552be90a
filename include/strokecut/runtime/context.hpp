#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <thread>

#include "strokecut/core/numeric.hpp"
#include "strokecut/runtime/executor.hpp"
#include "strokecut/runtime/monitor.hpp"
#include "strokecut/runtime/simd.hpp"

namespace strokecut {

/// How a block runs, which never affects its result. The default is the calling thread, the widest
/// registers and no callback.
struct Context {
  Executor executor = {};
  simd::Lanes lanes = simd::widest_lanes();
  Monitor* monitor = nullptr;

  /// Names the work that follows; `done` is the share of the whole call that lies behind.
  void begin_stage(std::string_view name, double done) const {
    if (monitor != nullptr) {
      monitor->begin_stage(name, done);
    }
  }

  /// Throws Cancelled if the caller has asked to stop. Long loops call it now and then.
  void poll() const {
    if (monitor != nullptr) {
      monitor->poll();
    }
  }

  /// The same on the calling thread alone, for work that is too small to share.
  [[nodiscard]] Context serial() const { return {Executor(), lanes, monitor}; }

  /// Hands out the numbers below a count, each once. The thread that made it takes them from the
  /// front and the others from the back, so that each finds its part of the last pass in its cache.
  class Tasks {
   public:
    Tasks(int count, const Context& context) : context_(context), left_(count), back_(count) {}

    std::optional<int> next() {
      if (left_-- <= 0) {
        return std::nullopt;
      }
      context_.poll();
      return std::this_thread::get_id() == owner_ ? front_++ : --back_;
    }
    void abandon() { left_ = 0; }

   private:
    const Context& context_;
    std::thread::id owner_ = std::this_thread::get_id();
    std::atomic<int> left_;
    std::atomic<int> back_;
    int front_ = 0;
  };

  /// Calls `worker(tasks)` on one thread or more, and each call takes tasks until none is left: for
  /// tasks that can reuse a thread's working memory. The first exception stops the rest and is
  /// thrown again here. For equal bits, the split into tasks must not depend on the threads.
  void share(int count, const std::function<void(Tasks&)>& worker) const {
    Tasks tasks(count, *this);
    std::atomic<bool> failed = false;
    std::exception_ptr failure;
    executor.run(count, [&] {
      try {
        worker(tasks);
      } catch (...) {
        tasks.abandon();
        if (!failed.exchange(true)) {
          failure = std::current_exception();
        }
      }
    });
    if (failure) {
      std::rethrow_exception(failure);
    }
  }

  /// Calls `task(i)` for each i below `count`, in any order and on any thread.
  void for_each(int count, const std::function<void(int)>& task) const {
    share(count, [&](Tasks& tasks) {
      while (const auto i = tasks.next()) {
        task(*i);
      }
    });
  }

  /// Does jobs that do not depend on each other. They may share out their own work, but not begin
  /// a stage.
  void together(std::initializer_list<std::function<void()>> jobs) const {
    for_each(count_of(jobs), [jobs](int i) { jobs.begin()[i](); });
  }

  /// Splits 0..count into ranges of `grain` and calls `task(begin, end)` for each, as for_each.
  void for_ranges(int count, int grain, const std::function<void(int, int)>& task) const {
    for_each(divide_up(count, grain),
             [&](int i) { task(i * grain, smaller(count, (i + 1) * grain)); });
  }
};

/// How many rows of this width make a task that is worth its overhead, in a light pass.
constexpr int rows_per_task(int width) { return larger(1, (1 << 15) / larger(width, 1)); }

}  // namespace strokecut
