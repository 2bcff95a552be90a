#include "cli/output_rule.hpp"

#include <algorithm>
#include <climits>
#include <utility>

#include "cli/interrupt.hpp"
#include "cli/unfinished_files.hpp"
#include "common/hash.hpp"
#include "common/paths.hpp"
#include "common/text.hpp"
#include "strokecut/io/output_file.hpp"

namespace strokecut::app {
namespace {

namespace fs = std::filesystem;

fs::path stale_name(fs::path file) { return file += ".stale"; }

bool is_read_only(const fs::path& file) {
  std::error_code ignored;
  return (fs::status(file, ignored).permissions() & fs::perms::owner_write) == fs::perms::none;
}

/// A hidden file beside `file`, which is removed again. To a later run it is one of its drafts.
struct TrialFile {
  fs::path path;

  explicit TrialFile(const fs::path& file)
      : path(file.parent_path() /
             (OutputFile::draft_prefix(file) + "trial" + file.extension().string())) {}
  TrialFile(const TrialFile&) = delete;
  TrialFile& operator=(const TrialFile&) = delete;
  ~TrialFile() {
    std::error_code ignored;
    fs::remove(path, ignored);
  }
};

}  // namespace

Claim::Claim(const OutputFolder& folder, Task task, bool overwrite)
    : folder_(folder),
      task_(std::move(task)),
      overwrite_(overwrite),
      lock_(folder, lower_case(task_.name)),
      stored_(load_record(folder.record_file(task_.name))),
      record_(stored_),
      same_job_(!stored_.origin || is_same_job(*stored_.origin)) {
  folder.remove_drafts(folder.record_file(task_.name));
  for (const Task::Output& output : task_.outputs) {
    Slot& slot = slots_.emplace_back(Slot{output, folder.path() / output.path, {}, {}, {}});
    folder.remove_drafts(slot.file);
    folder.remove_drafts(TrialFile(slot.file).path);
    examine(slot);
    name_is_taken_ = name_is_taken_ || (slot.state == State::foreign && !overwrite);
  }
}

bool Claim::list_has_moved(const Origin& other) const {
  return other.contents == task_.origin.contents && !is_present(folder_.path() / other.list);
}

bool Claim::is_same_job(const Origin& other) const {
  const Origin& own = task_.origin;
  if (other.list != own.list) {
    return list_has_moved(other) &&
           fs::path(other.list).filename() == fs::path(own.list).filename();
  }
  // An image may be edited or moved, but not both. One that cannot be read is no rival.
  return other.image == own.image || other.contents == own.contents || own.contents.empty();
}

void Claim::examine(Slot& slot) const {
  const auto found = record_.files.find(slot.output.path);
  const bool is_recorded = found != record_.files.end();
  if (is_recorded) {
    slot.recorded_hash = found->second.hash;
  }
  if ((!is_recorded && !slot.output.wanted) || !is_present(slot.file)) {
    return;
  }
  const bool is_by_0_1 = is_recorded && slot.recorded_hash.empty();
  const bool has_same_inputs =
      is_recorded && found->second.fingerprint == (is_by_0_1 && task_.fingerprint_of_0_1
                                                       ? task_.fingerprint_of_0_1()
                                                       : slot.output.fingerprint);
  const bool is_intact = is_recorded && !is_by_0_1 && is_as_written(slot);
  const Damage damage =
      is_intact || (is_recorded && slot.output.is_list) ? Damage::none : damage_of(slot.file);
  slot.is_unfinished = damage != Damage::none;

  if (damage == Damage::empty || (damage == Damage::cut_short && is_recorded && same_job_)) {
    slot.state = State::absent;
  } else if (has_same_inputs && is_intact) {
    slot.state = State::current;
  } else if (has_same_inputs) {
    slot.state = is_by_0_1 ? State::of_0_1 : State::fixed;
  } else if (is_recorded && !same_job_) {
    slot.state = State::foreign;
  } else {
    slot.state = is_intact && !is_read_only(slot.file) ? State::outdated : State::unknown;
  }
}

bool Claim::is_as_written(const Slot& slot) {
  return hash_of_file(slot.file) == slot.recorded_hash && !is_present(slot.output.journal);
}

bool Claim::is_held(const Slot& slot) const {
  if (!slot.output.follows_previous || &slot == slots_.data() || overwrite_) {
    return false;
  }
  const State previous = (&slot - 1)->state;
  return previous != State::absent && previous != State::current && previous != State::outdated;
}

bool Claim::is_usable(std::size_t index) const {
  const Slot& slot = slots_.at(index);
  return !slot.is_unfinished && (slot.state == State::current || slot.state == State::fixed ||
                                 slot.state == State::of_0_1);
}

std::optional<float> Claim::predicted_iou() const {
  return slots_[0].state == State::current ? record_.predicted_iou : std::nullopt;
}

bool Claim::may_write(const Slot& slot) const {
  return slot.state == State::absent || slot.state == State::outdated ||
         (overwrite_ && slot.state != State::current);
}

/// A run may have been killed between a file and its record, or have left half a file. Making the
/// output again shows whether the file holds anything else.
bool Claim::is_worth_a_trial(const Slot& slot) {
  return slot.state == State::unknown || (slot.is_unfinished && slot.state != State::foreign);
}

bool Claim::needs_work() const {
  bool is_due = false;
  for (const Slot& slot : slots_) {
    if (slot.output.wanted) {
      if (slot.file.filename().native().size() > NAME_MAX) {
        throw Error("its name is too long for a file: give it a shorter id");
      }
      folder_.inputs.check(slot.file);
      is_due = is_due || (!is_held(slot) && (may_write(slot) || is_worth_a_trial(slot)));
    }
  }
  return is_due && !name_is_taken_;
}

void Claim::write(const OutputWriter& writer, std::optional<float> predicted_iou) {
  const Uninterrupted uninterrupted;
  record_.predicted_iou = predicted_iou;
  try {
    for (std::size_t i = 0; i < slots_.size(); ++i) {
      if (slots_[i].output.wanted) {
        write_slot(i, writer);
      }
    }
  } catch (const Error&) {
    save();  // What was written before is still this job's.
    throw;
  }
  save();
}

void Claim::write_slot(std::size_t index, const OutputWriter& writer) {
  Slot& slot = slots_[index];
  examine(slot);  // The user may have saved a fix while the mask was being found.
  if (is_held(slot)) {
    return;
  }
  make_folder(slot.file.parent_path());
  if (!may_write(slot)) {
    if (!is_worth_a_trial(slot) || is_present(slot.output.journal)) {
      return;
    }
    const TrialFile trial(slot.file);
    writer(index, trial.path);
    const bool is_same = hash_of_file(slot.file) == hash_of_file(trial.path);
    if (!is_same && (slot.output.is_list || !is_start_of(slot.file, trial.path))) {
      return;
    }
    slot.state = is_same ? State::current : State::absent;
  }
  if (slot.state != State::current) {
    writer(index, slot.file);
    std::error_code absent;
    fs::remove(slot.output.journal, absent);
  }
  if (const fs::path stale = stale_name(slot.file);
      same_job_ && !slot.recorded_hash.empty() && hash_of_file(stale) == slot.recorded_hash) {
    fs::remove(stale);
  }
  record_.files[slot.output.path] = {slot.output.fingerprint, hash_of_file(slot.file)};
  slot.state = State::current;
  slot.is_unfinished = false;
  wrote_ = true;
}

void Claim::save() {
  if (record_.files == stored_.files && !stored_.origin) {
    return;
  }
  // Another list may share outputs that are the same for both. They stay with the first.
  const bool takes_over =
      same_job_ || (!name_is_taken_ && list_has_moved(*stored_.origin)) ||
      (wrote_ && std::none_of(slots_.begin(), slots_.end(), [&](const Slot& slot) {
         const auto before = stored_.files.find(slot.output.path);
         return slot.state == State::current && before != stored_.files.end() &&
                before->second == record_.files.at(slot.output.path);
       }));
  if (takes_over) {
    record_.origin = task_.origin;
  }
  if (record_ != stored_) {
    save_record(folder_.record_file(task_.name), record_);
    stored_ = record_;
  }
}

bool Claim::rename_to_stale(const Slot& slot) const {
  const fs::path stale = stale_name(slot.file);
  if (folder_.inputs.contains(slot.file) ||
      (is_present(stale) && hash_of_file(stale) != slot.recorded_hash)) {
    return false;
  }
  std::error_code failure;
  fs::rename(slot.file, stale, failure);
  return !failure;
}

std::string Claim::why_kept(const Slot& slot) const {
  if (slot.state == State::foreign) {
    const auto shown = [&](const std::string& way) { return path_from({}, folder_.path() / way); };
    return "it was made from " + shown(stored_.origin->image) + " for " +
           shown(stored_.origin->list);
  }
  if (slot.is_unfinished) {
    return "it is damaged, but may hold changes";
  }
  if (slot.state == State::fixed) {
    return "it was changed since it was written";
  }
  if (!record_.files.contains(slot.output.path)) {
    return "there is no record that this job wrote it";
  }
  if (slot.recorded_hash.empty()) {
    return "version 0.1 made it from other inputs, and it may have been changed since";
  }
  if (!is_as_written(slot)) {
    return "it is from other inputs, but was changed since it was written";
  }
  if (is_held(slot)) {
    return "it is from other inputs, but goes with the file before";
  }
  return is_read_only(slot.file) ? "it is from other inputs, but is read-only"
                                 : "it is from other inputs, and no longer current";
}

Claim::Report Claim::finish(bool set_aside) {
  Report report;
  report.wrote = wrote_;
  bool is_current = true;
  for (const Slot& slot : slots_) {
    is_current = is_current && (slot.state == State::current || !slot.output.wanted);
    const bool is_fine = slot.state == State::absent || slot.state == State::current ||
                         (slot.state == State::of_0_1 && !slot.is_unfinished);
    if (is_fine) {
      continue;
    }
    const bool is_stale = (slot.state == State::outdated && !is_held(slot)) ||
                          (overwrite_ && slot.state != State::fixed && !slot.output.wanted);
    if (is_stale && set_aside && rename_to_stale(slot)) {
      report.lines.push_back("renamed " + slot.file.string() + " to " +
                             stale_name(slot.file).filename().string() +
                             ": it is from other inputs");
      continue;
    }
    report.lines.push_back("kept " + slot.file.string() + ": " + why_kept(slot));
    (slot.state == State::fixed && !slot.is_unfinished ? report.kept_a_fix : report.kept) = true;
  }
  if (is_current && !wrote_) {
    try {
      save();                 // The list or the image may have moved.
    } catch (const Error&) {  // A read-only folder is up to date all the same.
    }
  }
  return report;
}

}  // namespace strokecut::app
