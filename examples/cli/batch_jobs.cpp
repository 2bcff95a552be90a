// `batch` on a job list: a mask for each row.

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "cli/batch.hpp"
#include "cli/protected_files.hpp"
#include "common/jobs.hpp"
#include "common/outputs.hpp"
#include "common/text.hpp"
#include "strokecut/io.hpp"

namespace strokecut::app {
namespace {

/// A name that stays within its folder, is not hidden, and is legal on every common system.
std::string safe_name(std::string name) {
  const auto is_unsafe = [](unsigned char letter) {
    return letter < ' ' ||
           std::string_view("/\\:*?\"<>|{").find(static_cast<char>(letter)) != std::string::npos;
  };
  std::replace_if(name.begin(), name.end(), is_unsafe, '_');
  return name.empty() || name[0] == '.' ? "_" + name : name;
}

/// A different name for each job, even where files' names ignore case. Ids that need no change
/// choose first. A repeated id is a fault of the later row.
std::vector<std::string> output_names(std::vector<Job>& jobs) {
  std::vector<std::string> names(jobs.size());
  std::map<std::string, int> row_of_id;
  std::set<std::string> taken;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    Job& job = jobs[i];
    const int first_row = row_of_id.emplace(job.id, job.row).first->second;
    if (!job.id.empty() && first_row != job.row) {
      job.fault = "row " + std::to_string(first_row) + " has the same id";
    } else if (safe_name(job.id) == job.id && taken.insert(lower_case(job.id)).second) {
      names[i] = job.id;
    }
  }
  std::map<std::string, int> uses;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    const Job& job = jobs[i];
    const std::string wanted = safe_name(job.id.empty() ? job.image.stem().string() : job.id);
    while (names[i].empty()) {
      const int use = ++uses[lower_case(wanted)];
      const std::string name = use == 1 ? wanted : wanted + "-" + std::to_string(use);
      names[i] = taken.insert(lower_case(name)).second ? name : "";
    }
  }
  return names;
}

class JobList {
 public:
  explicit JobList(const BatchCommand& command)
      : command_(command),
        jobs_(load_jobs(command.list)),
        names_(output_names(jobs_)),
        batch_(command) {
    inputs_.add(command.list);
    for (const Job& job : jobs_) {
      inputs_.add(job.image);
      inputs_.add(job.truth);
      for (const std::filesystem::path& file : job.prompt.files()) {
        inputs_.add(file);
      }
    }
  }

  ExitStatus run() {
    batch_.for_each(count_of(jobs_), [&](int index) {
      try {
        return bring_up_to_date(index);
      } catch (...) {
        const Failure failure = Failure::current();
        note(index, failure.cause, failure.status);
        return Batch::Outcome::failed;
      }
    });
    return batch_.finish("rows");
  }

 private:
  struct Target {
    const OutputKind* kind;  ///< Null for the mask.
    std::filesystem::path file;
  };

  [[nodiscard]] std::vector<Target> targets_for(const std::string& name) const {
    std::vector<Target> targets = {{nullptr, command_.out / (name + ".png")}};
    for (const OutputKind& kind : output_kinds()) {
      if (command_.outputs.contains(kind.name)) {
        targets.push_back({&kind, command_.out / kind.name / (name + std::string(kind.extension))});
      }
    }
    return targets;
  }

  [[nodiscard]] Fingerprint fingerprint_of(const Job& job) const {
    Fingerprint fingerprint(command_.settings);
    const PromptText& prompt = job.prompt;
    fingerprint.add(job.image.filename().string());
    fingerprint.add(prompt.box);
    fingerprint.add(prompt.polygon);
    for (const auto& [label, points] : prompt.strokes) {
      fingerprint.add(std::to_string(label) + " " + points);
    }
    fingerprint.add_contents(job.image);
    for (const std::filesystem::path& file : prompt.files()) {
      fingerprint.add_contents(file);
    }
    return fingerprint;
  }

  /// The record lists the outputs that were made with its fingerprint.
  Batch::Outcome bring_up_to_date(int index) {
    const Job& job = at(jobs_, index);
    const std::string& name = at(names_, index);
    require(job.fault.empty(), job.fault.c_str());
    const Fingerprint fingerprint = fingerprint_of(job);
    const std::optional<Json> older = batch_.load_record(name, fingerprint);
    Json record = older.value_or(Json::object());
    std::vector<Target> targets = targets_for(name);
    std::erase_if(targets, [&](const Target& target) {
      inputs_.check(target.file);
      batch_.remove_drafts(target.file);
      const bool made = record.contains(key_of(target)) && std::filesystem::exists(target.file);
      record[key_of(target)] = true;
      return made;
    });
    if (targets.empty()) {
      return Batch::Outcome::up_to_date;
    }
    job.prompt.check_files();
    batch_.with_image(job.image, [&](const Image& image, const Executor& executor) {
      LoadedPrompt prompt = load_prompt(job.prompt, image, command_.settings.prompt);
      AnySegmenter segmenter = make_segmenter(command_.settings.method, image, executor);
      const Result result = prompt.solve(segmenter);
      if (!older) {  // A record of other inputs must not outlive its files.
        std::filesystem::remove(batch_.record_file(name));
      }
      for (const Target& target : targets) {
        write(target, {image, job.image, result, {executor}});
      }
      if (has_own_ids(prompt.seeds) && !prompt.brushes.empty()) {
        note(index, describe(prompt.brushes));
      }
    });
    batch_.save_record(name, fingerprint, std::move(record));
    if (name != (job.id.empty() ? job.image.stem().string() : job.id)) {
      note(index, "written as " + name + ".png");
    }
    return Batch::Outcome::made;
  }

  static std::string key_of(const Target& target) {
    return std::string(target.kind != nullptr ? target.kind->name : "mask");
  }

  static void write(const Target& target, const OutputSource& source) {
    if (target.kind != nullptr) {
      write_output(*target.kind, target.file, source);
    } else {
      save_mask(target.file, source.result.labels);
    }
  }

  void note(int index, const std::string& text, ExitStatus status = done) {
    batch_.note(index, at(jobs_, index).description() + ": " + text, status);
  }

  const BatchCommand& command_;
  std::vector<Job> jobs_;
  std::vector<std::string> names_;
  ProtectedFiles inputs_;
  Batch batch_;
};

}  // namespace

ExitStatus batch_jobs(const BatchCommand& command) { return JobList(command).run(); }

}  // namespace strokecut::app
