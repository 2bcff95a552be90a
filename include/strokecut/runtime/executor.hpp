#pragma once

#include <concepts>
#include <functional>
#include <memory>
#include <utility>

#include "strokecut/runtime/thread_pool.hpp"

namespace strokecut {

/// Something that lends threads. `run(n, work)` calls `work` on up to n threads at once, the
/// calling thread among them, and returns when all calls have. `work` does not throw; it takes
/// tasks from a shared list, so any number of calls from one upwards completes the job. It may call
/// `run` again, from any of those threads.
template <class T>
concept ThreadSource = requires(T& source, int count, const std::function<void()>& work) {
  source.run(count, work);
};

/// A shared handle to any ThreadSource. The default one works on the calling thread alone.
class Executor {
 public:
  Executor() = default;

  template <ThreadSource Source>
  explicit Executor(std::shared_ptr<Source> source)
      : run_([source = std::move(source)](int count, const std::function<void()>& work) {
          source->run(count, work);
        }) {}

  /// A pool of its own; 0 means a thread for each core.
  static Executor with_threads(int threads) {
    return threads == 1 ? Executor() : Executor(std::make_shared<detail::ThreadPool>(threads));
  }

  void run(int count, const std::function<void()>& work) const {
    if (run_ && count > 1) {
      run_(count, work);
    } else {
      work();
    }
  }

 private:
  std::function<void(int, const std::function<void()>&)> run_;
};

}  // namespace strokecut
