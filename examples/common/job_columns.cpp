#include "common/job_columns.hpp"

#include <algorithm>
#include <utility>

#include "common/json.hpp"
#include "common/paths.hpp"
#include "common/text.hpp"

namespace strokecut::app {
namespace {

/// A role, and the other names that tools give to it, with spaces between them.
struct Role {
  std::string_view name;
  std::string_view aliases;
};

/// A list has at most one column for each of these. An alias counts only if the name is absent.
constexpr std::array<Role, 9> single_roles = {{
    {"id", ""},
    {"image",
     "images img file filename filepath path photo picture imagefile imagefilename imagename "
     "imagepath imgfile imgname imgpath"},
    {"truth", ""},
    {"trimap", "trimapfile trimappath"},
    {"labels", ""},
    {"scribbles", "scribble scribblefile scribblepath scribblesfile scribblespath"},
    {"seeds", "seedsfile seedspath"},
    {"hint", "hintfile hintpath"},
    {"frommask", ""},
}};

/// Under an alias, a cell is read only if it holds numbers: `background` may well say "white".
constexpr std::array<Role, 5> coordinate_roles = {{
    {"box", "bbox boundingbox rect rectangle xywh boxxywh bboxxywh"},
    {"xyxy", "boxxyxy bboxxyxy"},
    {"polygon", "poly lasso"},
    {"fg", "foreground click point positive"},
    {"bg", "background negative"},
}};

template <class Test>
bool any_word(std::string_view words, const Test& test) {
  for (std::size_t begin = 0, end = 0; end < words.size(); begin = end + 1) {
    end = smaller(words.find(' ', begin), words.size());
    if (test(words.substr(begin, end - begin))) {
      return true;
    }
  }
  return false;
}

bool is_among(std::string_view name, std::string_view words) {
  return any_word(words, [&](std::string_view word) { return word == name; });
}

bool holds_any(std::string_view name, std::string_view words) {
  return any_word(words, [&](std::string_view word) { return name.find(word) < name.size(); });
}

/// "X_min (px)" gives "xmin".
std::string plain_name(std::string_view title) {
  std::string name = lower_case(title);
  for (const std::string_view unit : {"(px)", "[px]", "_px", "(pixels)"}) {
    name.resize(name.size() - (name.ends_with(unit) ? unit.size() : 0));
  }
  std::erase_if(name, [](char letter) {
    return (letter < 'a' || letter > 'z') && (letter < '0' || letter > '9');
  });
  return name;
}

/// "bboxxmin" gives "xmin".
std::string_view without_box(std::string_view name) {
  for (const std::string_view prefix : {"box", "bbox", "boundingbox", "rect", "roi"}) {
    if (name.starts_with(prefix)) {
      return name.substr(prefix.size());
    }
  }
  return name;
}

std::string_view coordinate_role(std::string_view name) {
  const std::string_view unnumbered = name.substr(0, name.find_last_not_of("0123456789") + 1);
  for (const Role& role : coordinate_roles) {
    const std::string_view tried = role.name == "fg" || role.name == "bg" ? unnumbered : name;
    if (tried == role.name || is_among(tried, role.aliases)) {
      return role.name;
    }
  }
  return {};
}

/// Whether a cell of a column that is not read was probably meant as a prompt.
bool looks_like_prompt(std::string_view name, const std::string& cell) {
  const bool names_a_mark =
      holds_any(name, "box rect roi poly click point stroke scribble seed ground coord prompt") ||
      name.starts_with("fg") || name.starts_with("bg") || is_among(name, "pos neg xy");
  const int numbers = count_numbers(cell);
  const bool is_one_number = numbers == 1 || (numbers == 2 && holds_any(cell, ","));
  const bool names_an_axis =
      is_among(without_box(name),
               "x y x0 y0 x1 y1 x2 y2 xmin ymin xmax ymax minx miny maxx maxy left top right "
               "bottom cx cy xc yc xcenter ycenter centerx centery xcentre ycentre") ||
      (names_a_mark && (name.ends_with('x') || name.ends_with('y')) && !name.ends_with("index"));
  if (numbers > 0) {
    const bool is_fraction = is_one_number && holds_any(name, "score conf area");
    return (names_an_axis && is_one_number) ||
           (numbers % 2 == 0 && (numbers >= 4 || (names_a_mark && !is_fraction)));
  }
  const std::string extension = lower_case(std::filesystem::path(cell).extension().string());
  return holds_any(name, "trimap scribble seed stroke label mask hint prompt") &&
         !holds_any(name, "truth gt out") &&
         is_among(extension, ".png .jpg .jpeg .bmp .gif .tif .tiff .webp .pgm .json");
}

std::string cell_at(const JobColumns::Cells& cells, int column) {
  return column >= 0 && column < count_of(cells) ? at(cells, column) : std::string();
}

constexpr const char* not_utf8 = "it is not UTF-8 text: save the list as UTF-8";

bool is_utf8(const std::string& text) {
  try {
    return !Json(text).dump().empty();
  } catch (const Json::type_error&) {
    return false;
  }
}

}  // namespace

JobColumns::JobColumns(Cells header) {
  for (std::string& title : header) {
    std::string name = plain_name(title);
    const std::string_view role = coordinate_role(name);
    columns_.push_back({std::move(title), std::move(name), role});
  }
  for (const Role& role : single_roles) {
    const bool is_named = std::any_of(columns_.begin(), columns_.end(),
                                      [&](const Column& each) { return each.name == role.name; });
    for (Column& column : columns_) {
      if (is_named ? column.name == role.name : is_among(column.name, role.aliases)) {
        column.role = role.name;
      }
    }
  }
  find_split_boxes();
  point_ = {find_named("x cx xc xcenter xcentre centerx centrex centroidx"),
            find_named("y cy yc ycenter ycentre centery centrey centroidy")};
  class_ = find_named("class classname category categoryname label classid categoryid");
}

int JobColumns::find_named(std::string_view names) const {
  auto found = columns_.end();
  any_word(names, [&](std::string_view name) {
    found = std::find_if(columns_.begin(), columns_.end(),
                         [&](const Column& column) { return column.name == name; });
    return found != columns_.end();
  });
  return found == columns_.end() ? -1 : static_cast<int>(found - columns_.begin());
}

void JobColumns::find_split_boxes() {
  const auto find_part = [&](std::string_view names, int after) {
    const auto found =
        std::find_if(columns_.begin() + after + 1, columns_.end(), [&](const Column& column) {
          return column.role.empty() && is_among(without_box(column.name), names);
        });
    return found == columns_.end() ? -1 : static_cast<int>(found - columns_.begin());
  };
  const auto add = [&](const std::array<int, 4>& parts, BoxForm form) {
    if (std::count(parts.begin(), parts.end(), -1) == 0) {
      split_boxes_.push_back({parts, form});
      for (const int part : parts) {
        at(columns_, part).role = "part of a box";
      }
    }
  };
  constexpr std::array<std::array<std::string_view, 4>, 4> corners = {{
      {"xmin minx", "ymin miny", "xmax maxx", "ymax maxy"},
      {"left", "top", "right", "bottom"},
      {"x1", "y1", "x2", "y2"},
      {"x0", "y0", "x1", "y1"},
  }};
  for (const auto& [left, top, right, bottom] : corners) {
    add({find_part(left, -1), find_part(top, -1), find_part(right, -1), find_part(bottom, -1)},
        BoxForm::two_corners);
  }
  // A width and a height that stand before the corner are the image's, unless they say otherwise.
  const int x = find_part("x left xmin minx x0 x1", -1);
  const int y = find_part("y top ymin miny y0 y1", -1);
  const auto find_length = [&](std::string_view brief, std::string_view full) {
    const int found = find_part(brief, x);
    const int second = found >= 0 ? found : find_part(full, smaller(x, y));
    return second >= 0 ? second : find_part(brief, -1);
  };
  add({x, y, find_length("w", "width"), find_length("h", "height")}, BoxForm::corner_and_size);
}

int JobColumns::find(std::string_view role) const {
  const auto found = std::find_if(columns_.begin(), columns_.end(),
                                  [&](const Column& column) { return column.role == role; });
  return found == columns_.end() ? -1 : static_cast<int>(found - columns_.begin());
}

int JobColumns::likeness_to_header() const {
  const int image = find("image");
  if (image < 0) {
    return 0;
  }
  const bool has_more = std::any_of(columns_.begin(), columns_.end(), [](const Column& column) {
    return !column.role.empty() && column.role != "image";
  });
  if (has_more) {
    return surely_header;
  }
  return at(columns_, image).name == "image" ? 2 : 1;
}

void JobColumns::check() const {
  const auto check_single = [&](std::string_view role) {
    const int first = find(role);
    for (int i = first + 1; first >= 0 && i < count_of(columns_); ++i) {
      if (at(columns_, i).role == role) {
        throw Error("it has two columns " + in_quotes(role) + ", " +
                    in_quotes(at(columns_, first).title) + " and " +
                    in_quotes(at(columns_, i).title) + ": rename one");
      }
    }
  };
  for (const Role& role : single_roles) {
    check_single(role.name);
  }
  check_single("box");
  check_single("polygon");
}

bool JobColumns::has_box() const {
  return !split_boxes_.empty() || find("box") >= 0 || find("xyxy") >= 0;
}

bool JobColumns::has_corner_of_box() const {
  return has_point() && !at(columns_, point_[0]).role.empty();
}

void JobColumns::check_length(const Cells& cells) const {
  require(std::all_of(cells.begin() + smaller(count_of(columns_), count_of(cells)), cells.end(),
                      [](const std::string& cell) { return cell.empty(); }),
          "it has more cells than the header: put quotes round a cell that holds commas");
}

std::string JobColumns::text_of(std::string_view role, const Cells& cells) const {
  return cell_at(cells, find(role));
}

std::string JobColumns::class_from(const Cells& cells) const {
  std::string name = cell_at(cells, class_);
  require(is_utf8(name), not_utf8);
  return name;
}

Rect JobColumns::box_from(const Cells& cells) const {
  PromptText prompt;
  read_coordinates(cells, prompt);
  require(prompt.polygon.empty() && prompt.strokes.empty(),
          "it has a prompt besides its box: give such a list to batch");
  require(!prompt.box.empty(), "it has no box");
  return parse_box(prompt.box);
}

Rect JobColumns::point_from(const Cells& cells) const {
  const std::string x = number_from(cells, point_[0]);
  const std::string y = number_from(cells, point_[1]);
  require(!x.empty() && !y.empty(), "it needs both an x and a y");
  const Point point = parse_point(x + "," + y);
  return {point.x, point.y, 1, 1};
}

Job JobColumns::job_from(const Cells& cells, int row, const std::filesystem::path& folder) const {
  const auto text = [&](std::string_view role) { return text_of(role, cells); };
  const auto file = [&](std::string_view role) { return path_within(folder, text(role)); };
  Job job{.row = row,
          .id = text("id"),
          .image = file("image"),
          .truth = file("truth"),
          .prompt = {.box = {},
                     .polygon = {},
                     .strokes = {},
                     .trimap = file("trimap"),
                     .labels = file("labels"),
                     .scribbles = file("scribbles"),
                     .seeds = file("seeds"),
                     .hint = file("hint"),
                     .from_mask = file("frommask")},
          .class_name = {},
          .fault = {}};
  try {
    check_length(cells);
    require(is_utf8(job.id) && is_utf8(text("image")), not_utf8);
    job.class_name = class_from(cells);
    require(!job.image.empty(), "it names no image");
    read_coordinates(cells, job.prompt);
    refuse_skipped_prompts(cells);
  } catch (const Error& error) {
    job.fault = error.what();
  }
  return job;
}

std::string JobColumns::number_from(const Cells& cells, int column) const {
  std::string cell = cell_at(cells, column);
  std::replace(cell.begin(), cell.end(), ',', '.');  // One number: its comma is a decimal one.
  if (!cell.empty() && count_numbers(cell) != 1) {
    throw Error("its " + at(columns_, column).title + " " + in_quotes(at(cells, column)) +
                " is not a number of pixels");
  }
  return cell;
}

std::optional<JobColumns::TitledBox> JobColumns::read_split_box(const Cells& cells,
                                                                const SplitBox& split) const {
  std::string titles;
  std::string numbers;
  for (const int column : split.columns) {
    numbers += (titles.empty() ? "" : ",") + number_from(cells, column);
    titles += (titles.empty() ? "" : ",") + at(columns_, column).title;
  }
  if (numbers == ",,,") {
    return std::nullopt;
  }
  return TitledBox{parse_box(numbers, split.form, "the box " + titles), titles};
}

void JobColumns::read_coordinates(const Cells& cells, PromptText& prompt) const {
  std::vector<TitledBox> boxes;
  for (int i = 0; i < smaller(count_of(cells), count_of(columns_)); ++i) {
    const auto& [title, name, role] = at(columns_, i);
    const std::string& cell = at(cells, i);
    if (cell.empty() || (name != role && cell.find_first_of("0123456789") == std::string::npos)) {
      continue;
    }
    if (role == "box") {
      prompt.box = cell;
    } else if (role == "xyxy") {
      boxes.emplace_back(parse_box(cell, BoxForm::two_corners), title);
    } else if (role == "polygon") {
      prompt.polygon = cell;
    } else if (role == "fg" || role == "bg") {
      prompt.strokes.emplace_back(role == "fg" ? foreground : background, cell);
    }
  }
  // Where they cross, the background wins, whatever the order of the columns.
  std::stable_partition(prompt.strokes.begin(), prompt.strokes.end(),
                        [](const auto& stroke) { return stroke.first == foreground; });

  for (const SplitBox& split : split_boxes_) {
    if (auto box = read_split_box(cells, split)) {
      boxes.push_back(std::move(*box));
    }
  }
  for (const auto& [box, titles] : boxes) {
    const std::string text = std::to_string(box.x) + "," + std::to_string(box.y) + "," +
                             std::to_string(box.width) + "," + std::to_string(box.height);
    if (prompt.box.empty()) {
      prompt.box = text;
    } else if (parse_box(prompt.box) != box) {
      throw Error("it has two boxes, " + in_quotes(prompt.box) + " and " + in_quotes(text) +
                  " from " + titles + ": keep one");
    }
  }
}

void JobColumns::refuse_skipped_prompts(const Cells& cells) const {
  for (int i = 0; i < smaller(count_of(cells), count_of(columns_)); ++i) {
    const auto& [title, name, role] = at(columns_, i);
    if (role.empty() && !name.starts_with("note") && looks_like_prompt(name, at(cells, i))) {
      throw Error(in_quotes(at(cells, i)) + " in the column " + in_quotes(title) +
                  " looks like a prompt: name the column box, polygon, fg, bg, trimap, labels, "
                  "scribbles, seeds or from-mask, or begin its name with \"note\" to skip it");
    }
  }
}

std::optional<Header> find_header(std::string_view text,
                                  const std::function<int(const JobColumns&)>& likeness_of) {
  constexpr int most_title_rows = 20;
  std::optional<Header> best;
  for (const char delimiter : {',', ';', '\t', '|'}) {
    CsvReader reader(text, delimiter);
    for (JobColumns::Cells cells; reader.row() < most_title_rows && reader.next(cells);) {
      JobColumns columns(cells);
      const int likeness = likeness_of(columns);
      if (likeness > (best ? likeness_of(best->columns) : 0)) {
        best = {std::move(columns), reader};
      }
      if (likeness == JobColumns::surely_header) {
        return best;
      }
    }
  }
  return best;
}

}  // namespace strokecut::app
