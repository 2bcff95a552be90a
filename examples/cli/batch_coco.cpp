// `batch` on a COCO file: a mask for each annotation that has only a box.

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>
#include <vector>

#include "cli/batch.hpp"
#include "cli/protected_files.hpp"
#include "common/annotations.hpp"
#include "common/text.hpp"
#include "common/tight_box.hpp"

namespace strokecut::app {
namespace {

constexpr int max_coco_megabytes = 1000;

/// Null if `object` has no such field.
const Json& field(const Json& object, const char* name) {
  static const Json absent;
  return object.contains(name) ? object[name] : absent;
}

/// Null, "", [] or {}.
bool is_blank(const Json& value) {
  return value.is_string() ? value.get_ref<const std::string&>().empty() : value.empty();
}

/// Tools that draw only boxes leave the field out, or write null, "", [] or [[]].
bool has_mask(const Json& annotation) {
  const Json& mask = field(annotation, "segmentation");
  return !std::all_of(mask.begin(), mask.end(), is_blank);
}

/// Rounded outwards.
Rect box_of(const Json& annotation) {
  const Json& bbox = field(annotation, "bbox");
  const auto is_coordinate = [](const Json& value) {
    return value.is_number() && std::abs(value.get<double>()) <= max_coordinate;
  };
  if (!bbox.is_array() || bbox.size() != 4 ||
      !std::all_of(bbox.begin(), bbox.end(), is_coordinate)) {
    throw Error("its bbox " + in_quotes(bbox.dump()) + " is not four numbers of pixels");
  }
  const auto edges = [](double start, double length) {
    constexpr double rounding = 1e-6;  // 0.1 + 2.9 may come to a hair above 3.
    const double low = std::floor(start + smaller(length, 0.0) + rounding);
    const double high = length == 0 ? low : std::ceil(start + larger(length, 0.0) - rounding);
    return std::pair{static_cast<int>(low), static_cast<int>(high)};
  };
  const auto [left, right] = edges(bbox[0], bbox[2]);
  const auto [top, bottom] = edges(bbox[1], bbox[3]);
  return Rect::from_edges(left, top, right, bottom);
}

/// Boxes drawn on a resized or unturned copy would give wrong masks without a word.
void check_stated_size(const Json& entry, Size size) {
  const auto differs = [&](const char* name, int actual) {
    const Json& stated = field(entry, name);
    const bool is_unknown = is_blank(stated) || stated == 0 || stated == "0";
    return !is_unknown && stated != actual && stated != std::to_string(actual);
  };
  if (differs("width", size.width) || differs("height", size.height)) {
    throw Error("the COCO file gives its size as " + field(entry, "width").dump() + "x" +
                field(entry, "height").dump() + " but the upright image is " + to_string(size));
  }
}

class CocoFile {
 public:
  explicit CocoFile(const BatchCommand& command, Json document)
      : command_(command), document_(std::move(document)), batch_(command) {
    std::map<Json, std::size_t> picture_of_id;
    for (Json& annotation : document_["annotations"]) {
      if (!has_mask(annotation)) {
        const auto place = picture_of_id.emplace(field(annotation, "image_id"), pictures_.size());
        if (place.second) {
          pictures_.emplace_back();
        }
        pictures_[place.first->second].annotations.push_back(&annotation);
      }
    }
    for (const Json& entry : document_["images"]) {
      if (const auto found = picture_of_id.find(field(entry, "id")); found != picture_of_id.end()) {
        pictures_[found->second].entries.push_back(&entry);
      }
    }
  }

  /// Each shard saves its masks as records. Whichever then finds them all writes the file.
  ExitStatus run(const std::filesystem::path& output) {
    batch_.for_each(count_of(pictures_), [&](int index) { return bring_up_to_date(index); });
    // Another shard may yet mend what failed for it last time, so look again after writing.
    std::optional<std::vector<Json>> written;
    for (auto records = all_records(); records && records != written; records = all_records()) {
      write(*records, output);
      written = std::move(records);
      if (command_.shard.count == 1) {
        break;
      }
    }
    if (!written) {
      batch_.note(count_of(pictures_), "the last shard to finish will write " + output.string());
    }
    return batch_.finish("images");
  }

 private:
  /// An image with annotations that need a mask.
  struct Picture {
    std::vector<const Json*> entries;  ///< In `images`; there should be one.
    std::vector<Json*> annotations;
  };

  /// Empty if the picture names none.
  [[nodiscard]] std::filesystem::path file_of(const Picture& picture) const {
    if (picture.entries.size() != 1 || !field(*picture.entries[0], "file_name").is_string()) {
      return {};
    }
    return path_within(command_.images, field(*picture.entries[0], "file_name"));
  }

  [[nodiscard]] Fingerprint fingerprint_of(const Picture& picture) const {
    Fingerprint fingerprint(command_.settings);
    fingerprint.add_contents(file_of(picture));
    for (const Json* entry : picture.entries) {
      fingerprint.add(field(*entry, "width").dump() + "x" + field(*entry, "height").dump());
    }
    for (const Json* annotation : picture.annotations) {
      fingerprint.add(field(*annotation, "bbox").dump());
    }
    return fingerprint;
  }

  /// By the image's id, so that adding or removing other images changes nothing.
  [[nodiscard]] std::string record_name(const Picture& picture) const {
    const std::string id = field(*picture.annotations[0], "image_id").dump();
    return std::to_string(std::hash<std::string>()(command_.list.filename().string() + id));
  }

  /// The record has the fields for each annotation, or null where it failed.
  Batch::Outcome bring_up_to_date(int index) {
    const Picture& picture = at(pictures_, index);
    const Fingerprint fingerprint = fingerprint_of(picture);
    const auto is_whole = [](const Json& masks) {
      return masks.is_array() && std::count(masks.begin(), masks.end(), nullptr) == 0;
    };
    const std::optional<Json> older = batch_.load_record(record_name(picture), fingerprint);
    if (older && is_whole(field(*older, "masks"))) {
      return Batch::Outcome::up_to_date;
    }
    const Json masks = masks_for(index);
    batch_.save_record(record_name(picture), fingerprint, {{"masks", masks}});
    return is_whole(masks) ? Batch::Outcome::made : Batch::Outcome::failed;
  }

  Json masks_for(int index) {
    const Picture& picture = at(pictures_, index);
    const std::string name = "image " + field(*picture.annotations[0], "image_id").dump();
    const auto attempt = [&](const std::string& subject, const auto& action) {
      try {
        action();
      } catch (...) {
        const Failure failure = Failure::current();
        batch_.note(index, subject + ": " + failure.cause, failure.status);
      }
    };
    Json masks(picture.annotations.size(), nullptr);
    attempt(name, [&] {
      require(!picture.entries.empty(), "annotations name it, but it is not among the images");
      require(picture.entries.size() == 1, "several images have this id");
      require(!file_of(picture).empty(), "it has no file_name");
      batch_.with_image(file_of(picture), [&](const Image& image, const Executor& executor) {
        check_stated_size(*picture.entries[0], image.size());
        for (std::size_t i = 0; i < masks.size(); ++i) {
          const Json& annotation = *picture.annotations[i];
          attempt(name + ", annotation " + field(annotation, "id").dump(), [&] {
            masks[i] = coco_mask(
                mask_in_tight_box(command_.settings.method, image, box_of(annotation), executor));
          });
        }
      });
    });
    return masks;
  }

  [[nodiscard]] std::optional<std::vector<Json>> all_records() const {
    std::vector<Json> records;
    for (const Picture& picture : pictures_) {
      auto record = batch_.load_record(record_name(picture), fingerprint_of(picture));
      if (!record) {
        return std::nullopt;
      }
      records.push_back(std::move(*record));
    }
    return records;
  }

  void write(const std::vector<Json>& records, const std::filesystem::path& output) {
    for (std::size_t i = 0; i < pictures_.size(); ++i) {
      for (std::size_t j = 0; j < pictures_[i].annotations.size(); ++j) {
        Json& annotation = *pictures_[i].annotations[j];
        if (const Json& mask = records[i].at("masks").at(j); !mask.is_null()) {
          annotation["segmentation"] = mask.at("segmentation");
          annotation.emplace("area", mask.at("area"));  // Only if it has none.
        }
      }
    }
    // Shards may write at once, so each does so under a name of its own, whose drafts are its own.
    const std::filesystem::path own = batch_.record_file(output.filename().string() + "." +
                                                         std::to_string(command_.shard.number));
    batch_.remove_drafts(own);
    save_json(own, document_);
    std::filesystem::rename(own, output);
  }

  const BatchCommand& command_;
  Json document_;
  std::vector<Picture> pictures_;
  Batch batch_;
};

}  // namespace

ExitStatus batch_coco(const BatchCommand& command) {
  require(!command.images.empty(), "a COCO file needs --images FOLDER");
  require(command.outputs.empty(), "further outputs are for job lists, not for a COCO file");
  if (!std::filesystem::is_directory(command.images)) {
    throw Error("there is no folder " + command.images.string());
  }
  const std::filesystem::path output = command.out / command.list.filename();
  ProtectedFiles inputs;
  inputs.add(command.list);
  inputs.check(output);
  Json document = load_json(command.list, max_coco_megabytes);
  if (!field(document, "images").is_array() || !field(document, "annotations").is_array()) {
    throw Error(command.list.string() + " is not a COCO file: it needs images and annotations");
  }
  return CocoFile(command, std::move(document)).run(output);
}

}  // namespace strokecut::app
