#pragma once

#include <optional>
#include <utility>

#include "strokecut/core/compiled.hpp"
#include "strokecut/image/image.hpp"
#include "strokecut/method.hpp"
#include "strokecut/pipeline/call.hpp"
#include "strokecut/prompt/seeds.hpp"
#include "strokecut/result.hpp"

namespace strokecut::detail {

/// The part of Segmenter that is the same for every method, and so is compiled once.
class Driver {
 public:
  Driver(Image image, Scale scale, Executor executor)
      : image_(std::move(image)), scale_(scale), executor_(std::move(executor)) {}

  Result run(const Seeds& seeds, const Solver& solver, Progress progress);
  /// Takes the mask out of `previous` only once nothing can fail any more.
  Result refine(const Seeds& seeds, Result& previous, const Solver& solver, Progress progress);

  [[nodiscard]] ValueRange range_of(const Grid& grid) const;
  [[nodiscard]] Canvas canvas(const Grid& grid, ValueRange range, const Context& context) const;

  [[nodiscard]] const Image& image() const { return image_; }
  void limit_lanes(simd::Lanes lanes) { lanes_ = lanes; }

 private:
  void check_size(const char* subject, Size size) const;
  Call begin(const Seeds& seeds, const Solver& solver, const Context& context);

  Image image_;
  Scale scale_;
  Executor executor_;
  simd::Lanes lanes_ = simd::widest_lanes();
  std::optional<Spans> transparent_;
};

}  // namespace strokecut::detail

#if !defined(STROKECUT_COMPILED)
#include "strokecut/pipeline/driver.cpp"
#endif
