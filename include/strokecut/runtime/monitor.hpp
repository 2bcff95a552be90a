#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <string>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "strokecut/core/error.hpp"
#include "strokecut/core/numeric.hpp"

namespace strokecut {

/// Receives the share of the work that is done, from 0 to 1, on the thread that made the call.
/// Returning false cancels the call, which then throws Cancelled.
using Progress = std::function<bool(double done)>;

struct StageTime {
  std::string name;
  double seconds = 0;
};

/// Follows one long call: times its stages, reports progress and passes on a cancellation.
class Monitor {
 public:
  explicit Monitor(Progress progress = {}) : progress_(std::move(progress)) {}

  /// Ends the current stage and begins another. A name that comes again adds to its time.
  void begin_stage(std::string_view name, double done) {
    end_stage();
    const auto same_name = [name](const StageTime& stage) { return stage.name == name; };
    current_ =
        static_cast<int>(std::find_if(stages_.begin(), stages_.end(), same_name) - stages_.begin());
    if (current_ == count_of(stages_)) {
      stages_.push_back({std::string(name), 0});
    }
    done_ = larger(done_, done);
    poll();
  }

  /// Throws Cancelled if the callback asks for it. Does nothing on other threads than the caller's.
  void poll() const {
    if (progress_ && std::this_thread::get_id() == caller_ && !progress_(done_)) {
      throw Cancelled();
    }
  }

  /// Reports completion, which can no longer be cancelled, and gives the stages' times.
  std::vector<StageTime> finish() {
    end_stage();
    if (progress_) {
      progress_(1);
    }
    return std::move(stages_);
  }

 private:
  using Clock = std::chrono::steady_clock;

  void end_stage() {
    const auto start = std::exchange(stage_start_, Clock::now());
    if (current_ >= 0) {
      at(stages_, current_).seconds += std::chrono::duration<double>(stage_start_ - start).count();
    }
  }

  Progress progress_;
  std::thread::id caller_ = std::this_thread::get_id();
  std::vector<StageTime> stages_;
  Clock::time_point stage_start_;
  int current_ = -1;
  double done_ = 0;
};

}  // namespace strokecut
