// `batch` on a job list: a mask for each row.

#include <algorithm>
#include <set>
#include <vector>

#include "cli/batch.hpp"
#include "cli/hash.hpp"
#include "cli/output_names.hpp"
#include "cli/records_of_0_1.hpp"
#include "common/jobs.hpp"
#include "common/outputs.hpp"
#include "common/paths.hpp"
#include "strokecut/io.hpp"

namespace strokecut::app {
namespace {

class JobList {
 public:
  explicit JobList(const BatchCommand& command)
      : command_(command),
        jobs_(load_jobs(command.list)),
        batch_(command),
        names_(output_names(jobs_, batch_.folder())),
        settings_(command.settings),
        fingerprints_of_0_1_(command.settings) {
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
    batch_.for_each(count_of(jobs_), [&](int index) { return bring_up_to_date(index); });
    if (command_.shard.number == 1) {
      note_dropped_rows();
    }
    return batch_.finish("rows");
  }

 private:
  /// Its outputs are the mask, and then one for each of output_kinds().
  [[nodiscard]] Task task_for(const Job& job, const std::string& name) const {
    const PromptText& prompt = job.prompt;
    Fingerprint fingerprint = settings_;
    fingerprint.add(job.fault).add(job.image.filename().string());
    fingerprint.add(prompt.box).add(prompt.polygon);
    for (const auto& [label, points] : prompt.strokes) {
      fingerprint.add(std::to_string(label) + " " + points);
    }
    for (const std::filesystem::path& file : prompt.files()) {
      fingerprint.add_file(file);
    }
    const OutputFolder& folder = batch_.folder();
    const Origin origin{folder.list(), folder.way_to(job.image), fingerprint.add_file(job.image)};

    Task task{name, origin, {{name + ".png", fingerprint.text()}}, {}};
    for (const OutputKind& kind : output_kinds()) {
      Fingerprint own = fingerprint;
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

  Batch::Outcome bring_up_to_date(int index) {
    const Job& job = at(jobs_, index);
    const std::string& name = at(names_, index);
    const Batch::Outcome outcome =
        batch_.carry_out(index, job.description(), task_for(job, name), [&](Claim& claim) {
          require(job.fault.empty(), job.fault.c_str());
          if (claim.needs_work()) {
            make(index, claim);
          }
        });
    if (outcome == Batch::Outcome::made && name != given_name(job)) {
      batch_.note(index, job.description() + ": written as " + name + ".png");
    }
    return outcome;
  }

  void make(int index, Claim& claim) {
    const Job& job = at(jobs_, index);
    job.prompt.check_files();
    batch_.with_image(job.image, [&](const Image& image, const Executor& executor) {
      LoadedPrompt prompt = load_prompt(job.prompt, image, command_.settings.prompt);
      AnySegmenter segmenter = make_segmenter(command_.settings.method, image, executor);
      const Result result = prompt.solve(segmenter);
      require(!job.prompt.from_mask.empty() || !is_empty(result.labels), no_object_found);
      claim.write([&](std::size_t output, const std::filesystem::path& file) {
        if (output == 0) {
          save_mask(file, result.labels);
        } else {
          write_output(output_kinds()[output - 1], file, {image, job.image, result, {executor}});
        }
      });
      if (has_own_ids(prompt.seeds) && !prompt.brushes.empty()) {
        batch_.note(index, job.description() + ": " + describe(prompt.brushes));
      }
    });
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
};

}  // namespace

ExitStatus batch_jobs(const BatchCommand& command) { return JobList(command).run(); }

}  // namespace strokecut::app
