#pragma once

// Methods chosen by name at run time.

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "strokecut/methods/fusion/weights.hpp"
#include "strokecut/segmenter.hpp"

namespace strokecut::app {

/// A Segmenter of any method.
class AnySegmenter {
 public:
  template <Method M>
  explicit AnySegmenter(Segmenter<M> segmenter)
      : held_(std::make_unique<Held<M>>(std::move(segmenter))) {}

  Result run(const Seeds& seeds, Progress progress = {}) {
    return held_->run(seeds, std::move(progress));
  }

  Result refine(const Seeds& seeds, Result previous, Progress progress = {}) {
    return held_->refine(seeds, std::move(previous), std::move(progress));
  }

  /// The segmenter within, for its prepared() and grid(); null if its method is not M.
  template <Method M>
  [[nodiscard]] const Segmenter<M>* as() const {
    const auto* held = dynamic_cast<const Held<M>*>(held_.get());
    return held != nullptr ? &held->segmenter : nullptr;
  }

 private:
  struct Interface {
    virtual ~Interface() = default;
    virtual Result run(const Seeds& seeds, Progress progress) = 0;
    virtual Result refine(const Seeds& seeds, Result previous, Progress progress) = 0;
  };

  template <Method M>
  struct Held final : Interface {
    explicit Held(Segmenter<M> given) : segmenter(std::move(given)) {}
    Result run(const Seeds& seeds, Progress progress) override {
      return segmenter.run(seeds, std::move(progress));
    }
    Result refine(const Seeds& seeds, Result previous, Progress progress) override {
      return segmenter.refine(seeds, std::move(previous), std::move(progress));
    }
    Segmenter<M> segmenter;
  };

  std::unique_ptr<Interface> held_;
};

/// The first is the default.
std::vector<std::string> method_names();
/// The same with commas, for messages.
std::string method_list();

struct MethodChoice {
  std::string name = method_names().front();
  bool paper = false;  ///< Options::paper() in place of the default options.
  std::optional<fitted::Weights> weights = {};  ///< For fusion, in place of its built-in model.

  /// Throws if there is no such method, or if `paper` or `weights` do not apply to it.
  void check() const;
};

/// Reads what the trainer wrote.
fitted::Weights load_weights(const std::filesystem::path& path);

AnySegmenter make_segmenter(const MethodChoice& method, Image image, Executor executor = {});

}  // namespace strokecut::app
