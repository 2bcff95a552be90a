#include "editor/worker.hpp"

#include <exception>
#include <utility>

namespace strokecut::editor {

Worker::Worker(std::function<void()> wake) : wake_(std::move(wake)), thread_([this] { serve(); }) {}

Worker::~Worker() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
    ++latest_;
  }
  offered_.notify_one();
  thread_.join();
}

void Worker::start(Job job, Fail fail) {
  busy_ = static_cast<bool>(job);
  {
    const std::lock_guard lock(mutex_);
    job_ = std::move(job);
    fail_ = std::move(fail);
    finish_ = {};
    ++latest_;
  }
  offered_.notify_one();
}

void Worker::collect() {
  std::unique_lock lock(mutex_);
  const Finish finish = std::exchange(finish_, {});
  lock.unlock();
  if (finish) {
    busy_ = false;
    finish();
  }
}

void Worker::serve() {
  std::unique_lock lock(mutex_);
  while (true) {
    offered_.wait(lock, [this] { return closing_ || job_; });
    if (closing_) {
      return;
    }
    const Job job = std::exchange(job_, {});
    const Fail fail = std::exchange(fail_, {});
    const unsigned own = latest_;
    lock.unlock();
    Finish finish;
    try {
      finish = job([&](double) { return latest_ == own; });
    } catch (const std::exception& error) {  // If it is Cancelled, it is dropped below.
      finish = [fail, cause = std::string(error.what())] { fail(cause); };
    }
    lock.lock();
    if (latest_ == own) {
      finish_ = std::move(finish);
      wake_();
    }
  }
}

}  // namespace strokecut::editor
