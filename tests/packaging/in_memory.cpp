// The quickstart on pixels in memory, which needs nothing but the headers and Eigen.

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <strokecut/strokecut.hpp>
#include <vector>

namespace sc = strokecut;

namespace {

constexpr sc::Size size{160, 120};

bool in_disc(int x, int y) { return (x - 80) * (x - 80) + (y - 60) * (y - 60) < 30 * 30; }

/// A red disc on blue, with a little texture.
std::vector<float> draw_disc() {
  std::vector<float> pixels;
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const float red = in_disc(x, y) ? 0.8F : 0.1F;
      pixels.insert(pixels.end(), {red, static_cast<float>(x * y % 7) / 70, 0.9F - red});
    }
  }
  return pixels;
}

template <class Method>
bool finds_disc(const char* name) {
  const std::vector<float> pixels = draw_disc();
  sc::Segmenter<Method> segmenter(sc::ImageView(pixels.data(), size, sc::layout::rgb));
  sc::Seeds seeds(size);
  seeds.set_region(sc::Rect{40, 20, 80, 80});
  const sc::Result result = segmenter.run(seeds);
  int wrong = 0;
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      wrong += (result.labels(x, y) == sc::foreground) != in_disc(x, y) ? 1 : 0;
    }
  }
  std::printf("%s: %d pixels are wrong\n", name, wrong);
  return wrong < 50;
}

/// Under -ffast-math, the usual tests for NaN are compiled away.
bool refuses_nan() {
  std::vector<float> pixels = draw_disc();
  const std::uint32_t nan_bits = 0x7FC00000;
  std::memcpy(&pixels[100], &nan_bits, sizeof(nan_bits));
  try {
    sc::check_finite(sc::ImageView(pixels.data(), size, sc::layout::rgb));
  } catch (const sc::Error&) {
    return true;
  }
  std::puts("a NaN went unnoticed");
  return false;
}

}  // namespace

int main() {
  const bool found = finds_disc<sc::Fusion>("Fusion") && finds_disc<sc::Diffusion>("Diffusion") &&
                     finds_disc<sc::NcCut>("NcCut") && finds_disc<sc::GrabCut>("GrabCut");
  return found && refuses_nan() ? 0 : 1;
}
