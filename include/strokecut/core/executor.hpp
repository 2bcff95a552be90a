#pragma once

#include <concepts>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "strokecut/core/numeric.hpp"

namespace strokecut {

/// Something that lends threads. `run(n, work)` calls `work` on up to n threads at once, the
/// calling thread among them, and returns when all calls have. `work` does not throw; it takes
/// tasks from a shared list, so any number of calls from one upwards completes the job.
template <class T>
concept ThreadSource = requires(T& source, int count, const std::function<void()>& work) {
  source.run(count, work);
};

/// The default ThreadSource. Threads start when first needed. While it serves one caller, any
/// other works alone.
class ThreadPool {
 public:
  /// `threads` counts the caller; 0 means one for each core.
  explicit ThreadPool(int threads = 0)
      : limit_(threads > 0 ? threads : static_cast<int>(std::thread::hardware_concurrency())) {}
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool() {
    {
      const std::lock_guard lock(mutex_);
      closing_ = true;
    }
    offered_.notify_all();
    for (std::thread& thread : threads_) {
      thread.join();
    }
  }

  void run(int count, const std::function<void()>& work) {
    std::unique_lock lock(mutex_);
    if (work_ != nullptr) {
      lock.unlock();
      work();
      return;
    }
    const int helpers = smaller(count, limit_) - 1;
    while (count_of(threads_) < helpers) {
      threads_.emplace_back([this] { serve(); });
    }
    work_ = &work;
    vacancies_ = helpers;
    lock.unlock();
    offered_.notify_all();
    work();
    lock.lock();
    vacancies_ = 0;  // The tasks are all taken, so a thread that has not woken is not waited for.
    finished_.wait(lock, [this] { return busy_ == 0; });
    work_ = nullptr;
  }

 private:
  void serve() {
    std::unique_lock lock(mutex_);
    while (true) {
      offered_.wait(lock, [this] { return closing_ || vacancies_ > 0; });
      if (closing_) {
        return;
      }
      --vacancies_;
      ++busy_;
      lock.unlock();
      (*work_)();
      lock.lock();
      --busy_;
      finished_.notify_one();
    }
  }

  int limit_;
  std::vector<std::thread> threads_;
  std::mutex mutex_;
  std::condition_variable offered_;
  std::condition_variable finished_;
  const std::function<void()>* work_ = nullptr;
  int vacancies_ = 0;
  int busy_ = 0;
  bool closing_ = false;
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
    return threads == 1 ? Executor() : Executor(std::make_shared<ThreadPool>(threads));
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
