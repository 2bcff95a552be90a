#pragma once

// What the columns of a job list, or of a list of objects, mean.

#include <array>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "common/coordinates.hpp"
#include "common/csv.hpp"
#include "common/jobs.hpp"

namespace strokecut::app {

class JobColumns {
 public:
  using Cells = std::vector<std::string>;

  /// Any row may be tried as the header.
  explicit JobColumns(Cells header);

  /// How surely the row is the header and no title: 0 is not at all, and `surely_header` the most.
  [[nodiscard]] int likeness_to_header() const;
  static constexpr int surely_header = 3;

  /// Throws if two columns claim to be the same thing.
  void check() const;

  /// Whatever is wrong with the row becomes the job's `fault`. Paths are relative to `folder`.
  [[nodiscard]] Job job_from(const Cells& cells, int row,
                             const std::filesystem::path& folder) const;

  [[nodiscard]] bool has_box() const;
  [[nodiscard]] bool has_point() const { return point_[0] >= 0 && point_[1] >= 0; }
  /// Whether the columns of the point are also those of a box.
  [[nodiscard]] bool has_corner_of_box() const;

  /// Throws if the row has more cells than the header.
  void check_length(const Cells& cells) const;
  /// The cell of the column that the docs call `role`; empty if there is none.
  [[nodiscard]] std::string text_of(std::string_view role, const Cells& cells) const;
  [[nodiscard]] std::string class_from(const Cells& cells) const;
  /// These throw if the row has none. A point is given as its pixel.
  [[nodiscard]] Rect box_from(const Cells& cells) const;
  [[nodiscard]] Rect point_from(const Cells& cells) const;

 private:
  struct Column {
    std::string title;      ///< As the list spells it.
    std::string name;       ///< Only its letters and digits, in lower case.
    std::string_view role;  ///< The name that the docs give it; empty if it is not read.
  };

  /// A box in four columns.
  struct SplitBox {
    std::array<int, 4> columns;
    BoxForm form;
  };

  /// A box, and the columns that it is from.
  using TitledBox = std::pair<Rect, std::string>;

  void find_split_boxes();
  [[nodiscard]] int find(std::string_view role) const;
  /// The first column with the first of these names that any has, or -1.
  [[nodiscard]] int find_named(std::string_view names) const;
  /// With a decimal point; empty if the cell is.
  [[nodiscard]] std::string number_from(const Cells& cells, int column) const;
  [[nodiscard]] std::optional<TitledBox> read_split_box(const Cells& cells,
                                                        const SplitBox& split) const;
  void read_coordinates(const Cells& cells, PromptText& prompt) const;
  void refuse_skipped_prompts(const Cells& cells) const;

  std::vector<Column> columns_;
  std::vector<SplitBox> split_boxes_;
  std::array<int, 2> point_ = {};
  int class_ = -1;
};

/// A header, and the reader just after it.
struct Header {
  JobColumns columns;
  CsvReader reader;
};

/// Tries each delimiter on the first rows, since titles may come before the header.
std::optional<Header> find_header(std::string_view text,
                                  const std::function<int(const JobColumns&)>& likeness_of);

}  // namespace strokecut::app
