#include <array>
#include <cmath>

#include "strokecut/runtime/simd_math.hpp"
#include "support/catch.hpp"
#include "support/scenes.hpp"

namespace strokecut::test {
namespace {

constexpr int sample_count = 4096;

/// Rows of exp(x), log|x|, sqrt|x|, logistic(x) and the running sums of x.
Plane<float> elementary_functions(const Buffer<float>& inputs, std::optional<simd::Lanes> lanes) {
  Plane<float> out({sample_count, 5});
  const auto kernel = [&]<int N>() STROKECUT_KERNEL {
    simd::Floats<N> sums;
    for (int i = 0; i < sample_count; i += simd::pack_size) {
      const auto x = simd::Floats<N>::load(&inputs[i]);
      simd::exp(x).store(&out(i, 0));
      simd::log(simd::abs(x)).store(&out(i, 1));
      simd::sqrt(simd::abs(x)).store(&out(i, 2));
      simd::logistic(x).store(&out(i, 3));
      sums += x;
      out(i, 4) = sums.sum();
    }
  };
  if (lanes) {
    simd::dispatch(*lanes, kernel);
  } else {  // What a compiler without vector extensions runs.
    simd::detail::run_baseline<1>(kernel);
  }
  return out;
}

TEST_CASE("The elementary functions match the standard library's, with one set of bits") {
  Random random(1);
  Buffer<float> inputs(sample_count);
  for (float& x : inputs) {
    x = (random.uniform() - 0.5F) * std::exp(10 * random.uniform() - 6);
  }
  const Plane<float> one_lane = elementary_functions(inputs, std::nullopt);
  for (int i = 0; i < sample_count; ++i) {
    const double x = inputs[i];
    REQUIRE_THAT(one_lane(i, 0), WithinRel(std::exp(x), 5e-6));
    REQUIRE_THAT(one_lane(i, 1), WithinAbs(std::log(std::abs(x)), 2e-6));
    REQUIRE_THAT(one_lane(i, 2), WithinRel(std::sqrt(std::abs(x)), 1e-6));
    REQUIRE_THAT(one_lane(i, 3), WithinAbs(1 / (1 + std::exp(-x)), 1e-6));
  }
  for (const Context& context : every_context()) {
    CHECK(elementary_functions(inputs, context.lanes) == one_lane);
  }
}

TEST_CASE("Asking for wider registers than the processor has gives its widest") {
  const auto lanes_used = [](simd::Lanes lanes) {
    return static_cast<simd::Lanes>(simd::dispatch(lanes, []<int N>() { return N; }));
  };
  for (const int wanted : {4, 8, 16, 32}) {
    const auto lanes = static_cast<simd::Lanes>(wanted);
    CHECK(lanes_used(lanes) == std::min(lanes, simd::widest_lanes()));
  }
}

TEST_CASE("A partial store leaves what follows it alone") {
  for (const Context& context : every_context()) {
    std::array<std::uint8_t, simd::pack_size> bytes = {};
    simd::dispatch(context.lanes, [&]<int N>() STROKECUT_KERNEL {
      (simd::Floats<N>::iota() * 100.0F + 1.5F)
          .template to<std::int32_t>()
          .template to<std::uint8_t>()
          .store(bytes.data(), 3);
    });
    CHECK(bytes == std::array<std::uint8_t, simd::pack_size>{1, 101, 201});
  }
}

}  // namespace
}  // namespace strokecut::test
