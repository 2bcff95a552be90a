#include "cli/gathered_rows.hpp"

#include <map>
#include <set>
#include <utility>

#include "cli/interrupt.hpp"
#include "common/coco_set.hpp"
#include "common/coordinates.hpp"
#include "common/hash.hpp"
#include "common/paths.hpp"

namespace strokecut::app {
namespace {

namespace fs = std::filesystem;

std::string gathered_name(const Batch& batch) {
  return batch.command().list.stem().string() + ".json";
}

std::string record_name(const Batch& batch) { return gathered_name(batch) + ".rows"; }

fs::path outcome_file(const OutputFolder& folder, const std::string& name) {
  return folder.record_file(hash_of(folder.list() + "/" + name) + ".row");
}

/// Numbers by their value and then words, so that the categories' ids do not follow the rows'
/// order.
void add_classes(const std::vector<Job>& jobs, CocoSet& all) {
  std::set<std::pair<double, std::string>> classes;
  for (const Job& job : jobs) {
    if (!job.class_name.empty() && job.fault.empty()) {
      classes.emplace(number_in(job.class_name).value_or(1e300), job.class_name);
    }
  }
  for (const auto& [number, name] : classes) {
    all.add_class(name);
  }
}

void add_row(const CocoSet& row, const std::string& file_name, std::map<std::string, int>& pictures,
             CocoSet& all) {
  require(row.pictures().size() == 1, "its COCO file is no longer of one image");
  const auto [place, is_new] = pictures.emplace(file_name, 0);
  if (is_new) {
    place->second = all.add_picture(file_name, row.pictures()[0].stated_size);
  }
  for (const int object : row.pictures()[0].objects) {
    const int category = at(row.objects(), object).category;
    require(category >= 0, "an annotation in its COCO file has no category");
    all.add_annotation(place->second, all.add_class(at(row.classes(), category)),
                       row.annotation(object));
  }
}

}  // namespace

bool gathers_rows(const Batch& batch) {
  return batch.command().outputs.contains("coco") ||
         is_present(batch.folder().record_file(record_name(batch)));
}

void store_row_outcome(const OutputFolder& folder, const std::string& name,
                       const std::string& fingerprint, bool is_usable) {
  const Json outcome = {{"fingerprint", fingerprint}, {"usable", is_usable}};
  if (const fs::path file = outcome_file(folder, name); load_json_or_null(file) != outcome) {
    const Uninterrupted uninterrupted;
    save_json(file, outcome);
  }
}

void gather_rows(Batch& batch, const std::vector<Job>& jobs, const std::vector<std::string>& names,
                 const std::function<std::string(int)>& fingerprint_of) {
  const OutputFolder& folder = batch.folder();
  const fs::path& list = batch.command().list;
  const std::string name = gathered_name(batch);
  const int last = count_of(jobs);
  const OutputFolder::Lock lock(folder, "gathering/" + name);
  std::vector<int> usable;
  for (int i = 0; i < last; ++i) {
    const Json outcome = load_json_or_null(outcome_file(folder, at(names, i)));
    if (field(outcome, "fingerprint") != fingerprint_of(i)) {
      return batch.note(last,
                        "the last shard to finish will write " + (folder.path() / name).string());
    }
    if (field(outcome, "usable") == true) {
      usable.push_back(i);
    }
  }
  CocoSet all(MaskForm::polygons);
  add_classes(jobs, all);
  std::map<std::string, int> pictures;
  for (const int i : usable) {
    batch.attempt(i, at(jobs, i).description(), [&] {
      const fs::path& image = at(jobs, i).image;
      const fs::path from_list = image.lexically_proximate(list.parent_path() / ".");
      add_row(CocoSet(folder.path() / "coco" / (at(names, i) + ".json"), {}),
              from_list.lexically_normal().generic_string(), pictures, all);
    });
  }
  Task task{record_name(batch), {folder.list(), {}, hash_of_file(list)}, {{name, all.hash()}}, {}};
  task.outputs[0].wanted = batch.command().outputs.contains("coco");
  task.outputs[0].journal = Journal(folder.path() / name).path();
  batch.carry_out(last, name, task, [&](Claim& claim) {
    if (claim.needs_work()) {
      claim.write([&](std::size_t, const fs::path& file) { all.write(file); });
    }
  });
}

}  // namespace strokecut::app
