#include "strokecut/core/runs.hpp"

#include <vector>

#include "strokecut/core/random.hpp"
#include "support/catch.hpp"

namespace strokecut::test {
namespace {

TEST_CASE("Runs tile a part of a row, and each is as long as it can be") {
  Random random(3);
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<std::uint8_t> row;
    while (row.size() < 100) {
      row.insert(row.end(), 1 + static_cast<std::size_t>(random.below(30)),
                 static_cast<std::uint8_t>(random.below(3)));
    }
    const int begin = random.below(50);
    const int end = begin + random.below(50);
    std::vector<std::uint8_t> decoded;
    for (const Run run : runs_of(row.data(), begin, end)) {
      REQUIRE(run.begin == begin + static_cast<int>(decoded.size()));
      REQUIRE((decoded.empty() || decoded.back() != run.value));
      decoded.insert(decoded.end(), static_cast<std::size_t>(run.length()), run.value);
    }
    REQUIRE(decoded == std::vector(row.begin() + begin, row.begin() + end));
  }
}

}  // namespace
}  // namespace strokecut::test
