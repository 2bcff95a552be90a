#pragma once

#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "strokecut/core/spans.hpp"

namespace strokecut::detail {

/// The pixels that a series of marks leaves marked. Laying each mark over all the earlier ones
/// would take quadratic time, so layers of like sizes are merged, as in a binary counter, and the
/// few that are left only when they are read. Copies are cheap, and may be read on any thread.
class MarkLayers {
 public:
  /// If it throws, nothing has changed.
  void add(Spans pixels, bool erases) {
    auto top = std::make_shared<Layer>();
    (erases ? top->erased : top->drawn) = std::move(pixels);
    top->below = top_;
    while (top->below && top->below->size() <= 2 * top->size()) {
      const std::shared_ptr<const Layer> lower = top->below;
      top->drawn = top->over(lower->drawn);
      top->erased = overlaid(lower->erased, top->erased);
      top->below = lower->below;
    }
    top_ = std::move(top);
  }

  [[nodiscard]] const Spans& marked() const {
    static const Spans none;
    return top_ ? top_->marked() : none;
  }

 private:
  struct Layer {
    Spans erased, drawn;  ///< It erases first.
    std::shared_ptr<const Layer> below;

    [[nodiscard]] std::size_t size() const { return erased.size() + drawn.size(); }
    [[nodiscard]] Spans over(const Spans& lower) const {
      return overlaid(without(lower, erased), drawn);
    }

    [[nodiscard]] const Spans& marked() const {  // NOLINT(misc-no-recursion): sizes double
      if (!below) {
        return drawn;
      }
      const std::lock_guard lock(mutex_);
      if (!all_) {
        all_ = std::make_unique<Spans>(over(below->marked()));
      }
      return *all_;
    }

   private:
    mutable std::mutex mutex_;
    mutable std::unique_ptr<Spans> all_;
  };

  std::shared_ptr<const Layer> top_;
};

}  // namespace strokecut::detail
