#include "cli/batch.hpp"

#include <algorithm>
#include <memory>
#include <thread>
#include <utility>

#include "strokecut/io.hpp"

namespace strokecut::app {
namespace {

constexpr std::size_t most_named = 5;

/// About twice what a box on an 8-bit photo was measured to need, the decoded image included.
std::int64_t bytes_needed(const BatchCommand& command, Size size) {
  constexpr std::int64_t for_working_pixels = 20'000'000;
  const int for_method = command.settings.method.paper ? 300 : 12;
  return for_working_pixels + size.area() * (for_method + (command.outputs.empty() ? 0 : 12));
}

}  // namespace

Batch::Batch(const BatchCommand& command) : command_(command), folder_(command) {}

std::vector<int> Batch::take_share(int count) {
  std::vector<int> share;
  for (std::int64_t i = command_.shard.number - 1; i < count; i += command_.shard.count) {
    share.push_back(static_cast<int>(i));
  }
  if (share.empty() && count > 0) {
    note(count, "nothing to do: there are more shards than pieces of work");
  }
  pieces_ = count_of(share);
  return share;
}

void Batch::for_each(int count, const std::function<void(int)>& task) {
  const int cores = larger(static_cast<int>(std::thread::hardware_concurrency()), 1);
  const int threads = command_.settings.threads > 0 ? command_.settings.threads : cores;
  threads_per_task_ = larger(threads / larger(count, 1), 1);
  bar_.emplace();
  Context{Executor::with_threads(std::clamp(count, 1, threads))}.for_each(count, task);
  bar_.reset();
}

void Batch::tally(Outcome outcome) {
  const std::lock_guard lock(mutex_);
  ++counts_[outcome];
  bar_->show_count(counts_[Outcome::made] + counts_[Outcome::kept] + counts_[Outcome::failed],
                   larger(pieces_ - counts_[Outcome::up_to_date], 1));
}

void Batch::with_image(const std::filesystem::path& file, int masks, const ImageWork& work) {
  const std::int64_t budget = command_.memory_megabytes * std::int64_t{1'000'000};
  const std::int64_t each = bytes_needed(command_, load_image_size(file));
  const auto threads =
      static_cast<int>(masks > 1 ? std::clamp<std::int64_t>(budget / each, 1, threads_per_task_)
                                 : threads_per_task_);
  const std::int64_t bytes = each * std::clamp(masks, 1, threads);
  {
    std::unique_lock lock(mutex_);
    // An image that is over the budget by itself runs alone.
    memory_freed_.wait(lock, [&] { return bytes_in_use_ == 0 || bytes_in_use_ + bytes <= budget; });
    bytes_in_use_ += bytes;
  }
  const auto give_back = [bytes](Batch* batch) {
    const std::lock_guard lock(batch->mutex_);
    batch->bytes_in_use_ -= bytes;
    batch->memory_freed_.notify_all();
  };
  const std::unique_ptr<Batch, decltype(give_back)> loan(this, give_back);
  work(load_image(file), Executor::with_threads(threads));
}

ExitStatus Batch::attempt(int index, const std::string& subject,
                          const std::function<void()>& action) {
  try {
    action();
    return done;
  } catch (...) {
    const Failure failure = Failure::current();
    note(index, subject + ": " + failure.cause, failure.status);
    return failure.status;
  }
}

Batch::Outcome Batch::carry_out(int index, const std::string& subject, Task task,
                                const std::function<void(Claim&)>& work) {
  return *try_out(index, subject, std::move(task), [&](Claim& claim) {
    work(claim);
    return true;
  });
}

std::optional<Batch::Outcome> Batch::try_out(int index, const std::string& subject, Task task,
                                             const std::function<bool(Claim&)>& finishes) {
  Claim claim(folder_, std::move(task), command_.overwrite);
  bool is_over = true;
  const ExitStatus status = attempt(index, subject, [&] { is_over = finishes(claim); });
  if (!is_over) {
    return std::nullopt;
  }
  // A full disk is no fault of the task's, so it leaves the older outputs where they are.
  const Claim::Report report = claim.finish(status != other_failure);
  for (const std::string& line : report.lines) {
    note(index, std::string(subject).append(": ").append(line), report.kept ? bad_input : done);
  }
  if (status != done) {
    return Outcome::failed;
  }
  if (report.kept || report.kept_a_fix) {
    const std::lock_guard lock(mutex_);
    kept_files_ = true;
    return Outcome::kept;
  }
  return report.wrote ? Outcome::made : Outcome::up_to_date;
}

void Batch::note(int index, std::string line, ExitStatus status) {
  const std::lock_guard lock(mutex_);
  notes_.emplace(index, std::move(line));
  status_ = status_ == other_failure || status == done ? status_ : status;
}

void Batch::rate(std::optional<float> predicted_iou, const std::function<std::string()>& subject) {
  if (!predicted_iou) {
    return;
  }
  const std::lock_guard lock(mutex_);
  ++rated_;
  if (least_certain_.size() < most_named || *predicted_iou <= least_certain_.rbegin()->first) {
    least_certain_.emplace(*predicted_iou, subject());
  }
  if (least_certain_.size() > most_named) {
    least_certain_.erase(std::prev(least_certain_.end()));
  }
}

ExitStatus Batch::finish(const std::string& things) {
  for (const auto& [index, line] : notes_) {
    tell(line);
  }
  if (kept_files_) {
    tell(
        "to replace the files that were kept, delete them or add --overwrite; or use another "
        "--out");
  }
  if (rated_ > 1) {
    tell("the least certain of " + std::to_string(rated_) + " masks, by predicted IoU:");
    for (const auto& [predicted_iou, subject] : least_certain_) {
      tell("  " + std::to_string(predicted_iou + 0.005F).substr(0, 4) + "  " + subject);
    }
  }
  const int kept = counts_[Outcome::kept];
  tell(things + ": " + std::to_string(counts_[Outcome::made]) + " done, " +
       std::to_string(counts_[Outcome::up_to_date]) + " up to date, " +
       std::to_string(counts_[Outcome::failed]) + " failed" +
       (kept > 0 ? ", " + std::to_string(kept) + " kept" : ""));
  return status_;
}

}  // namespace strokecut::app
