// `batch` on a YOLO set: a copy of it in which each box has become a polygon.

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "cli/batch.hpp"
#include "cli/fingerprint.hpp"
#include "cli/set_masks.hpp"
#include "common/notes.hpp"
#include "common/paths.hpp"
#include "common/text.hpp"
#include "common/yolo_set.hpp"
#include "strokecut/io/output_file.hpp"

namespace strokecut::app {
namespace {

namespace fs = std::filesystem;
using Outcome = Batch::Outcome;

constexpr std::string_view record_ending = ".picture";

/// A picture's outputs, in the order that they are written.
enum Part : std::size_t { image_copy, side_file, labels_file, overlay_file };

class YoloBatch {
 public:
  YoloBatch(const BatchCommand& command, const YoloSet& set)
      : command_(command), set_(set), batch_(command), settings_(command.settings) {
    settings_.add(std::to_string(set.classes().size()));
    DistinctNames distinct;
    for (const DataSet::Picture& picture : set.pictures()) {
      names_.push_back(distinct(picture.name).generic_string());
      batch_.folder().inputs.add(picture.file);
      batch_.folder().inputs.add(labels_file_of(picture.file));
    }
  }

  ExitStatus run() {
    const int last = count_of(names_);
    const std::vector<int> share = batch_.take_share(last);
    batch_.for_each(count_of(share), [&](int i) { batch_.tally(bring_up_to_date(at(share, i))); });
    if (command_.shard.number == 1) {
      set_aside_dropped_pictures(last);
    }
    write_config(last);
    const auto& objects = set_.objects();
    if (std::all_of(objects.begin(), objects.end(),
                    [](const DataSet::Entry& entry) { return entry.has_mask || entry.checked; })) {
      batch_.note(last, "nothing to do: every line has a polygon already, or is checked");
    }
    return batch_.finish("images");
  }

 private:
  [[nodiscard]] static std::string record_of(const std::string& name) {
    return hash_of(name).append(record_ending);
  }

  [[nodiscard]] Task task_for(int index) const {
    const DataSet::Picture& picture = at(set_.pictures(), index);
    const OutputFolder& folder = batch_.folder();
    Fingerprint fingerprint = settings_;
    const Origin origin{folder.list(), folder.way_to(picture.file),
                        fingerprint.add(picture.fault).add_file(picture.file)};
    for (const YoloLine& line : set_.lines(index)) {
      fingerprint.add(line.category + " " + line.shape).add(line.notes.dump());
    }
    const std::string& name = at(names_, index);
    const fs::path labels = labels_file_of("images/" + name);
    const bool has_objects = !picture.objects.empty();
    Task task{record_of(name),
              origin,
              {{"images/" + name, picture.fault.empty() ? origin.contents : picture.fault},
               {side_file_of(labels).string(), fingerprint.text(), has_objects},
               {labels.string(), fingerprint.text()},
               {fs::path("overlay/" + name).replace_extension(".png").string(), fingerprint.text(),
                has_objects && command_.outputs.contains("overlay")}},
              {}};
    // Checking an object changes only the side file, and must protect its polygon.
    task.outputs[labels_file].follows_previous = true;
    task.outputs[labels_file].is_list = true;
    return task;
  }

  Outcome bring_up_to_date(int index) {
    const DataSet::Picture& picture = at(set_.pictures(), index);
    const Task task = task_for(index);
    bool is_whole = true;
    const Outcome outcome = batch_.carry_out(index, picture.name, task, [&](Claim& claim) {
      require(picture.fault.empty(), picture.fault.c_str());
      if (claim.needs_work()) {
        make(index, claim, task.outputs[overlay_file].wanted);
      }
      if (claim.is_usable(labels_file)) {
        is_whole = report(index, batch_.folder().path() / task.outputs[labels_file].path,
                          claim.is_current(labels_file));
      }
    });
    return is_whole ? outcome : Outcome::failed;
  }

  void make(int index, Claim& claim, bool wants_overlay) {
    const DataSet::Picture& picture = at(set_.pictures(), index);
    YoloLines lines = set_.lines(index);
    const auto write = [&](const std::function<void(const fs::path&)>& draw) {
      turn_boxes_to_polygons(lines);
      claim.write([&](std::size_t part, const fs::path& file) {
        if (part == image_copy) {
          save_copy(file, picture.file);
        } else if (part == side_file) {
          save_side_file(file, lines);
        } else if (part == labels_file) {
          save_yolo_labels(file, lines);
        } else {
          draw(file);
        }
      });
    };
    const int wanted = count_of(objects_to_mask(set_, index));
    if (wanted == 0 && !wants_overlay) {
      return write({});
    }
    batch_.with_image(picture.file, wanted, [&](const Image& image, const Executor& executor) {
      const std::map<int, FoundMask> found =
          find_masks(set_, index, image, command_.settings.method, executor);
      for (std::size_t i = 0; i < lines.size(); ++i) {
        const auto own = found.find(picture.objects[i]);
        if (own != found.end() && own->second.fault.empty()) {
          lines[i].set_mask(own->second.mask, image.size());
          lines[i].notes[note::predicted_iou] = in_thousandths(own->second.predicted_iou);
        } else if (own != found.end()) {
          lines[i].notes[note::fault] = own->second.fault;
        }
      }
      write([&](const fs::path& file) {
        save_set_overlay(file, set_, index, found, image, executor);
      });
    });
  }

  /// Tells of the labels as they now are, so that a resumed run says what the first did. Returns
  /// whether they have no fault.
  bool report(int index, const fs::path& labels, bool is_as_written) {
    const DataSet::Picture& picture = at(set_.pictures(), index);
    bool is_whole = true;
    for (const YoloLine& line : load_yolo_lines(labels)) {
      const auto subject = [&] { return picture.name + ", line " + std::to_string(line.number); };
      const Json& stored = field(line.notes, note::fault);
      const bool is_checked = field(line.notes, note::checked) == true;
      std::string fault = stored.is_string() && !is_checked ? stored.get<std::string>() : "";
      // A review may have added classes.
      if (is_as_written && line.class_among(count_of(set_.classes())) < 0) {
        fault = "its class " + in_quotes(line.category) + " is not a number from 0 to " +
                std::to_string(count_of(set_.classes()) - 1);
      }
      if (!fault.empty()) {
        batch_.note(index, subject() + ": " + fault, bad_input);
        is_whole = false;
      } else if (!is_checked) {
        batch_.rate(predicted_iou_in(line.notes), subject);
      }
    }
    return is_whole;
  }

  /// A trainer takes all that is in a folder, so a picture that has moved to another split must not
  /// stay in both.
  void set_aside_dropped_pictures(int last) {
    const OutputFolder& folder = batch_.folder();
    std::set<std::string> listed;
    for (const std::string& name : names_) {
      listed.insert(record_of(name));
    }
    for (const std::string& name : folder.record_names()) {
      if (!name.ends_with(record_ending) || listed.contains(name)) {
        continue;
      }
      const Record record = load_record(folder.record_file(name));
      if (record.origin && record.origin->list == folder.list()) {
        Task task{name, *record.origin, {}, {}};
        for (const auto& [path, written] : record.files) {
          task.outputs.push_back({path, "dropped", false});
          task.outputs.back().is_list = task.outputs.back().follows_previous =
              path.ends_with(".txt");
        }
        batch_.carry_out(last, "no longer in the set", task, [](Claim&) {});
      }
    }
  }

  void write_config(int last) {
    std::set<std::string> splits;
    for (const DataSet::Picture& picture : set_.pictures()) {
      splits.insert(picture.split);
    }
    YoloConfig config = set_.config();
    config.set_splits(splits);
    for (const auto& [split, sources] : set_.config().sources()) {
      if (!config.sources().contains(split)) {
        batch_.note(last, "its " + split + " has no pictures, and is left out");
      }
    }
    const std::string name = command_.list.filename().string();
    const Task task{name,
                    {batch_.folder().list(), {}, hash_of_file(command_.list)},
                    {{name, hash_of(config.text())}},
                    {}};
    batch_.carry_out(last, name, task, [&](Claim& claim) {
      if (claim.needs_work()) {
        claim.write([&](std::size_t, const fs::path& file) { save_text(file, config.text()); });
      }
    });
  }

  const BatchCommand& command_;
  const YoloSet& set_;
  Batch batch_;
  Fingerprint settings_;
  std::vector<std::string> names_;  ///< Of the pictures, within `images`.
};

}  // namespace

ExitStatus batch_yolo(const BatchCommand& command) {
  require(command.images.empty(), "--images is for a COCO file: data.yaml names its own pictures");
  require(command.settings.outputs.form == MaskForm::polygons, "YOLO has no run lengths for --rle");
  check_set_outputs(command);
  ProtectedFiles inputs;
  inputs.add(command.list);
  inputs.check(command.out / command.list.filename());
  const YoloSet set(command.list);
  for (const fs::path& folder : set.folders()) {
    if (*resolved(command.out).lexically_relative(folder).begin() != "..") {
      throw Error("cannot write into " + command.out.string() + ": it is among the set's pictures");
    }
  }
  if (set.objects().empty()) {
    throw Error("nothing to do: " + command.list.string() + " has no labels, such as " +
                labels_file_of(set.pictures()[0].file).string());
  }
  return YoloBatch(command, set).run();
}

}  // namespace strokecut::app
