#pragma once

#include <algorithm>
#include <functional>
#include <list>
#include <optional>
#include <string>
#include <utility>

#include "strokecut/core/error.hpp"
#include "strokecut/image/image.hpp"
#include "strokecut/image/lab.hpp"
#include "strokecut/image/read_colours.hpp"
#include "strokecut/method.hpp"
#include "strokecut/pipeline/driver.hpp"
#include "strokecut/prompt/seeds.hpp"
#include "strokecut/result.hpp"
#include "strokecut/runtime/context.hpp"

namespace strokecut {

/// Cuts objects out of one image with the method M.
///
/// It keeps its own pixels, so the view that it was given need not outlive it. It serves one thread
/// at a time; several segmenters may work at once. A result depends only on the call's arguments,
/// the image and the options: never on earlier calls, the threads or the processor's vector width.
/// After any exception, Cancelled included, it is as usable as before.
template <Method M>
class Segmenter {
 public:
  using Options = typename M::Options;
  using Prepared = typename M::Prepared;

  /// Shares the image's pixels, which never change. By default large jobs use every core.
  explicit Segmenter(Image image, Options options = {},
                     Executor executor = Executor::with_threads(0))
      : driver_(std::move(image), scale_in(options), std::move(executor)),
        options_(std::move(options)) {}

  /// Copies the view's pixels.
  explicit Segmenter(const ImageView& view, Options options = {},
                     Executor executor = Executor::with_threads(0))
      : Segmenter(Image(view), std::move(options), std::move(executor)) {}

  /// The mask for a prompt.
  Result run(const Seeds& seeds, Progress progress = {});

  /// Corrects `previous`: the patches that new seeds contradict are decided again. The rest
  /// stays, but Fusion may also revise a part that it was unsure of. If `seeds` drop part of the
  /// prompt that made `previous`, or change its region, this is run(). Move `previous` in to spare
  /// a copy of the mask: after an exception it is as it was.
  Result refine(const Seeds& seeds, Result&& previous, Progress progress = {});
  Result refine(const Seeds& seeds, const Result& previous, Progress progress = {}) {
    return refine(seeds, Result(previous), std::move(progress));
  }

  [[nodiscard]] const Image& image() const { return driver_.image(); }
  [[nodiscard]] const Options& options() const { return options_; }

  /// What the method prepared for the latest call, and the grid that it is on, for display.
  /// A small object may have needed nothing prepared; then that is done now.
  [[nodiscard]] const Prepared& prepared() const { return prepare(grid(), {}).prepared; }
  [[nodiscard]] const Grid& grid() const {
    require(grid_.has_value(), "nothing is prepared before the first run");
    return *grid_;
  }

  /// Uses narrower vector registers than the processor's widest. The results are the same.
  void limit_lanes(simd::Lanes lanes) { driver_.limit_lanes(lanes); }

 private:
  struct Cached {
    Grid grid;
    ValueRange range;
    Prepared prepared;
  };

  static Scale scale_in(const Options& options) {
    if constexpr (requires { options.scale; }) {
      return options.scale;
    } else {
      return Scale::exact();
    }
  }

  detail::Solver solver() {
    detail::Solver method{{}, std::bind_front(&Segmenter::solve, this)};
    if constexpr (requires { &M::locate; }) {
      method.locate = [this](const detail::Query& query, const Context& context) {
        return M::locate(query, options_, context);
      };
    }
    return method;
  }

  Result remembered(Result result) {
    grid_ = result.provenance->grid;
    return result;
  }

  detail::Solution solve(const Grid& grid, const Prompt& prompt, const Context& context) {
    if constexpr (requires { M::max_labels; }) {
      if (prompt.label_count > M::max_labels) {
        throw Error("this method separates " + std::to_string(M::max_labels) +
                    " labels, but there are " + std::to_string(prompt.label_count) +
                    ": use Fusion or Diffusion");
      }
    }
    Cached& cached = prepare(grid, context);
    Prepared& prepared = cached.prepared;
    context.begin_stage("method", 0.3);
    Estimate estimate = [&] {
      if constexpr (requires { M::refine(prepared, prompt, options_, context); }) {
        if (!prompt.previous.empty()) {
          return M::refine(prepared, prompt, options_, context);
        }
      }
      return M::run(prepared, prompt, options_, context);
    }();
    detail::check_estimate(estimate, prompt);
    return {grid, cached.range, std::move(estimate)};
  }

  Cached& prepare(const Grid& grid, const Context& context) const {
    const auto found = std::find_if(cache_.begin(), cache_.end(),
                                    [&](const Cached& cached) { return cached.grid == grid; });
    if (found != cache_.end()) {
      cache_.splice(cache_.begin(), cache_, found);
      return cache_.front();
    }
    if (cache_.size() > 1) {  // A call may need two: a window, and a closer one within it.
      cache_.pop_back();
    }
    context.begin_stage("shrink", 0.05);
    const ValueRange range = driver_.range_of(grid);
    Canvas canvas = driver_.canvas(grid, range, context);
    context.begin_stage("prepare", 0.1);
    cache_.push_front({grid, range, M::prepare(std::move(canvas), options_, context)});
    return cache_.front();
  }

  detail::Driver driver_;
  Options options_;
  mutable std::list<Cached> cache_;
  std::optional<Grid> grid_;  ///< The latest call's.
};

// These two are not inline, so that `extern template` can keep their code out of a source file.

template <Method M>
// NOLINTNEXTLINE(performance-unnecessary-value-param): it is moved
Result Segmenter<M>::run(const Seeds& seeds, Progress progress) {
  return remembered(driver_.run(seeds, solver(), std::move(progress)));
}

template <Method M>
// NOLINTNEXTLINE(performance-unnecessary-value-param): it is moved
Result Segmenter<M>::refine(const Seeds& seeds, Result&& previous, Progress progress) {
  return remembered(driver_.refine(seeds, previous, solver(), std::move(progress)));
}

}  // namespace strokecut
