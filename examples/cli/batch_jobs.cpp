// `batch` on a job list: a mask for each row.

#include <algorithm>
#include <exception>
#include <map>
#include <set>
#include <vector>

#include "cli/batch.hpp"
#include "cli/fingerprint.hpp"
#include "cli/gathered_rows.hpp"
#include "cli/output_names.hpp"
#include "cli/records_of_0_1.hpp"
#include "common/jobs.hpp"
#include "common/outputs.hpp"
#include "common/paths.hpp"
#include "strokecut/io.hpp"

namespace strokecut::app {
namespace {

using Outcome = Batch::Outcome;

/// What of the options changes that kind of output.
std::string options_text(const OutputKind& kind, const OutputOptions& options) {
  const std::string crop = options.crop ? "crop " + std::to_string(options.margin) : "";
  if (kind.name == "cutout") {
    return crop + (options.background ? to_hex(*options.background) : "");
  }
  if (kind.name == "coco") {
    return (options.form == MaskForm::polygons ? "polygons " : "rle ") + options.class_name;
  }
  if (kind.name == "labelme") {
    return options.class_name;
  }
  return kind.name == "alpha" ? crop : "";
}

class JobList {
 public:
  explicit JobList(const BatchCommand& command)
      : command_(command),
        jobs_(load_jobs(command.list)),
        batch_(command),
        names_(output_names(jobs_, batch_.folder())),
        settings_(command.settings),
        fingerprints_of_0_1_(command.settings) {
    while (output_kinds()[coco_ - 1].name != "coco") {
      ++coco_;
    }
    ProtectedFiles& inputs = batch_.folder().inputs;
    for (const Job& job : jobs_) {
      inputs.add(job.image);
      inputs.add(job.truth);
      for (const std::filesystem::path& file : job.prompt.files()) {
        inputs.add(file);
      }
    }
  }

  ExitStatus run() {
    std::vector<std::vector<int>> groups;
    std::map<std::string, std::size_t> group_of;
    for (const int row : batch_.take_share(count_of(jobs_))) {
      const auto place = group_of.emplace(resolved(at(jobs_, row).image).string(), groups.size());
      groups.resize(group_of.size());
      groups[place.first->second].push_back(row);
    }
    batch_.for_each(count_of(groups), [&](int group) { bring_up_to_date(at(groups, group)); });
    if (gathers_) {
      gather_rows(batch_, jobs_, names_, [&](int row) { return coco_fingerprint(row); });
    }
    if (command_.shard.number == 1) {
      note_dropped_rows();
    }
    return batch_.finish("rows");
  }

 private:
  [[nodiscard]] OutputOptions options_for(const Job& job) const {
    OutputOptions options = command_.settings.outputs;
    options.class_name = job.class_name.empty() ? options.class_name : job.class_name;
    return options;
  }

  /// Of the row's own cells, without what the files that they name hold.
  [[nodiscard]] Fingerprint fingerprint_of(const Job& job) const {
    Fingerprint fingerprint = settings_;
    fingerprint.add(job.fault).add(job.image.filename().string());
    fingerprint.add(job.prompt.box).add(job.prompt.polygon);
    for (const auto& [label, points] : job.prompt.strokes) {
      fingerprint.add(std::to_string(label) + " " + points);
    }
    return fingerprint;
  }

  [[nodiscard]] std::string coco_fingerprint(int row) const {
    const Job& job = at(jobs_, row);
    return fingerprint_of(job)
        .add(options_text(output_kinds()[coco_ - 1], options_for(job)))
        .text();
  }

  /// Its outputs are the mask, and then one for each of output_kinds().
  [[nodiscard]] Task task_for(int row, const std::string& contents) const {
    const Job& job = at(jobs_, row);
    const std::string& name = at(names_, row);
    Fingerprint fingerprint = fingerprint_of(job);
    for (const std::filesystem::path& file : job.prompt.files()) {
      fingerprint.add_file(file);
    }
    fingerprint.add_file(job.image, contents);
    const OutputFolder& folder = batch_.folder();
    const Origin origin{folder.list(), folder.way_to(job.image), contents};

    Task task{name, origin, {{name + ".png", fingerprint.text()}}, {}};
    for (const OutputKind& kind : output_kinds()) {
      Fingerprint own = Fingerprint(fingerprint).add(options_text(kind, options_for(job)));
      if (kind.name == "labelme" && !job.image.empty()) {  // It holds the way to the image.
        own.add(path_from(folder.path() / kind.name, job.image));
      }
      task.outputs.push_back({std::string(kind.name) + "/" + name + std::string(kind.extension),
                              own.text(), command_.outputs.contains(kind.name)});
    }
    task.fingerprint_of_0_1 = [this, &job, known = std::string()]() mutable {
      return known.empty() ? known = fingerprints_of_0_1_.of_row(job) : known;
    };
    return task;
  }

  /// `rows` share an image, which is decoded once if any of them needs it. No row is claimed during
  /// the wait for memory, or two runs of one list could wait for each other.
  void bring_up_to_date(const std::vector<int>& rows) {
    const std::filesystem::path& file = at(jobs_, rows[0]).image;
    const std::string contents = hash_of_file(file);
    std::vector<int> due;
    for (const int row : rows) {
      if (!try_row(row, contents, {})) {
        due.push_back(row);
      }
    }
    if (due.empty()) {
      return;
    }
    bool is_decoded = false;
    try {
      batch_.with_image(file, count_of(due), [&](const Image& image, const Executor& executor) {
        is_decoded = true;
        // Several rows get a thread each, so that no thread holds two claims.
        const Executor within = due.size() == 1 ? executor : Executor();
        Context{executor}.for_each(count_of(due), [&](int i) {
          const int row = at(due, i);
          try_row(row, contents, [&](Claim& claim) { make(row, claim, image, within); });
        });
      });
    } catch (...) {
      if (is_decoded) {
        throw;
      }
      for (const int row : due) {
        try_row(row, contents,
                [cause = std::current_exception()](Claim&) { std::rethrow_exception(cause); });
      }
    }
  }

  /// False if the row needs work, and no `work` is given.
  bool try_row(int row, const std::string& contents, const std::function<void(Claim&)>& work) {
    const Job& job = at(jobs_, row);
    const std::string& name = at(names_, row);
    bool has_coco = false;
    const std::optional<Outcome> outcome =
        batch_.try_out(row, job.description(), task_for(row, contents), [&](Claim& claim) {
          require(job.fault.empty(), job.fault.c_str());
          if (claim.needs_work()) {
            if (!work) {
              job.prompt.check_files();
              return false;
            }
            work(claim);
          }
          has_coco = claim.is_usable(coco_);
          batch_.rate(claim.predicted_iou(), [&] { return job.description(); });
          return true;
        });
    if (!outcome) {
      return false;
    }
    if (gathers_) {
      batch_.attempt(row, job.description(), [&] {
        store_row_outcome(batch_.folder(), name, coco_fingerprint(row), has_coco);
      });
    }
    if (outcome == Outcome::made && name != given_name(job)) {
      batch_.note(row, job.description() + ": written as " + name + ".png");
    }
    batch_.tally(*outcome);
    return true;
  }

  void make(int row, Claim& claim, const Image& image, const Executor& executor) {
    const Job& job = at(jobs_, row);
    LoadedPrompt prompt = load_prompt(job.prompt, image, command_.settings.prompt);
    AnySegmenter segmenter = make_segmenter(command_.settings.method, image, executor);
    const Result result = prompt.solve(segmenter);
    require(!job.prompt.from_mask.empty() || !is_empty(result.labels), no_object_found);
    const OutputSource source{image, job.image, result, {executor}, options_for(job)};
    const auto write = [&](std::size_t output, const std::filesystem::path& file) {
      output == 0 ? save_mask(file, result.labels)
                  : write_output(output_kinds()[output - 1], file, source);
    };
    claim.write(write, static_cast<float>(in_thousandths(result.predicted_iou)));
    if (has_own_ids(prompt.seeds) && !prompt.brushes.empty()) {
      batch_.note(row, job.description() + ": " + describe(prompt.brushes));
    }
  }

  /// Their outputs stay, since a list is often written anew for each day's photos.
  void note_dropped_rows() {
    const OutputFolder& folder = batch_.folder();
    const std::set<std::string_view> listed(names_.begin(), names_.end());
    std::set<std::filesystem::path> masks;
    for (const std::string& name : folder.record_names()) {
      if (!listed.contains(name)) {
        const std::optional<Origin> origin = load_record(folder.record_file(name)).origin;
        const std::filesystem::path mask = folder.path() / (name + ".png");
        if (std::error_code ignored;
            origin && origin->list == folder.list() && std::filesystem::exists(mask, ignored)) {
          masks.insert(mask);
        }
      }
    }
    if (!masks.empty()) {
      const std::string more = " and " + std::to_string(masks.size() - 1) + " more";
      batch_.note(count_of(jobs_), "left from rows that the list no longer has: " +
                                       masks.begin()->string() + (masks.size() > 1 ? more : ""));
    }
  }

  const BatchCommand& command_;
  std::vector<Job> jobs_;
  Batch batch_;
  std::vector<std::string> names_;
  Fingerprint settings_;
  release_0_1::Fingerprints fingerprints_of_0_1_;
  bool gathers_ = gathers_rows(batch_);
  std::size_t coco_ = 1;  ///< Among a task's outputs.
};

}  // namespace

ExitStatus batch_jobs(const BatchCommand& command) { return JobList(command).run(); }

}  // namespace strokecut::app
