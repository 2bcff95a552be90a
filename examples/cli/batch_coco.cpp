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
#include "cli/fingerprint.hpp"
#include "cli/interrupt.hpp"
#include "cli/records_of_0_1.hpp"
#include "cli/set_masks.hpp"
#include "common/coco.hpp"
#include "common/coco_set.hpp"
#include "common/notes.hpp"
#include "common/paths.hpp"
#include "strokecut/io/load_image.hpp"

namespace strokecut::app {
namespace {

namespace fs = std::filesystem;
using Outcome = Batch::Outcome;

/// `masks` has the new fields for each annotation that needs them, or null where it failed.
bool are_whole(const Json& masks) { return std::count(masks.begin(), masks.end(), nullptr) == 0; }

bool fits(const Json& stored, const std::vector<int>& objects) {
  const Json& masks = field(stored, "masks");
  return masks.is_array() && masks.size() == objects.size() &&
         std::all_of(masks.begin(), masks.end(),
                     [](const Json& mask) { return mask.is_null() || mask.is_object(); });
}

class CocoBatch {
 public:
  CocoBatch(const BatchCommand& command, CocoSet& set)
      : command_(command),
        set_(set),
        batch_(command),
        settings_(command.settings),
        fingerprints_of_0_1_(command.settings),
        wants_overlays_(command.outputs.contains("overlay")) {
    settings_.add(command.settings.outputs.form == MaskForm::polygons ? "polygons" : "rle");
    DistinctNames distinct;
    for (int i = 0; i < count_of(set.pictures()); ++i) {
      const DataSet::Picture& picture = at(set.pictures(), i);
      Piece piece{i, objects_to_mask(set, i), {}};
      piece.overlay = ("overlay" / distinct(picture.name).replace_extension(".png")).string();
      if (wants_overlays_) {
        batch_.folder().inputs.add(picture.file);
      }
      if (!piece.objects.empty()) {
        pieces_.push_back(std::move(piece));
      } else if (!picture.objects.empty() && (wants_overlays_ || had_overlay(piece))) {
        only_drawn_.push_back(std::move(piece));
      }
    }
  }

  ExitStatus run() {
    const int last = count_of(pieces_) + count_of(only_drawn_);
    const std::vector<int> share = batch_.take_share(last);
    batch_.for_each(count_of(share), [&](int i) { batch_.tally(bring_up_to_date(at(share, i))); });
    if (pieces_.empty()) {
      batch_.note(last, "nothing to do: every annotation has a mask already, or is checked");
    }
    write_if_complete(last);
    return batch_.finish("images");
  }

 private:
  struct Piece {
    int picture;
    std::vector<int> objects;                  ///< Those that need a mask.
    std::string overlay;                       ///< Within the output folder.
    std::optional<std::string> contents = {};  ///< The image's hash, once this run has taken it.
  };

  [[nodiscard]] const DataSet::Picture& picture_of(const Piece& piece) const {
    return at(set_.pictures(), piece.picture);
  }

  [[nodiscard]] std::string name_of(const Piece& piece) const {
    return "image " + to_text(set_.image_id(piece.picture));
  }

  /// By the image's id, so that adding or removing other images changes nothing. Failures have a
  /// place of their own, so that a run with the wrong --images loses no masks.
  [[nodiscard]] fs::path store_of(const Piece& piece, bool whole) const {
    return batch_.folder().record_file(
        hash_of(command_.list.filename().string() + set_.image_id(piece.picture).dump()) +
        (whole ? ".masks" : ".failed"));
  }

  [[nodiscard]] static std::string overlay_record(const Piece& piece) {
    return hash_of(piece.overlay) + ".overlay";
  }

  [[nodiscard]] bool had_overlay(const Piece& piece) const {
    return is_present(batch_.folder().record_file(overlay_record(piece)));
  }

  [[nodiscard]] Fingerprint fingerprint_of(const Piece& piece, const std::string& contents) const {
    const DataSet::Picture& picture = picture_of(piece);
    Fingerprint fingerprint = settings_;
    fingerprint.add(contents).add(picture.fault).add(to_string(picture.stated_size));
    for (const int object : picture.objects) {
      const bool is_wanted = std::binary_search(piece.objects.begin(), piece.objects.end(), object);
      fingerprint.add(field(set_.annotation(object), "bbox").dump() + (is_wanted ? "?" : ""));
    }
    return fingerprint;
  }

  /// None unless they were made from the same inputs. Another shard's image is taken to be as that
  /// shard last saw it, since it writes the file anew if it finds a change.
  [[nodiscard]] std::optional<Json> stored_masks(const Piece& piece, bool whole) const {
    Json stored = load_json_or_null(store_of(piece, whole));
    if (fits(stored, piece.objects) && field(stored, "xxh128").is_string() &&
        stored["fingerprint"] ==
            fingerprint_of(piece, piece.contents.value_or(stored["xxh128"].get<std::string>()))
                .text()) {
      return std::optional<Json>(std::in_place, std::move(stored["masks"]));
    }
    return whole && !command_.overwrite ? masks_of_0_1(piece) : std::nullopt;
  }

  /// With the fields that 0.1 set, so that its file comes out the same.
  [[nodiscard]] std::optional<Json> masks_of_0_1(const Piece& piece) const {
    Json stored = load_json_or_null(batch_.folder().record_file(
        release_0_1::picture_record_name(command_.list, set_.image_id(piece.picture))));
    if (!fits(stored, piece.objects) || !are_whole(stored["masks"]) ||
        stored["fingerprint"] !=
            fingerprints_of_0_1_.of_picture(set_, piece.picture, piece.objects)) {
      return std::nullopt;
    }
    for (std::size_t i = 0; i < piece.objects.size(); ++i) {
      Json& mask = stored["masks"][i];
      if (field(mask, "area") <= 1) {  // 0.1 let an empty mask pass, and a box in shares.
        return std::nullopt;
      }
      mask.erase("bbox");
      if (set_.annotation(piece.objects[i]).contains("area")) {
        mask.erase("area");
      }
    }
    return std::optional<Json>(std::in_place, std::move(stored["masks"]));
  }

  void store(const Piece& piece, const Json& masks) const {
    const bool whole = are_whole(masks);
    const Uninterrupted uninterrupted;
    batch_.folder().remove_drafts(store_of(piece, whole));
    save_json(store_of(piece, whole),
              {{"xxh128", *piece.contents},
               {"fingerprint", fingerprint_of(piece, *piece.contents).text()},
               {"masks", masks}});
  }

  Outcome bring_up_to_date(int index) {
    Piece& piece =
        index < count_of(pieces_) ? at(pieces_, index) : at(only_drawn_, index - count_of(pieces_));
    const DataSet::Picture& picture = picture_of(piece);
    const OutputFolder::Lock lock(batch_.folder(), store_of(piece, true).filename().string());
    piece.contents = hash_of_file(picture.file);
    std::optional<Json> masks = piece.objects.empty()
                                    ? std::optional<Json>(std::in_place, Json::array())
                                    : stored_masks(piece, true);
    Outcome outcome = Outcome::up_to_date;
    std::optional<Outcome> drawn;
    if (!masks) {
      masks.emplace(piece.objects.size(), nullptr);
      batch_.attempt(index, name_of(piece), [&] {
        with_image(piece, [&](const Image& image, const Executor& executor) {
          *masks = masks_for(index, piece, image, executor);
          drawn = draw(index, piece, *masks, [&](const auto& work) { work(image, executor); });
        });
      });
      store(piece, *masks);
      outcome = are_whole(*masks) ? Outcome::made : Outcome::failed;
    }
    if (are_whole(*masks) && is_present(store_of(piece, false))) {
      fs::remove(store_of(piece, false));
    }
    if (!drawn && (outcome != Outcome::failed || had_overlay(piece))) {
      drawn = draw(index, piece, *masks, [&](const auto& work) { with_image(piece, work); });
    }
    for (std::size_t i = 0; i < piece.objects.size(); ++i) {
      batch_.rate(predicted_iou_in((*masks)[i]),
                  [&] { return picture.name + ", " + set_.describe(piece.objects[i]); });
    }
    return std::max(outcome, drawn.value_or(outcome));
  }

  void with_image(const Piece& piece, const Batch::ImageWork& work) {
    const DataSet::Picture& picture = picture_of(piece);
    require(picture.fault.empty(), picture.fault.c_str());
    batch_.with_image(picture.file, count_of(piece.objects), work);
  }

  Json masks_for(int index, const Piece& piece, const Image& image, const Executor& executor) {
    Json masks = Json::array();
    for (const auto& [object, found] :
         find_masks(set_, piece.picture, image, command_.settings.method, executor)) {
      Json& fields = masks.emplace_back();
      if (found.fault.empty()) {
        const bool is_crowd = at(set_.objects(), object).is_crowd;
        fields = coco_mask(found.mask, image.size(),
                           is_crowd ? MaskForm::run_lengths : command_.settings.outputs.form);
        fields[note::predicted_iou] = in_thousandths(found.predicted_iou);
      } else {
        batch_.note(index, name_of(piece) + ", " + set_.describe(object) + ": " + found.fault,
                    bad_input);
      }
    }
    return masks;
  }

  /// Brings the overlay up to date. `lend` calls its argument with the image.
  Outcome draw(int index, const Piece& piece, const Json& masks,
               const std::function<void(const Batch::ImageWork&)>& lend) {
    if (!wants_overlays_ && !had_overlay(piece)) {
      return Outcome::up_to_date;
    }
    const DataSet::Picture& picture = picture_of(piece);
    const OutputFolder& folder = batch_.folder();
    Fingerprint fingerprint = fingerprint_of(piece, *piece.contents).add(masks.dump());
    for (const int object : picture.objects) {
      fingerprint.add(field(set_.annotation(object), "segmentation").dump());
    }
    const Task task{overlay_record(piece),
                    {folder.list(), folder.way_to(picture.file), *piece.contents},
                    {{piece.overlay, fingerprint.text(), wants_overlays_}},
                    {}};
    return batch_.carry_out(index, name_of(piece), task, [&](Claim& claim) {
      if (!claim.needs_work()) {
        return;
      }
      lend([&](const Image& image, const Executor& executor) {
        picture.check(image.size());
        std::map<int, FoundMask> found;
        for (std::size_t i = 0; i < masks.size(); ++i) {
          found[piece.objects[i]].mask =
              masks[i].is_null() ? Spans() : mask_of(masks[i], image.size());
        }
        claim.write([&](std::size_t, const fs::path& file) {
          save_set_overlay(file, set_, piece.picture, found, image, executor);
        });
      });
    });
  }

  /// Returns how many of them replace a rectangle.
  int enter_masks(int last, const Piece& piece, const Json& masks) {
    int rectangles = 0;
    bool has_polygons = false;
    for (std::size_t i = 0; i < masks.size(); ++i) {
      if (const int object = piece.objects[i]; !masks[i].is_null()) {
        rectangles += segmentation_of(set_.annotation(object)) == Segmentation::the_box ? 1 : 0;
        has_polygons = has_polygons || field(masks[i], "segmentation").is_array();
        set_.amend(object, masks[i]);
      }
    }
    if (has_polygons && picture_of(piece).stated_size.area() == 0) {
      batch_.attempt(last, name_of(piece), [&] {
        set_.state_size(piece.picture, load_image_size(picture_of(piece).file));
      });
    }
    return rectangles;
  }

  void write_if_complete(int last) {
    const OutputFolder& folder = batch_.folder();
    const std::string name = command_.list.filename().string();
    // One shard at a time, so that none writes masks that are older than the last one's.
    const OutputFolder::Lock lock(folder, "gathering/" + name);
    Fingerprint fingerprint = settings_;
    fingerprint.add_file(command_.list, set_.contents());
    fingerprint.add(hash_of_file(set_.journal().path()));
    int rectangles = 0;
    for (const Piece& piece : pieces_) {
      std::optional<Json> masks = stored_masks(piece, false);
      if (!masks && !(masks = stored_masks(piece, true))) {
        return batch_.note(
            last, "the last shard to finish will write " + (folder.path() / name).string());
      }
      fingerprint.add(masks->dump());
      rectangles += enter_masks(last, piece, *masks);
    }
    if (rectangles > 0) {
      batch_.note(last, "annotations whose mask was only their box: " + std::to_string(rectangles));
    }
    Task task{name,
              {folder.list(), folder.way_to(command_.images), set_.contents()},
              {{name, fingerprint.text()}},
              {}};
    task.outputs[0].journal = Journal(folder.path() / name).path();
    batch_.carry_out(last, name, task, [&](Claim& claim) {
      if (claim.needs_work()) {
        claim.write([&](std::size_t, const fs::path& file) { set_.write(file); });
      }
    });
  }

  const BatchCommand& command_;
  CocoSet& set_;
  Batch batch_;
  Fingerprint settings_;
  release_0_1::Fingerprints fingerprints_of_0_1_;
  bool wants_overlays_;
  std::vector<Piece> pieces_;
  std::vector<Piece> only_drawn_;  ///< Pictures whose masks are all there.
};

}  // namespace

ExitStatus batch_coco(const BatchCommand& command) {
  require(!command.images.empty(), "a COCO file needs --images FOLDER");
  check_set_outputs(command);
  if (!fs::is_directory(command.images)) {
    throw Error("there is no folder " + command.images.string());
  }
  ProtectedFiles inputs;
  inputs.add(command.list);
  inputs.check(command.out / command.list.filename());
  CocoSet set(command.list, command.images);
  if (set.objects().empty()) {
    throw Error("nothing to do: " + command.list.string() + " has no annotations");
  }
  return CocoBatch(command, set).run();
}

}  // namespace strokecut::app
