#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <string_view>

#include "strokecut/core/executor.hpp"
#include "strokecut/core/monitor.hpp"
#include "strokecut/core/numeric.hpp"
#include "strokecut/core/simd.hpp"

namespace strokecut {

/// How a block runs; never what it computes. The default is the calling thread, the widest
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

  /// For blocks that are called from within a task: tasks do not nest.
  [[nodiscard]] Context serial() const { return {Executor(), lanes, monitor}; }

  /// Calls `task(i)` for each i below `count`, in any order and on any thread. The first exception
  /// stops the rest and is thrown again here. For equal bits, the split into tasks must not depend
  /// on the number of threads.
  void for_each(int count, const std::function<void(int)>& task) const {
    std::atomic<int> next = 0;
    std::atomic<bool> failed = false;
    std::exception_ptr failure;
    executor.run(count, [&] {
      try {
        for (int i = next++; i < count && !failed; i = next++) {
          poll();
          task(i);
        }
      } catch (...) {
        if (!failed.exchange(true)) {
          failure = std::current_exception();
        }
      }
    });
    if (failure) {
      std::rethrow_exception(failure);
    }
  }

  /// Splits 0..count into ranges of `grain` and calls `task(begin, end)` for each, as for_each.
  void for_ranges(int count, int grain, const std::function<void(int, int)>& task) const {
    for_each(divide_up(count, grain),
             [&](int i) { task(i * grain, smaller(count, (i + 1) * grain)); });
  }
};

/// Rows of this width that are worth a task of their own in a light pass over an image.
constexpr int rows_per_task(int width) { return larger(1, (1 << 15) / larger(width, 1)); }

}  // namespace strokecut
