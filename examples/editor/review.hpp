#pragma once

#include <optional>
#include <vector>

#include "editor/instance.hpp"

namespace strokecut::editor {

/// The order in which the objects of many pictures are looked at: the least certain first. It is
/// fixed when they are opened, and objects that are found or added later go to its end.
class Review {
 public:
  struct Entry {
    int picture = 0;
    int id = 0;
    bool checked = false;
    float certainty = 1;
    bool gone = false;  ///< Deleted, or unreadable.
  };

  Review() = default;
  explicit Review(std::vector<Entry> entries);

  /// Brings a picture's entries up to date.
  void note(int picture, const Instances& objects);

  /// The next unchecked object (1), from the beginning again if need be; or the previous one (-1),
  /// checked or not.
  [[nodiscard]] std::optional<int> neighbour(int direction) const;
  void move_to(int place) { place_ = place; }

  [[nodiscard]] const Entry& entry(int place) const { return at(entries_, place); }
  [[nodiscard]] bool is_at(int picture, int id) const;
  [[nodiscard]] bool has_begun() const { return place_ >= 0; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] int checked() const { return checked_; }

 private:
  void count();

  std::vector<Entry> entries_;
  int place_ = -1;
  int size_ = 0;
  int checked_ = 0;
};

}  // namespace strokecut::editor
