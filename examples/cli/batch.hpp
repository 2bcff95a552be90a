#pragma once

// What job lists and COCO files have in common: the shard, threads, memory, records and the report.

#include <condition_variable>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "cli/commands.hpp"
#include "cli/fingerprint.hpp"
#include "common/json.hpp"

namespace strokecut::app {

class Batch {
 public:
  enum class Outcome { made, up_to_date, failed };

  /// Makes the output folder.
  explicit Batch(const BatchCommand& command);

  /// Calls `task(i)` on several threads, for the shard's part of 0 up to `count`.
  void for_each(int count, const std::function<Outcome(int)>& task);

  /// Waits until the memory budget has room, and then calls `work` with the decoded image.
  void with_image(const std::filesystem::path& file,
                  const std::function<void(const Image&, const Executor&)>& work);

  /// Where the proof is kept that the work of this name is done.
  [[nodiscard]] std::filesystem::path record_file(const std::string& name) const;
  /// None unless it was saved with that fingerprint.
  [[nodiscard]] std::optional<Json> load_record(const std::string& name,
                                                const Fingerprint& fingerprint) const;
  void save_record(const std::string& name, const Fingerprint& fingerprint, Json record) const;

  /// Removes what a killed run left of a file. Only the file's own shard may ask this.
  void remove_drafts(const std::filesystem::path& file) const;

  /// Keeps a line for the end, where they are told in the order of `index`.
  void note(int index, std::string line, ExitStatus status = done);

  /// Tells the notes and the counts of `things`.
  [[nodiscard]] ExitStatus finish(const std::string& things);

 private:
  const BatchCommand& command_;
  std::multimap<std::string, std::filesystem::path> drafts_;  ///< By their prefix.
  int threads_per_task_ = 1;

  std::mutex mutex_;  ///< For all that follows.
  std::condition_variable memory_freed_;
  std::int64_t bytes_in_use_ = 0;
  std::map<Outcome, int> counts_;
  std::multimap<int, std::string> notes_;
  ExitStatus status_ = done;
};

}  // namespace strokecut::app
