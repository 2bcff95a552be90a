#include "strokecut/methods/fusion/weights.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "strokecut/methods/fusion/default_weights.hpp"
#include "strokecut/methods/fusion/model.hpp"
#include "strokecut/methods/fusion/weights_layout.hpp"

namespace strokecut::detail::fusion {

/// The built-in 8-bit weights. The header spells three in four letters of six bits, from '#' on,
/// with 'c' in place of the backslash. That compiles far faster than a list of numbers.
inline std::vector<std::int8_t> built_in_levels() {
  std::vector<std::int8_t> levels(level_count + 2);
  std::int8_t* next = levels.data();
  for (const std::string_view letters : default_levels) {
    for (const char* word = letters.data(); word != letters.data() + letters.size(); word += 4) {
      const auto digit = [word](int i) { return word[i] == 'c' ? '\\' - '#' : word[i] - '#'; };
      const int bits = digit(0) << 18 | digit(1) << 12 | digit(2) << 6 | digit(3);
      for (const int shift : {16, 8, 0}) {
        *next++ = static_cast<std::int8_t>(bits >> shift);
      }
    }
  }
  levels.erase(levels.begin() + level_count, levels.end());
  return levels;
}

inline Model model_of(std::span<const float> numbers) {
  if (count_of(numbers) == version_1_count) {
    return Model(named_tensors(migrated_from_version_1(numbers), {}));
  }
  std::vector<std::int8_t> levels;
  levels.reserve(level_count);
  for (const float number : numbers.subspan(real_count)) {
    require(std::abs(number) <= 127 && number == std::trunc(number),
            "the object network's weights are not all whole numbers from -127 to 127");
    levels.push_back(static_cast<std::int8_t>(number));
  }
  return Model(named_tensors(numbers, levels));
}

inline void check_count(int wanted, std::size_t given) {
  if (given != static_cast<std::size_t>(wanted)) {
    throw Error("Fusion needs " + std::to_string(wanted) + " weights, not " +
                std::to_string(given));
  }
}

}  // namespace strokecut::detail::fusion

namespace strokecut::fitted {

static_assert(Weights::count == detail::fusion::real_count + detail::fusion::level_count);
static_assert(detail::fusion::default_reals.size() == detail::fusion::real_count);

struct Weights::Own {
  std::vector<float> numbers;
  detail::fusion::Model model = detail::fusion::model_of(numbers);

  explicit Own(std::vector<float> given) : numbers(std::move(given)) {}
};

STROKECUT_DEFINE Weights::Weights(std::vector<float> numbers) {
  if (count_of(numbers) != detail::fusion::version_1_count) {
    detail::fusion::check_count(count, numbers.size());
  }
  require(std::all_of(numbers.begin(), numbers.end(), is_finite),
          "Fusion's weights hold NaN or infinity");
  own_ = std::make_shared<const Own>(std::move(numbers));
}

STROKECUT_DEFINE Weights Weights::read(std::istream& text) {
  text.imbue(std::locale::classic());
  std::string name;
  int version = 0;
  text >> name >> version;
  require(name == "strokecut-fusion" && (version == 1 || version == 2),
          R"(the weights do not begin with "strokecut-fusion 1" or "strokecut-fusion 2")");
  const int wanted = version == 1 ? detail::fusion::version_1_count : count;
  std::vector<float> numbers;
  for (float number = 0; count_of(numbers) <= wanted && text >> number;) {
    numbers.push_back(number);
  }
  detail::fusion::check_count(wanted, numbers.size());
  return Weights(std::move(numbers));
}

STROKECUT_DEFINE std::span<const float> Weights::numbers() const {
  if (own_) {
    return own_->numbers;
  }
  static const std::vector<float> built_in = [] {
    const auto& reals = detail::fusion::default_reals;
    const std::vector<std::int8_t> levels = detail::fusion::built_in_levels();
    std::vector<float> all(reals.begin(), reals.end());
    all.insert(all.end(), levels.begin(), levels.end());
    return all;
  }();
  return built_in;
}

STROKECUT_DEFINE const detail::fusion::Model& Weights::model() const {
  namespace fusion = detail::fusion;
  if (own_) {
    return own_->model;
  }
  static const fusion::Model built_in(
      fusion::named_tensors(fusion::default_reals, fusion::built_in_levels()));
  return built_in;
}

}  // namespace strokecut::fitted
