#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

#include "strokecut/runtime/monitor.hpp"

namespace strokecut::editor {

/// A thread for one job at a time, where a newer job cancels the older. All methods are for the
/// thread that owns it, and none of them waits for a job.
class Worker {
 public:
  /// What the owner's thread does with a job's result.
  using Finish = std::function<void()>;
  /// Runs on the worker's thread. It hands `progress` to the library, which then stops if told to.
  using Job = std::function<Finish(const Progress& progress)>;
  using Fail = std::function<void(const std::string& cause)>;

  /// `wake` is called on the worker's thread when there is something to collect().
  explicit Worker(std::function<void()> wake);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  /// If the job throws, collect() calls `fail`.
  void start(Job job, Fail fail);
  /// The job's result is dropped, even if it is ready.
  void cancel() { start({}, {}); }
  /// Finishes the job, if it is ready.
  void collect();
  /// From start() until collect() or cancel().
  [[nodiscard]] bool busy() const { return busy_; }

 private:
  void serve();

  std::function<void()> wake_;
  bool busy_ = false;
  std::atomic<unsigned> latest_ = 0;  ///< Counts the jobs.
  std::mutex mutex_;                  ///< For what follows.
  std::condition_variable offered_;
  Job job_;
  Fail fail_;
  Finish finish_;
  bool closing_ = false;
  std::thread thread_;
};

}  // namespace strokecut::editor
