#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

#include "strokecut/core/compiled.hpp"
#include "strokecut/methods/diffusion.hpp"
#include "strokecut/methods/fusion.hpp"
#include "strokecut/methods/grab_cut.hpp"
#include "strokecut/methods/nc_cut.hpp"
#include "strokecut/segmenter.hpp"

namespace strokecut {

/// The options of one of the library's methods. Their type says which.
using AnyOptions =
    std::variant<Fusion::Options, Diffusion::Options, NcCut::Options, GrabCut::Options>;

/// In the order of AnyOptions. The first is the default.
inline constexpr std::array<std::string_view, std::variant_size_v<AnyOptions>> method_names = {
    "fusion", "diffusion", "nccut", "grabcut"};

/// The default options of the method with that name. Throws if there is none.
AnyOptions default_options(std::string_view method);

/// A Segmenter whose method is chosen at run time.
class AnySegmenter {
 public:
  /// The method with that name, with its default options. `image` is an Image, which is shared, or
  /// an ImageView, which is copied.
  template <std::derived_from<ImageView> Pixels>
  AnySegmenter(std::string_view method, const Pixels& image,
               Executor executor = Executor::with_threads(0))
      : AnySegmenter(default_options(method), image, std::move(executor)) {}

  /// The method that the options are for.
  template <std::derived_from<ImageView> Pixels>
  AnySegmenter(const AnyOptions& options, const Pixels& image,
               Executor executor = Executor::with_threads(0))
      : AnySegmenter(make(options, Image(image), std::move(executor))) {}

  /// Takes over a segmenter of any method, your own included.
  template <Method M>
  explicit AnySegmenter(Segmenter<M> segmenter)
      : held_(std::make_unique<Held<M>>(std::move(segmenter))) {}

  // These are as Segmenter's.
  Result run(const Seeds& seeds, Progress progress = {}) {
    return held_->run(seeds, std::move(progress));
  }
  Result refine(const Seeds& seeds, Result&& previous, Progress progress = {}) {
    return held_->refine(seeds, std::move(previous), std::move(progress));
  }
  Result refine(const Seeds& seeds, const Result& previous, Progress progress = {}) {
    return refine(seeds, Result(previous), std::move(progress));
  }
  [[nodiscard]] const Image& image() const { return held_->image(); }
  void limit_lanes(simd::Lanes lanes) { held_->limit_lanes(lanes); }

  /// The segmenter within, for its options(), prepared() and grid(); null if its method is not M.
  template <Method M>
  [[nodiscard]] const Segmenter<M>* as() const {
    const auto* held = dynamic_cast<const Held<M>*>(held_.get());
    return held != nullptr ? &held->segmenter : nullptr;
  }

 private:
  struct Interface {
    virtual ~Interface() = default;
    virtual Result run(const Seeds& seeds, Progress progress) = 0;
    virtual Result refine(const Seeds& seeds, Result&& previous, Progress progress) = 0;
    [[nodiscard]] virtual const Image& image() const = 0;
    virtual void limit_lanes(simd::Lanes lanes) = 0;
  };

  template <Method M>
  struct Held final : Interface {
    explicit Held(Segmenter<M> given) : segmenter(std::move(given)) {}
    Result run(const Seeds& seeds, Progress progress) override {
      return segmenter.run(seeds, std::move(progress));
    }
    Result refine(const Seeds& seeds, Result&& previous, Progress progress) override {
      return segmenter.refine(seeds, std::move(previous), std::move(progress));
    }
    [[nodiscard]] const Image& image() const override { return segmenter.image(); }
    void limit_lanes(simd::Lanes lanes) override { segmenter.limit_lanes(lanes); }

    Segmenter<M> segmenter;
  };

  static AnySegmenter make(const AnyOptions& options, Image image, Executor executor);

  std::unique_ptr<Interface> held_;
};

}  // namespace strokecut

#if !defined(STROKECUT_COMPILED)
#include "strokecut/any_segmenter.cpp"
#endif
