#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "common/data_set.hpp"
#include "common/journal.hpp"
#include "common/text.hpp"

namespace strokecut::app {

inline constexpr int max_coco_megabytes = 1000;

/// A COCO file. Each image and annotation is kept as a line of text, so that it takes little more
/// memory than the file has bytes.
class CocoSet final : public DataSet {
 public:
  /// Reads the file, with its journal. Throws unless it has lists of images and annotations.
  CocoSet(const std::filesystem::path& file, std::filesystem::path images);

  /// A set without pictures. save() needs a `file`.
  explicit CocoSet(MaskForm form, const std::filesystem::path& file = {},
                   std::filesystem::path images = {});

  int add_picture(const std::string& name, Size size);
  /// Adds an annotation with these fields and an id of its own.
  int add_annotation(int picture, int category, Json fields);
  /// Readers of polygons need the picture's size.
  void state_size(int picture, Size size);
  /// Sets some fields of an annotation.
  void amend(int object, const Json& fields);

  /// The picture's entry in `images`; null if it has none.
  [[nodiscard]] Json image(int picture) const;
  [[nodiscard]] const Json& image_id(int picture) const { return at(image_ids_, picture); }
  [[nodiscard]] Json annotation(int object) const;
  /// The hash of the file, as it was read or saved.
  [[nodiscard]] const std::string& contents() const { return contents_; }
  [[nodiscard]] const Journal& journal() const { return journal_; }

  /// Writes it all, as one line with the keys in alphabetical order.
  void write(const std::filesystem::path& file) const;
  /// Of what write() gives.
  [[nodiscard]] std::string hash() const;

  [[nodiscard]] std::string describe(int object) const override;
  [[nodiscard]] Rect box(int object, Size size) const override;
  [[nodiscard]] Spans mask(int object, Size size) const override;
  [[nodiscard]] Json prompt(int object) const override;
  void save() override;
  void write_back() override;
  [[nodiscard]] std::vector<std::string> export_coco(
      const std::filesystem::path& file) const override;

 private:
  /// A file's size and date, which are quicker to compare than its contents.
  using Stamp = std::pair<std::uintmax_t, std::filesystem::file_time_type>;

  int add_blank_object(int picture) override;
  [[nodiscard]] Json stored(int object) const override { return annotation(object); }
  void store(int object, const Json& annotation) override;
  void store_mask(int object, Size size, const Spans& mask) override;
  void store_category(int object, int category) override;
  void store_note(int object, const char* name, const Json& value) override;
  void store_class(int category, const std::string& name) override;

  void read();
  int enter_picture(const Json& image);
  void link(const std::vector<Json>& image_ids, const std::vector<Json>& category_ids);
  [[nodiscard]] Json editable(int object) const;
  [[nodiscard]] Stamp stamp() const;
  void for_each_block(const BlockVisitor& visit) const;

  std::filesystem::path folder_;  ///< Of the pictures.
  MaskForm form_ = MaskForm::polygons;
  Json rest_;                        ///< The file, with the two long lists empty.
  std::vector<std::string> images_;  ///< Empty for an id that only annotations have.
  std::vector<Json> image_ids_;
  std::vector<std::string> annotations_;
  std::int64_t last_image_id_ = 0;
  std::int64_t last_annotation_id_ = 0;
  std::int64_t last_category_id_ = 0;

  std::string contents_;
  Stamp stamp_;
  Journal journal_;
  std::vector<int> dropped_;  ///< The removed objects that the file no longer has a place for.
  bool classes_changed_ = false;
  bool images_changed_ = false;
};

}  // namespace strokecut::app
