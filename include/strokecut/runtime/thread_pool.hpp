#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "strokecut/core/numeric.hpp"

namespace strokecut::detail {

/// The default ThreadSource. Threads start when first needed, and join any open job, nested ones
/// included. While the pool serves one caller, any other caller works on its own thread.
class ThreadPool {
 public:
  /// `threads` counts the caller; 0 means one for each core.
  explicit ThreadPool(int threads = 0)
      : limit_(threads > 0 ? threads : static_cast<int>(std::thread::hardware_concurrency())) {}
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool() {
    Lock lock(mutex_);
    closing_ = true;
    notify(lock);
    for (std::thread& thread : threads_) {
      thread.join();
    }
  }

  void run(int count, const std::function<void()>& work) {
    Lock lock = locked();
    const bool is_outermost = caller_ == std::thread::id();
    if (!is_outermost && !is_member(std::this_thread::get_id())) {
      lock.unlock();
      work();
      return;
    }
    Job job{work, smaller(count, limit_) - 1};
    start_threads(job.free_slots);
    jobs_.push_back(&job);
    caller_ = is_outermost ? std::this_thread::get_id() : caller_;
    notify(lock);
    work();
    lock = locked();
    std::erase(jobs_, &job);  // All tasks are taken, so no further thread need join.
    while (job.helpers > 0) {
      help_or_wait(lock);
    }
    caller_ = is_outermost ? std::thread::id() : caller_;
  }

 private:
  using Lock = std::unique_lock<std::mutex>;

  struct Job {
    const std::function<void()>& work;
    int free_slots = 0;
    int helpers = 0;
  };

  [[nodiscard]] bool is_member(std::thread::id id) const {
    return id == caller_ ||
           std::any_of(threads_.begin(), threads_.end(),
                       [id](const std::thread& own) { return own.get_id() == id; });
  }

  void start_threads(int count) {
    try {
      while (count_of(threads_) < count) {
        threads_.emplace_back([this] {
          for (Lock lock = locked(); !closing_;) {
            help_or_wait(lock);
          }
        });
      }
    } catch (const std::system_error&) {  // The threads that did start can do the job.
      limit_ = count_of(threads_) + 1;
    }
  }

  void help_or_wait(Lock& lock) {
    const auto open = std::find_if(jobs_.begin(), jobs_.end(),
                                   [](const Job* job) { return job->free_slots > 0; });
    if (open == jobs_.end()) {
      wait_for_change(lock);
      return;
    }
    Job& job = **open;
    --job.free_slots;
    ++job.helpers;
    lock.unlock();
    job.work();
    lock = locked();
    job.free_slots = 0;
    --job.helpers;
    notify(lock);
    lock = locked();
  }

  /// Spins before it sleeps, since waking a thread takes longer than many of a call's steps.
  void wait_for_change(Lock& lock) {
    const unsigned seen = generation_;
    lock.unlock();
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::microseconds(700);
    while (generation_ == seen && std::chrono::steady_clock::now() < deadline) {
      std::this_thread::yield();
    }
    lock = locked();
    changed_.wait(lock, [&] { return generation_ != seen; });
  }

  void notify(Lock& lock) {
    ++generation_;
    lock.unlock();
    changed_.notify_all();
  }

  /// Spins before it blocks, since the mutex is held only briefly.
  Lock locked() {
    Lock lock(mutex_, std::try_to_lock);
    for (int tries = 0; tries < 100 && !lock; ++tries) {
      std::this_thread::yield();
      static_cast<void>(lock.try_lock());
    }
    return lock ? std::move(lock) : Lock(mutex_);
  }

  int limit_;
  std::vector<std::thread> threads_;
  std::mutex mutex_;
  std::condition_variable changed_;
  /// Counts the jobs offered and the helpers that have left one.
  std::atomic<unsigned> generation_ = 0;
  std::vector<Job*> jobs_;
  std::thread::id caller_;
  bool closing_ = false;
};

}  // namespace strokecut::detail
