#pragma once

// What the columns of a job list mean.

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "common/coordinates.hpp"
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
  [[nodiscard]] Job job_from(Cells cells, int row, const std::filesystem::path& folder) const;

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
  [[nodiscard]] std::optional<TitledBox> read_split_box(const Cells& cells,
                                                        const SplitBox& split) const;
  void read_coordinates(const Cells& cells, PromptText& prompt) const;
  void refuse_skipped_prompts(const Cells& cells) const;

  std::vector<Column> columns_;
  std::vector<SplitBox> split_boxes_;
};

}  // namespace strokecut::app
