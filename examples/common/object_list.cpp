#include "common/object_list.hpp"

#include "common/job_columns.hpp"
#include "common/text.hpp"
#include "strokecut/io/input.hpp"
#include "strokecut/objects.hpp"

namespace strokecut::app {
namespace {

template <class Action>
void in_row(int row, const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    throw Error("row " + std::to_string(row) + ": " + error.what());
  }
}

std::vector<ListedObject> parse_objects(std::string_view text, ListOf kind) {
  const bool has_points = kind == ListOf::points;
  auto header = find_header(text, [&](const JobColumns& columns) {
    return (has_points ? columns.has_point() : columns.has_box()) ? JobColumns::surely_header : 0;
  });
  require(header.has_value(), has_points ? "it has no header row with the columns x and y"
                                         : "it has no header row with the columns x, y, w and h");
  const JobColumns& columns = header->columns;
  columns.check();
  require(!has_points || !columns.has_corner_of_box(),
          "its x and y are the corner of a box: give it as --boxes");
  std::vector<ListedObject> objects;
  std::string first_image;
  for (JobColumns::Cells cells; header->reader.next(cells);) {
    if (count_of(objects) == max_object_ids) {
      throw Error("it is past the limit of " + std::to_string(max_object_ids) + " objects");
    }
    in_row(header->reader.row(), [&] {
      columns.check_length(cells);
      const std::string image = columns.text_of("image", cells);
      if (objects.empty()) {
        first_image = image;
      } else if (image != first_image) {
        throw Error("it is of " + in_quotes(image) + ", not of " + in_quotes(first_image) +
                    ": give a list of several images to batch");
      }
      objects.push_back({header->reader.row(),
                         has_points ? columns.point_from(cells) : columns.box_from(cells),
                         columns.class_from(cells)});
    });
  }
  require(!objects.empty(), "it has no rows below the header");
  return objects;
}

}  // namespace

ObjectList ObjectList::load(const std::filesystem::path& file, ListOf kind) {
  constexpr std::size_t most_megabytes = 100;
  const std::string text = load_text(file, most_megabytes);
  return {file, kind, reading(file, [&] { return parse_objects(text, kind); })};
}

std::vector<Seeds> ObjectList::prompts(Size image, const PromptOptions& options) const {
  return reading(file, [&] {
    std::vector<Seeds> all(objects.size(), Seeds(image));
    for (std::size_t i = 0; i < all.size(); ++i) {
      const Rect place = objects[i].place;
      in_row(objects[i].row, [&] {
        if (kind == ListOf::boxes) {
          options.tight ? all[i].set_tight_box(place) : all[i].set_region(place);
        } else if (!Rect::of(image).contains(place.corner())) {
          throw Error("the point " + to_string(place.corner()) + " is outside the " +
                      to_string(image) + " image");
        } else {
          all[i].add_stroke(foreground, {place.corner()}, options.radius.value_or(0));
        }
      });
    }
    return all;
  });
}

}  // namespace strokecut::app
