#include "editor/review.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace strokecut::editor {

Review::Review(std::vector<Entry> entries) : entries_(std::move(entries)) {
  // Equals stay together by picture, so that each picture is loaded once for them.
  std::stable_sort(entries_.begin(), entries_.end(), [](const Entry& a, const Entry& b) {
    return std::pair(a.certainty, a.picture) < std::pair(b.certainty, b.picture);
  });
  count();
}

void Review::note(int picture, const Instances& objects) {
  std::map<int, bool> unlisted;
  for (const auto& object : objects) {
    unlisted.emplace(object->id, object->checked);
  }
  for (Entry& entry : entries_) {
    if (entry.picture == picture) {
      const auto found = unlisted.extract(entry.id);
      entry.gone = found.empty();
      entry.checked = !found.empty() && found.mapped();
    }
  }
  for (const auto& [id, checked] : unlisted) {
    entries_.push_back({picture, id, checked});
  }
  count();
}

void Review::count() {
  size_ = checked_ = 0;
  for (const Entry& entry : entries_) {
    size_ += entry.gone ? 0 : 1;
    checked_ += entry.checked ? 1 : 0;
  }
}

std::optional<int> Review::neighbour(int direction) const {
  const int steps = direction > 0 ? count_of(entries_) : place_;
  for (int step = 1; step <= steps; ++step) {
    const int place = (place_ + direction * step) % count_of(entries_);
    if (!entry(place).gone && (direction < 0 || !entry(place).checked)) {
      return place;
    }
  }
  return std::nullopt;
}

bool Review::is_at(int picture, int id) const {
  return has_begun() && entry(place_).picture == picture && entry(place_).id == id;
}

}  // namespace strokecut::editor
