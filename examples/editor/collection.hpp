#pragma once

// The pictures that the editor has open, and where their objects are kept.

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "common/data_set.hpp"
#include "editor/review.hpp"
#include "editor/saved_work.hpp"

namespace strokecut::editor {

/// What the user asks to open.
struct Source {
  std::filesystem::path path;         ///< A photo, a folder of them, a COCO file or a data.yaml.
  std::filesystem::path output = {};  ///< For a photo, its mask's file; or a folder for masks.
  std::filesystem::path images = {};  ///< The folder of a COCO file's pictures.
};

/// What is known of all pictures without loading them.
struct Overview {
  std::vector<std::string> classes;
  Review review;
  int first_picture = 0;
};

/// A loaded picture.
struct Page {
  Image image;
  SavedWork work;
  /// Stores all its objects as they are now.
  std::function<void(const std::vector<app::SavedObject>&)> save;
  int first_new_id = 1;
};

enum class SetFormat { coco, yolo };

/// Its virtual functions use the disk, so one thread calls them, which is not the window's.
class Collection {
 public:
  enum class Kind { photo, folder, data_set };

  static std::shared_ptr<Collection> open(const Source& source);

  Collection(const Collection&) = delete;
  Collection& operator=(const Collection&) = delete;
  virtual ~Collection() = default;

  [[nodiscard]] virtual Overview overview() const = 0;
  /// Throws if the picture cannot be read. The page must not outlive the collection.
  virtual Page load(int picture) = 0;
  /// In every picture.
  virtual void rename_class(const std::string& from, const std::string& to) = 0;
  /// Leaves all that was saved where other programs find it.
  virtual void write_back() = 0;
  /// Returns a line for each thing that was left out.
  std::vector<std::string> export_set(SetFormat format, const std::filesystem::path& path);

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] int size() const { return count_of(pictures_); }
  /// In a data set they only name the exports.
  [[nodiscard]] const Files& files(int picture) const { return at(pictures_, picture); }
  void move_mask(int picture, const std::filesystem::path& output);
  [[nodiscard]] std::filesystem::path usual_export_path(SetFormat format) const;

 protected:
  /// `home` is the folder for what is made of all pictures.
  Collection(Kind kind, std::vector<Files> pictures, std::filesystem::path home)
      : kind_(kind), pictures_(std::move(pictures)), home_(std::move(home)) {}

  /// All saved objects, for an export.
  virtual std::shared_ptr<const app::DataSet> as_data_set(std::vector<std::string>& left_out) = 0;

 private:
  Kind kind_;
  std::vector<Files> pictures_;
  std::filesystem::path home_;
};

/// A photo or a folder of them, each with its objects in files beside it.
std::shared_ptr<Collection> open_photos(const Source& source);
/// A COCO file or a YOLO set, to which changes are written back.
std::shared_ptr<Collection> open_data_set(const Source& source);

}  // namespace strokecut::editor
