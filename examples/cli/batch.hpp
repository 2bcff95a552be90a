#pragma once

// What job lists and COCO files have in common: the shard, threads, memory, outputs and the report.

#include <condition_variable>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <string>

#include "cli/commands.hpp"
#include "cli/output_folder.hpp"
#include "cli/output_rule.hpp"

namespace strokecut::app {

class Batch {
 public:
  enum class Outcome { made, up_to_date, kept, failed };

  /// Makes the output folder.
  explicit Batch(const BatchCommand& command);

  [[nodiscard]] OutputFolder& folder() { return folder_; }
  [[nodiscard]] const OutputFolder& folder() const { return folder_; }

  /// Calls `task(i)` on several threads, for the shard's part of 0 up to `count`.
  void for_each(int count, const std::function<Outcome(int)>& task);

  /// Waits until the memory budget has room, and then calls `work` with the decoded image.
  void with_image(const std::filesystem::path& file,
                  const std::function<void(const Image&, const Executor&)>& work);

  /// Calls `action`. If it throws, notes the cause under `subject`, and gives the failure's status.
  ExitStatus attempt(int index, const std::string& subject, const std::function<void()>& action);

  /// Attempts `work` with a claim on the task's outputs, and notes what became of them.
  Outcome carry_out(int index, const std::string& subject, Task task,
                    const std::function<void(Claim&)>& work);

  /// Keeps a line for the end, where they are told in the order of `index`.
  void note(int index, std::string line, ExitStatus status = done);

  /// Tells the notes and the counts of `things`.
  [[nodiscard]] ExitStatus finish(const std::string& things);

 private:
  const BatchCommand& command_;
  OutputFolder folder_;
  int threads_per_task_ = 1;

  std::mutex mutex_;  ///< For all that follows.
  std::condition_variable memory_freed_;
  std::int64_t bytes_in_use_ = 0;
  std::map<Outcome, int> counts_;
  std::multimap<int, std::string> notes_;
  bool kept_files_ = false;
  ExitStatus status_ = done;
};

}  // namespace strokecut::app
