#pragma once

// The one rule for a batch's outputs: a file is replaced only if this same job wrote it and nobody
// has changed it since, if replacing it loses nothing, or if the user asks with --overwrite.

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cli/output_folder.hpp"
#include "cli/record.hpp"

namespace strokecut::app {

/// Work whose outputs share a record: a row of a job list, a picture of a set, or a whole file.
struct Task {
  struct Output {
    std::string path;         ///< Within the output folder.
    std::string fingerprint;  ///< Of what it would be made from now.
    bool wanted = true;       ///< If not, an earlier run may still have made it.
    /// It stays as it is for as long as the output before it is kept.
    bool follows_previous = false;
    /// While this file is there, the output counts as changed. It goes when that is replaced.
    std::filesystem::path journal = {};
    /// People take lines out of it, so a shorter file is a fix, and not what a crash left.
    bool is_list = false;
  };

  std::string name;  ///< Of the record.
  Origin origin;
  std::vector<Output> outputs;
  /// What 0.1 would have recorded for the task. It is asked for only if 0.1 made an output.
  std::function<std::string()> fingerprint_of_0_1;
};

/// Writes the task's `index`-th output to `file`.
using OutputWriter = std::function<void(std::size_t index, const std::filesystem::path& file)>;

/// A task's hold on its outputs. Other runs that come to the same task wait until it ends.
class Claim {
 public:
  /// Looks at the files and the record.
  Claim(const OutputFolder& folder, Task task, bool overwrite);

  /// Whether write() has anything to do. Throws if an output is also an input.
  [[nodiscard]] bool needs_work() const;

  /// Writes what is due and may be written, and records it.
  void write(const OutputWriter& writer, std::optional<float> predicted_iou = {});

  /// Whether an output is there and from the present inputs, as it was written or fixed by hand.
  [[nodiscard]] bool is_usable(std::size_t index) const;
  [[nodiscard]] bool is_current(std::size_t index) const {
    return slots_.at(index).state == State::current;
  }
  /// What write() was given, if the first output is still as it was written.
  [[nodiscard]] std::optional<float> predicted_iou() const;

  struct Report {
    std::vector<std::string> lines;  ///< One for each file that was kept or set aside.
    bool wrote = false;
    bool kept = false;        ///< A file stands where an output should be, and is not current.
    bool kept_a_fix = false;  ///< A current output was changed by hand.
  };

  /// Renames this job's outdated outputs to NAME.stale, if `set_aside`, and says what is left.
  Report finish(bool set_aside);

 private:
  enum class State {
    absent,    ///< Nothing is there, or nothing that is worth keeping.
    current,   ///< As it was written, from the same inputs.
    outdated,  ///< As this job wrote it, from other inputs.
    fixed,     ///< Made from the same inputs, and changed since.
    of_0_1,    ///< Made by 0.1 from the same inputs. It may have been changed since.
    foreign,   ///< Another job wrote it.
    unknown,   ///< Anything else.
  };

  struct Slot {
    Task::Output output;
    std::filesystem::path file;
    State state = State::absent;
    std::string recorded_hash;
    bool is_unfinished = false;  ///< It is not a whole file of its format.
  };

  [[nodiscard]] bool is_same_job(const Origin& other) const;
  [[nodiscard]] bool list_has_moved(const Origin& other) const;
  void examine(Slot& slot) const;
  [[nodiscard]] static bool is_as_written(const Slot& slot);
  [[nodiscard]] bool is_held(const Slot& slot) const;
  [[nodiscard]] bool may_write(const Slot& slot) const;
  [[nodiscard]] static bool is_worth_a_trial(const Slot& slot);
  void write_slot(std::size_t index, const OutputWriter& writer);
  [[nodiscard]] bool rename_to_stale(const Slot& slot) const;
  [[nodiscard]] std::string why_kept(const Slot& slot) const;
  void save();

  const OutputFolder& folder_;
  Task task_;
  bool overwrite_;
  OutputFolder::Lock lock_;
  Record stored_;
  Record record_;  ///< With what has happened since.
  bool same_job_;
  bool name_is_taken_ = false;  ///< By another job, some of whose outputs are still there.
  bool wrote_ = false;
  std::vector<Slot> slots_;
};

}  // namespace strokecut::app
