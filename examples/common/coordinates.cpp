#include "common/coordinates.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <utility>

#include "common/text.hpp"
#include "strokecut/core/error.hpp"
#include "strokecut/core/limits.hpp"

namespace strokecut::app {
namespace {

constexpr double rounding = 1e-6;  // 0.1 + 2.9 may come to a hair above 3.

/// A list of numbers, still as text. `gaps[i]` stands between `words[i]` and the next.
struct Spelling {
  std::vector<std::string> words;
  std::vector<std::string_view> gaps;

  explicit Spelling(std::string_view text) {
    constexpr std::string_view separators = ",;| \t\r\n[](){}";
    for (std::size_t begin = text.find_first_not_of(separators); begin < text.size();) {
      const std::size_t end = smaller(text.find_first_of(separators, begin), text.size());
      words.emplace_back(text.substr(begin, end - begin));
      begin = text.find_first_not_of(separators, end);
      if (begin < text.size()) {
        gaps.push_back(text.substr(end, begin - end));
      }
    }
  }

  /// Whether every `step`-th gap, from the `first`, is the same. A run of blanks counts as one.
  [[nodiscard]] bool gaps_are_alike(std::size_t first, std::size_t step) const {
    const auto squeezed = [](std::string_view gap) {
      std::string text(gap);
      text.erase(std::unique(text.begin(), text.end()), text.end());
      return text;
    };
    for (std::size_t i = first + step; i < gaps.size(); i += step) {
      if (squeezed(gaps[i]) != squeezed(gaps[first])) {
        return false;
      }
    }
    return true;
  }

  [[nodiscard]] bool has_decimal_point() const {
    return std::any_of(words.begin(), words.end(),
                       [](const std::string& word) { return word.find('.') != std::string::npos; });
  }

  /// Takes each comma that has a digit on both sides for a decimal comma.
  void join_decimal_commas() {
    const std::vector<std::string> parts = std::exchange(words, {words.front()});
    for (std::size_t i = 0; i < gaps.size(); ++i) {
      if (gaps[i] == ",") {
        words.back() += "." + parts[i + 1];
      } else {
        words.push_back(parts[i + 1]);
      }
    }
    std::erase(gaps, ",");
  }
};

/// A spreadsheet may write 1200 as 1.200 or 1,200. Another fraction beside it shows that it is one.
void refuse_thousands(const std::vector<std::string>& words, const std::string& subject) {
  const std::string* doubtful = nullptr;
  for (const std::string& word : words) {
    if (word.size() == 5 && word[1] == '.' && word[0] >= '1' && word[0] <= '9') {
      doubtful = &word;
    } else if (word.find('.') != std::string::npos) {
      return;
    }
  }
  if (doubtful != nullptr) {
    throw Error(subject + " may mean " + *doubtful + " or " + std::string(*doubtful).erase(1, 1) +
                ": write it with no mark between thousands, or with fewer decimals");
  }
}

std::vector<double> numbers_of(const Spelling& spelling, const std::string& subject) {
  std::vector<double> numbers;
  for (const std::string& word : spelling.words) {
    const std::optional<double> number = number_in(word);
    if (!number || std::abs(*number) > max_coordinate) {
      throw Error(subject + " holds " + in_quotes(word) + ", which is not a number of pixels");
    }
    numbers.push_back(*number);
  }
  refuse_thousands(spelling.words, subject);
  return numbers;
}

template <class Numbers>
void refuse_shares(const Numbers& numbers, const std::string& subject) {
  constexpr double largest_share = 1.1;  // A detector's box may stick out of the picture.
  const auto is_small = [](double number) { return std::abs(number) <= largest_share; };
  const auto is_whole = [](double number) { return number == std::floor(number); };
  if (std::all_of(numbers.begin(), numbers.end(), is_small) &&
      !std::all_of(numbers.begin(), numbers.end(), is_whole)) {
    throw Error(subject + " is in shares of the picture: multiply by its width and height");
  }
}

int pixel_at(double coordinate) { return static_cast<int>(std::floor(coordinate + rounding)); }

std::vector<Point> points_of(const Spelling& spelling, const std::string& subject) {
  const std::vector<double> numbers = numbers_of(spelling, subject);
  if (numbers.empty() || numbers.size() % 2 != 0) {
    throw Error(subject + " is not pairs of numbers X,Y");
  }
  refuse_shares(numbers, subject);
  std::vector<Point> points;
  for (std::size_t i = 0; i < numbers.size(); i += 2) {
    points.push_back({pixel_at(numbers[i]), pixel_at(numbers[i + 1])});
  }
  return points;
}

}  // namespace

std::optional<double> number_in(std::string_view word) {
  word.remove_prefix(word.starts_with('+') ? 1 : 0);
  double number = 0;
  const auto parsed = std::from_chars(word.data(), word.data() + word.size(), number);
  const bool is_number = parsed.ec == std::errc() && parsed.ptr == word.data() + word.size();
  return is_number && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

Rect pixel_box(const std::array<double, 4>& box, const std::string& subject) {
  refuse_shares(box, subject);
  const auto edges = [](double start, double length) {
    const int low = pixel_at(start + smaller(length, 0.0));
    return std::pair{low, length == 0 ? low : -pixel_at(-start - larger(length, 0.0))};
  };
  const auto [left, right] = edges(box[0], box[2]);
  const auto [top, bottom] = edges(box[1], box[3]);
  return Rect::from_edges(left, top, right, bottom);
}

Rect parse_box(std::string_view text, BoxForm form, const std::string& subject) {
  const std::string quoted = subject + " " + in_quotes(text);
  Spelling spelling(text);
  if (spelling.words.size() > 4) {
    spelling.join_decimal_commas();
  }
  if (spelling.words.size() != 4) {
    throw Error(quoted + " is not four numbers" +
                (form == BoxForm::corner_and_size ? " X,Y,W,H" : ""));
  }
  const std::vector<double> numbers = numbers_of(spelling, quoted);
  if (form == BoxForm::two_corners) {
    return pixel_box({numbers[0], numbers[1], numbers[2] - numbers[0], numbers[3] - numbers[1]},
                     quoted);
  }
  if (spelling.gaps[1].find_first_of(")]}") != std::string_view::npos) {
    throw Error(quoted + " may be two corners, or a corner and a size: write it as X,Y,W,H");
  }
  return pixel_box({numbers[0], numbers[1], numbers[2], numbers[3]}, quoted);
}

Point parse_point(std::string_view text) {
  return points_of(Spelling(text), "the point " + in_quotes(text)).front();
}

Polygon parse_polygon(std::string_view text) {
  const std::string quoted = "the polygon " + in_quotes(text);
  const Spelling spelling(text);
  // "1,5 2,5 ..." is six corners, or three with decimal commas.
  const std::size_t count = spelling.words.size();
  const bool may_be_decimals = count >= 12 && count % 4 == 0 && !spelling.has_decimal_point() &&
                               spelling.gaps[0] == "," && spelling.gaps[1] != "," &&
                               spelling.gaps[1].find_first_of(")]}") == std::string_view::npos;
  if (may_be_decimals || !spelling.gaps_are_alike(0, 2) || !spelling.gaps_are_alike(1, 2)) {
    throw Error(quoted +
                " may hold decimal commas or several rings: write one ring as X,Y,X,Y,...");
  }
  return points_of(spelling, quoted);
}

std::vector<std::vector<Point>> parse_strokes(std::string_view text) {
  const std::string quoted = "the stroke " + in_quotes(text);
  std::vector<std::vector<Point>> strokes;
  for (std::size_t begin = 0, end = 0; end < text.size() || strokes.empty(); begin = end + 1) {
    end = smaller(text.find('|', begin), text.size());
    const Spelling spelling(text.substr(begin, end - begin));
    if (!spelling.gaps_are_alike(0, 1)) {
      throw Error(quoted +
                  " may be one stroke, several clicks or numbers with decimal commas: write "
                  "X,Y,X,Y for a stroke, X,Y|X,Y for clicks, and 1.5 for a fraction");
    }
    strokes.push_back(points_of(spelling, quoted));
  }
  return strokes;
}

int count_numbers(std::string_view text) {
  const Spelling spelling(text);
  const auto is_number = [](const std::string& word) { return number_in(word).has_value(); };
  return std::all_of(spelling.words.begin(), spelling.words.end(), is_number)
             ? count_of(spelling.words)
             : 0;
}

}  // namespace strokecut::app
