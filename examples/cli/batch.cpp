#include "cli/batch.hpp"

#include <memory>
#include <thread>
#include <utility>

#include "strokecut/io.hpp"

namespace strokecut::app {
namespace {

/// About twice what a box on an 8-bit photo was measured to need, the decoded image included.
std::int64_t bytes_needed(const BatchCommand& command, Size size) {
  constexpr std::int64_t for_cells = 20'000'000;
  const int for_method = command.settings.method.paper ? 300 : 12;
  return for_cells + size.area() * (for_method + (command.outputs.empty() ? 0 : 12));
}

}  // namespace

Batch::Batch(const BatchCommand& command) : command_(command), folder_(command) {}

void Batch::for_each(int count, const std::function<Outcome(int)>& task) {
  const Shard shard = command_.shard;
  const int tasks = count < shard.number ? 0 : (count - shard.number) / shard.count + 1;
  const int cores = larger(static_cast<int>(std::thread::hardware_concurrency()), 1);
  const int threads = command_.settings.threads > 0 ? command_.settings.threads : cores;
  threads_per_task_ = larger(threads / larger(tasks, 1), 1);
  if (tasks == 0 && count > 0) {
    note(count, "nothing to do: there are more shards than pieces of work");
  }
  ProgressBar bar;
  Context{Executor::with_threads(threads)}.for_each(tasks, [&](int i) {
    const Outcome outcome = task(shard.number - 1 + i * shard.count);
    const std::lock_guard lock(mutex_);
    ++counts_[outcome];
    bar.show_count(counts_[Outcome::made] + counts_[Outcome::kept] + counts_[Outcome::failed],
                   larger(tasks - counts_[Outcome::up_to_date], 1));
  });
}

void Batch::with_image(const std::filesystem::path& file,
                       const std::function<void(const Image&, const Executor&)>& work) {
  const std::int64_t bytes = bytes_needed(command_, load_image_size(file));
  {
    std::unique_lock lock(mutex_);
    memory_freed_.wait(lock, [&] {  // An image that is over the budget by itself runs alone.
      return bytes_in_use_ == 0 ||
             bytes_in_use_ + bytes <= command_.memory_megabytes * std::int64_t{1'000'000};
    });
    bytes_in_use_ += bytes;
  }
  const auto give_back = [bytes](Batch* batch) {
    const std::lock_guard lock(batch->mutex_);
    batch->bytes_in_use_ -= bytes;
    batch->memory_freed_.notify_all();
  };
  const std::unique_ptr<Batch, decltype(give_back)> loan(this, give_back);
  work(load_image(file), Executor::with_threads(threads_per_task_));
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
  Claim claim(folder_, std::move(task), command_.overwrite);
  const ExitStatus status = attempt(index, subject, [&] { work(claim); });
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

ExitStatus Batch::finish(const std::string& things) {
  for (const auto& [index, line] : notes_) {
    tell(line);
  }
  if (kept_files_) {
    tell(
        "to replace the files that were kept, delete them or add --overwrite; or use another "
        "--out");
  }
  const int kept = counts_[Outcome::kept];
  tell(things + ": " + std::to_string(counts_[Outcome::made]) + " done, " +
       std::to_string(counts_[Outcome::up_to_date]) + " up to date, " +
       std::to_string(counts_[Outcome::failed]) + " failed" +
       (kept > 0 ? ", " + std::to_string(kept) + " kept" : ""));
  return status_;
}

}  // namespace strokecut::app
