#pragma once

// What every kind of batch has: the shard, threads, memory, outputs and the report.

#include <condition_variable>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "cli/commands.hpp"
#include "cli/output_folder.hpp"
#include "cli/output_rule.hpp"

namespace strokecut::app {

class Batch {
 public:
  /// Of a piece of work with several steps, the last in this order counts.
  enum class Outcome { up_to_date, made, kept, failed };

  /// Makes the output folder.
  explicit Batch(const BatchCommand& command);

  [[nodiscard]] const BatchCommand& command() const { return command_; }
  [[nodiscard]] OutputFolder& folder() { return folder_; }
  [[nodiscard]] const OutputFolder& folder() const { return folder_; }

  /// The shard's part of the pieces of work from 0 up to `count`. Each is to be tallied.
  std::vector<int> take_share(int count);
  /// Calls `task(i)` on several threads, for i from 0 up to `count`.
  void for_each(int count, const std::function<void(int)>& task);
  void tally(Outcome outcome);

  using ImageWork = std::function<void(const Image&, const Executor&)>;
  /// Waits until the memory budget has room, and then calls `work` with the decoded image. The
  /// executor serves up to `masks` pieces of work on it at once.
  void with_image(const std::filesystem::path& file, int masks, const ImageWork& work);

  /// Calls `action`. If it throws, notes the cause under `subject`, and gives the failure's status.
  ExitStatus attempt(int index, const std::string& subject, const std::function<void()>& action);

  /// Attempts `work` with a claim on the task's outputs, and notes what became of them.
  Outcome carry_out(int index, const std::string& subject, Task task,
                    const std::function<void(Claim&)>& work);
  /// The same, but if `finishes` returns false, the task is left as it is for later.
  std::optional<Outcome> try_out(int index, const std::string& subject, Task task,
                                 const std::function<bool(Claim&)>& finishes);

  /// Keeps a line for the end, where they are told in the order of `index`.
  void note(int index, std::string line, ExitStatus status = done);
  /// Offers a mask for the list of the least certain.
  void rate(std::optional<float> predicted_iou, const std::function<std::string()>& subject);

  /// Tells the notes, the least certain masks and the counts of `things`.
  [[nodiscard]] ExitStatus finish(const std::string& things);

 private:
  const BatchCommand& command_;
  OutputFolder folder_;
  int pieces_ = 0;
  int threads_per_task_ = 1;
  std::optional<ProgressBar> bar_;

  std::mutex mutex_;  ///< For all that follows.
  std::condition_variable memory_freed_;
  std::int64_t bytes_in_use_ = 0;
  std::map<Outcome, int> counts_;
  std::multimap<int, std::string> notes_;
  std::set<std::pair<float, std::string>> least_certain_;
  int rated_ = 0;
  bool kept_files_ = false;
  ExitStatus status_ = done;
};

}  // namespace strokecut::app
