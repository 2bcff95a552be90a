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

/// The default ThreadSource. Threads start when first needed, and help with whatever is on offer,
/// work within work included. While it serves one caller, any other works alone.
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
    announce(lock);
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
    hire(job.vacancies);
    jobs_.push_back(&job);
    caller_ = is_outermost ? std::this_thread::get_id() : caller_;
    announce(lock);
    work();
    lock = locked();
    std::erase(jobs_, &job);  // The tasks are all taken, so no latecomer is waited for.
    while (job.helpers > 0) {
      help_or_wait(lock);
    }
    caller_ = is_outermost ? std::thread::id() : caller_;
  }

 private:
  using Lock = std::unique_lock<std::mutex>;

  struct Job {
    const std::function<void()>& work;
    int vacancies = 0;
    int helpers = 0;
  };

  [[nodiscard]] bool is_member(std::thread::id id) const {
    return id == caller_ ||
           std::any_of(threads_.begin(), threads_.end(),
                       [id](const std::thread& own) { return own.get_id() == id; });
  }

  void hire(int count) {
    try {
      while (count_of(threads_) < count) {
        threads_.emplace_back([this] {
          for (Lock lock = locked(); !closing_;) {
            help_or_wait(lock);
          }
        });
      }
    } catch (const std::system_error&) {  // Any number of threads completes a job.
      limit_ = count_of(threads_) + 1;
    }
  }

  void help_or_wait(Lock& lock) {
    const auto open =
        std::find_if(jobs_.begin(), jobs_.end(), [](const Job* job) { return job->vacancies > 0; });
    if (open == jobs_.end()) {
      wait_for_news(lock);
      return;
    }
    Job& job = **open;
    --job.vacancies;
    ++job.helpers;
    lock.unlock();
    job.work();
    lock = locked();
    job.vacancies = 0;
    --job.helpers;
    announce(lock);
    lock = locked();
  }

  /// A sleeping thread takes longer to wake than many of a call's steps take, so it stays up a
  /// while.
  void wait_for_news(Lock& lock) {
    const unsigned seen = news_;
    lock.unlock();
    const auto bedtime = std::chrono::steady_clock::now() + std::chrono::microseconds(700);
    while (news_ == seen && std::chrono::steady_clock::now() < bedtime) {
      std::this_thread::yield();
    }
    lock = locked();
    announced_.wait(lock, [&] { return news_ != seen; });
  }

  void announce(Lock& lock) {
    ++news_;
    lock.unlock();
    announced_.notify_all();
  }

  /// The mutex is held only for moments, which are not worth a sleep either.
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
  std::condition_variable announced_;
  std::atomic<unsigned> news_ = 0;  ///< Counts the jobs offered and the helpers that have left one.
  std::vector<Job*> jobs_;
  std::thread::id caller_;
  bool closing_ = false;
};

}  // namespace strokecut::detail
