// `batch` on a COCO file: a mask for each annotation that has only a box.
//
// Each image's masks are stored among the records. Whichever shard then finds them all writes the
// file.

#include <algorithm>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "cli/batch.hpp"
#include "cli/hash.hpp"
#include "cli/interrupt.hpp"
#include "cli/records_of_0_1.hpp"
#include "common/annotations.hpp"
#include "common/coco.hpp"
#include "common/paths.hpp"

namespace strokecut::app {
namespace {

/// An image with annotations that need a mask.
struct Picture {
  std::vector<const Json*> entries;  ///< In `images`; there should be one.
  std::vector<Json*> annotations;
  std::string fingerprint;  ///< Empty until it is needed.

  [[nodiscard]] const Json& id() const { return field(*annotations[0], "image_id"); }
};

/// `masks` has the new fields for each annotation, or null where it failed.
bool are_whole(const Json& masks) { return std::count(masks.begin(), masks.end(), nullptr) == 0; }

class CocoFile {
 public:
  explicit CocoFile(const BatchCommand& command, Json document)
      : command_(command),
        document_(std::move(document)),
        batch_(command),
        settings_(command.settings),
        fingerprints_of_0_1_(command.settings) {
    std::map<Json, std::size_t> picture_of_id;
    for (Json& annotation : document_["annotations"]) {
      if (const Segmentation given = segmentation_of(annotation); given != Segmentation::mask) {
        const auto place = picture_of_id.emplace(field(annotation, "image_id"), pictures_.size());
        if (place.second) {
          pictures_.emplace_back();
        }
        pictures_[place.first->second].annotations.push_back(&annotation);
        rectangles_ += given == Segmentation::the_box ? 1 : 0;
      }
    }
    for (const Json& entry : document_["images"]) {
      if (const auto found = picture_of_id.find(field(entry, "id")); found != picture_of_id.end()) {
        pictures_[found->second].entries.push_back(&entry);
      }
    }
  }

  ExitStatus run() {
    batch_.for_each(count_of(pictures_), [&](int index) { return bring_up_to_date(index); });
    const int last = count_of(pictures_);
    if (pictures_.empty()) {
      batch_.note(last, "nothing to do: every annotation has a mask already");
    } else if (rectangles_ > 0) {
      batch_.note(last,
                  "annotations whose mask was only their box: " + std::to_string(rectangles_));
    }
    write_if_complete();
    return batch_.finish("images");
  }

 private:
  /// Empty if the picture names none.
  [[nodiscard]] std::filesystem::path file_of(const Picture& picture) const {
    if (picture.entries.size() != 1 || !field(*picture.entries[0], "file_name").is_string()) {
      return {};
    }
    return path_within(command_.images, field(*picture.entries[0], "file_name"));
  }

  const std::string& fingerprint_of(Picture& picture) const {
    if (picture.fingerprint.empty()) {
      Fingerprint fingerprint = settings_;
      fingerprint.add_file(file_of(picture));
      for (const Json* entry : picture.entries) {
        fingerprint.add(field(*entry, "width").dump() + "x" + field(*entry, "height").dump());
      }
      for (const Json* annotation : picture.annotations) {
        fingerprint.add(field(*annotation, "bbox").dump());
      }
      picture.fingerprint = fingerprint.text();
    }
    return picture.fingerprint;
  }

  /// By the image's id, so that adding or removing other images changes nothing. Failures have a
  /// place of their own, so that a run with the wrong --images loses no masks.
  [[nodiscard]] std::filesystem::path store_of(const Picture& picture, bool whole) const {
    return batch_.folder().record_file(
        hash_of(command_.list.filename().string() + picture.id().dump()) +
        (whole ? ".masks" : ".failed"));
  }

  /// None unless they were made from the same inputs.
  std::optional<Json> stored_masks(Picture& picture) const {
    for (const bool whole : {true, false}) {
      Json stored = load_json_or_null(store_of(picture, whole));
      if (fits(stored, picture) && stored["fingerprint"] == fingerprint_of(picture)) {
        return std::optional<Json>(std::in_place, std::move(stored["masks"]));
      }
      if (whole && !command_.overwrite) {
        if (std::optional<Json> masks = masks_of_0_1(picture)) {
          return masks;
        }
      }
    }
    return std::nullopt;
  }

  static bool fits(const Json& stored, const Picture& picture) {
    const Json& masks = field(stored, "masks");
    return masks.is_array() && masks.size() == picture.annotations.size() &&
           std::all_of(masks.begin(), masks.end(),
                       [](const Json& mask) { return mask.is_null() || mask.is_object(); });
  }

  /// With the fields that 0.1 set, so that its file comes out the same.
  [[nodiscard]] std::optional<Json> masks_of_0_1(const Picture& picture) const {
    Json stored = load_json_or_null(
        batch_.folder().record_file(release_0_1::picture_record_name(command_.list, picture.id())));
    if (!fits(stored, picture) || !are_whole(stored["masks"]) || file_of(picture).empty() ||
        stored["fingerprint"] != fingerprints_of_0_1_.of_picture(
                                     file_of(picture), *picture.entries[0], picture.annotations)) {
      return std::nullopt;
    }
    for (std::size_t i = 0; i < picture.annotations.size(); ++i) {
      Json& mask = stored["masks"][i];
      if (field(mask, "area") <= 1) {  // 0.1 let an empty mask pass, and a box in shares.
        return std::nullopt;
      }
      mask.erase("bbox");
      if (picture.annotations[i]->contains("area")) {
        mask.erase("area");
      }
    }
    return std::optional<Json>(std::in_place, std::move(stored["masks"]));
  }

  Batch::Outcome bring_up_to_date(int index) {
    Picture& picture = at(pictures_, index);
    const OutputFolder::Lock lock(batch_.folder(), store_of(picture, true).filename().string());
    if (const std::optional<Json> older = stored_masks(picture); older && are_whole(*older)) {
      return Batch::Outcome::up_to_date;
    }
    const std::string& fingerprint = fingerprint_of(picture);
    const Json masks = masks_for(index);
    const bool whole = are_whole(masks);
    const Uninterrupted uninterrupted;
    batch_.folder().remove_drafts(store_of(picture, whole));
    save_json(store_of(picture, whole), {{"fingerprint", fingerprint}, {"masks", masks}});
    if (whole) {
      std::filesystem::remove(store_of(picture, false));
    }
    return whole ? Batch::Outcome::made : Batch::Outcome::failed;
  }

  Json masks_for(int index) {
    const Picture& picture = at(pictures_, index);
    const std::string name = "image " + to_text(picture.id());
    Json masks(picture.annotations.size(), nullptr);
    batch_.attempt(index, name, [&] {
      require(!picture.entries.empty(), "annotations name it, but it is not among the images");
      require(picture.entries.size() == 1, "several images have this id");
      require(!file_of(picture).empty(), "it has no file_name");
      batch_.with_image(file_of(picture), [&](const Image& image, const Executor& executor) {
        check_stated_size(*picture.entries[0], image.size());
        AnySegmenter segmenter = make_segmenter(command_.settings.method, image, executor);
        for (std::size_t i = 0; i < masks.size(); ++i) {
          const Json& annotation = *picture.annotations[i];
          batch_.attempt(index, name + ", annotation " + to_text(field(annotation, "id")), [&] {
            Seeds seeds(image.size());
            seeds.set_tight_box(box_of(annotation));
            const Result result = segmenter.run(seeds);
            Json mask = coco_mask(result.labels);
            require(mask["area"] != 0, "no object was found in its box");
            mask.erase("bbox");
            mask["predicted_iou"] = in_thousandths(result.predicted_iou);
            masks[i] = std::move(mask);
          });
        }
      });
    });
    return masks;
  }

  void write_if_complete() {
    const OutputFolder& folder = batch_.folder();
    const std::string name = command_.list.filename().string();
    // One shard at a time, so that none writes masks that are older than the last one's.
    const OutputFolder::Lock lock(folder, "gathering/" + name);
    Fingerprint fingerprint = settings_;
    const Origin origin{folder.list(), folder.way_to(command_.images),
                        fingerprint.add_file(command_.list)};
    for (Picture& picture : pictures_) {
      std::optional<Json> masks = stored_masks(picture);
      if (!masks) {
        return batch_.note(count_of(pictures_), "the last shard to finish will write " +
                                                    (folder.path() / name).string());
      }
      fingerprint.add(masks->dump());
      for (std::size_t i = 0; i < masks->size(); ++i) {
        for (const auto& item : (*masks)[i].items()) {
          (*picture.annotations[i])[item.key()] = std::move(item.value());
        }
      }
    }
    const Task task{name, origin, {{name, fingerprint.text()}}, {}};
    batch_.carry_out(count_of(pictures_), name, task, [&](Claim& claim) {
      if (claim.needs_work()) {
        claim.write([&](std::size_t, const auto& file) { save_json(file, document_); });
      }
    });
  }

  const BatchCommand& command_;
  Json document_;
  std::vector<Picture> pictures_;
  int rectangles_ = 0;
  Batch batch_;
  Fingerprint settings_;
  release_0_1::Fingerprints fingerprints_of_0_1_;
};

}  // namespace

ExitStatus batch_coco(const BatchCommand& command) {
  require(!command.images.empty(), "a COCO file needs --images FOLDER");
  require(command.outputs.empty(), "further outputs are for job lists, not for a COCO file");
  if (!std::filesystem::is_directory(command.images)) {
    throw Error("there is no folder " + command.images.string());
  }
  ProtectedFiles inputs;
  inputs.add(command.list);
  inputs.check(command.out / command.list.filename());
  Json document = load_coco(command.list);
  if (document["annotations"].empty()) {
    throw Error("nothing to do: " + command.list.string() + " has no annotations");
  }
  return CocoFile(command, std::move(document)).run();
}

}  // namespace strokecut::app
