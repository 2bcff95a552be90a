#pragma once

// Pictures, classes and objects, whichever format stores them. docs/data-sets.md describes the
// files. Whatever they hold besides is written back as it was read.

#include <filesystem>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "common/json.hpp"
#include "strokecut/core/spans.hpp"
#include "strokecut/prompt/neighbours.hpp"

namespace strokecut::app {

enum class MaskForm {
  polygons,
  run_lengths,  ///< Exact, but only COCO has them.
};

/// Pictures, classes and objects are known by their indices. An object's stays the same while the
/// set is open, even if others are removed. Several threads may call the const functions at once.
///
/// Boxes and masks are in pixels of the upright picture. YOLO stores shares, and COCO need not
/// state a size, so the functions for them take the `size` that the picture really has.
class DataSet {
 public:
  struct Picture {
    std::filesystem::path file;     ///< Empty if the set names none.
    std::string name;               ///< From the set's folder of images, such as `train/cat.jpg`.
    std::string split = {};         ///< Such as `val`, or `train+val` for both; empty in COCO.
    Size stated_size = {};          ///< A side is 0 if the set does not state it.
    std::vector<int> objects = {};  ///< In the file's order, without the removed ones.
    std::string fault = {};         ///< Why its objects cannot be used, if they cannot.

    /// Throws the fault, or if the set states another size: its boxes would be in the wrong place.
    void check(Size size) const;
  };

  /// What is known of an object without reading its shape.
  struct Entry {
    int picture = 0;
    int category = -1;      ///< Among classes(); -1 if it has none of them.
    bool has_mask = false;  ///< Not if the mask is blank, or only the box again.
    bool checked = false;   ///< A person has accepted it, so `batch` leaves it alone.
    bool removed = false;
    std::optional<float> predicted_iou = {};
    bool is_crowd = false;  ///< COCO's region of many objects.
  };

  /// Whether the name ends in .yaml or .yml.
  static bool is_yolo(const std::filesystem::path& file);

  /// Opens a YOLO set, or else a COCO file, whose pictures are in `images`, by default its own
  /// folder. A bad object is no error until it is read.
  static std::unique_ptr<DataSet> open(const std::filesystem::path& file,
                                       const std::filesystem::path& images = {});

  /// Opens the COCO file, or begins one if it is not there, and adds those of `photos` that it
  /// lacks, named from the folder `images`. Nothing is written until something else is changed.
  static std::unique_ptr<DataSet> for_photos(const std::filesystem::path& file,
                                             const std::filesystem::path& images,
                                             const std::vector<std::filesystem::path>& photos);

  DataSet(const DataSet&) = delete;
  DataSet& operator=(const DataSet&) = delete;
  virtual ~DataSet() = default;

  [[nodiscard]] const std::filesystem::path& file() const { return file_; }
  [[nodiscard]] const std::vector<Picture>& pictures() const { return pictures_; }
  [[nodiscard]] const std::vector<std::string>& classes() const { return classes_; }
  [[nodiscard]] const std::vector<Entry>& objects() const { return objects_; }

  /// Where the file has it, for messages: `annotation 17`, or `line 3`.
  [[nodiscard]] virtual std::string describe(int object) const = 0;
  /// Rounded outwards, and not clipped. Throws the cause if it has no proper box.
  [[nodiscard]] virtual Rect box(int object, Size size) const = 0;
  /// The pixels within the picture, as `foreground`; none unless it `has_mask`. Throws the cause if
  /// the mask cannot be read.
  [[nodiscard]] virtual Spans mask(int object, Size size) const = 0;
  /// Where a picture's objects are, for the prompts of its boxes. Bad boxes are left out.
  [[nodiscard]] Neighbours neighbours(int picture, Size size) const;
  /// What set_prompt() was given, or null.
  [[nodiscard]] virtual Json prompt(int object) const = 0;

  /// Adds an object whose box is that of its mask, which must have a pixel. Returns its index.
  int add_object(int picture, int category, Size size, const Spans& mask,
                 std::optional<float> predicted_iou = {});
  /// Also fits the box to the mask, which must have a pixel. The object's polygons are drawn anew,
  /// so call this only if the mask has changed. Run lengths stay run lengths.
  void set_mask(int object, Size size, const Spans& mask, std::optional<float> predicted_iou = {});
  void set_category(int object, int category);
  void set_checked(int object, bool checked);
  /// Keeps the marks that the mask was made from beside it. Null takes them away.
  void set_prompt(int object, const Json& prompt);
  void remove_object(int object);
  /// Puts a removed object back in its place, with all that it had.
  void restore_object(int object);

  /// An object as it is now, with all that the file says of it.
  struct Snapshot {  // NOLINT(bugprone-exception-escape): an empty Json throws nothing
    Entry entry;
    Json stored;
  };
  [[nodiscard]] Snapshot snapshot(int object) const {
    return {at(objects_, object), stored(object)};
  }
  void put_back(int object, const Snapshot& earlier);

  /// The class with that name. Of several, as in Roboflow's files, it is one that has objects.
  [[nodiscard]] std::optional<int> find_class(const std::string& name) const;
  /// The index of the class with that name, which is added if it is new.
  int add_class(const std::string& name);
  /// Throws if another class has that name.
  void rename_class(int category, const std::string& name);

  /// Puts the changes so far on the disk, at a cost that does not grow with the set: those to a
  /// large COCO file go to a journal beside it, which open() reads. Throws, and writes nothing over
  /// it, if a file has changed since it was read; the changes can then still be exported.
  virtual void save() = 0;
  /// As save(), and leaves no journal, so that other programs see the changes. Call it on closing.
  virtual void write_back() = 0;

  /// Writes a COCO file elsewhere, and replaces what is there. Its `file_name`s lead from the
  /// folder of images, or of data.yaml. Returns a line for each object or picture that had to be
  /// left out.
  [[nodiscard]] virtual std::vector<std::string> export_coco(
      const std::filesystem::path& file) const;
  /// The same for data.yaml, images/ and labels/ in `folder`. The pictures are copied. Those
  /// without a split are in `train`, which also serves as `val` if there is none. Throws if the
  /// folder holds labels already, which a trainer would take for a part of this set.
  [[nodiscard]] std::vector<std::string> export_yolo(const std::filesystem::path& folder) const;

 protected:
  explicit DataSet(std::filesystem::path file) : file_(std::move(file)) {}

  /// Enters an object in the lists, and returns its index.
  int enter(const Entry& entry);
  /// Throws if an export would replace the set itself.
  void check_is_another(const std::filesystem::path& file) const;

  /// Adds an object that has no shape yet, and returns its index.
  virtual int add_blank_object(int picture) = 0;
  [[nodiscard]] virtual Json stored(int object) const = 0;
  virtual void store(int object, const Json& stored) = 0;
  virtual void store_mask(int object, Size size, const Spans& mask) = 0;
  virtual void store_category(int object, int category) = 0;
  /// Sets one of the fields that common/notes.hpp names. Null takes it away.
  virtual void store_note(int object, const char* name, const Json& value) = 0;
  /// Called before `classes_` changes. The index after the last adds a class.
  virtual void store_class(int category, const std::string& name) = 0;

  std::filesystem::path file_;
  std::vector<Picture> pictures_;
  std::vector<std::string> classes_;
  std::vector<Entry> objects_;
  std::set<int> changed_;  ///< The objects that were changed or removed since the last save.

 private:
  Entry& to_change(int object);
  void check_category(int category) const;
};

}  // namespace strokecut::app
