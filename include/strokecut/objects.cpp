#include "strokecut/objects.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <string>
#include <thread>
#include <utility>

#include "strokecut/pipeline/window.hpp"

namespace strokecut {
namespace detail {

inline constexpr std::uint8_t marked_confidence = 255;

/// The result's object, which lies within `part`.
inline Object object_in(const Result& result, Rect part) {
  const LabelMap& labels = result.labels;
  const std::uint8_t outside = labels.index_of(background).value_or(unmarked);
  const Rect bounds = bounds_without(labels.indices(), part, outside);
  BytePlane indices = labels.indices().crop(bounds);
  for (std::uint8_t& index : indices) {
    index = index != outside ? 1 : 0;
  }
  const Plane<float> against = result.probability(background, bounds);
  BytePlane confidence(bounds.size());
  std::transform(against.begin(), against.end(), confidence.begin(), [](float p) {
    return static_cast<std::uint8_t>((marked_confidence - 1) * (1 - p));
  });
  if (result.provenance) {
    for_each_span(result.provenance->seeds.marked(), bounds, [&](const Span& span) {
      std::fill_n(&confidence(Point{span.begin, span.y} - bounds.corner()), span.end - span.begin,
                  span.label != background ? marked_confidence : 0);
    });
  }
  return {bounds, LabelMap(std::move(indices), {background, foreground}), std::move(confidence),
          result.predicted_iou};
}

inline Object segment_object(AnySegmenter& segmenter, Seeds seeds, const Neighbours& neighbours,
                             const Progress& progress) {
  if (seeds.neighbours().empty()) {
    seeds.set_neighbours(neighbours);
  }
  const Result result = segmenter.run(seeds, progress);
  require(result.labels.index_of(background) && result.labels.ids().size() <= 2,
          "its marks have several labels besides the background: give each a prompt of its own");
  // Beyond the method's window there are only marks, so the rest of a large image is not read.
  return object_in(result, hull(result.provenance->grid.window, seeds.bounds()));
}

}  // namespace detail

STROKECUT_DEFINE Object Object::of(const Result& result) {
  return detail::object_in(result, Rect::of(result.labels.size()));
}

STROKECUT_DEFINE Spans Object::spans() const {
  Spans spans = spans_of(mask, background);
  for (Span& span : spans) {
    span = {span.y + bounds.y, span.begin + bounds.x, span.end + bounds.x, span.label};
  }
  return spans;
}

STROKECUT_DEFINE std::vector<Object> segment_objects(const Image& image,
                                                     const std::vector<Seeds>& prompts,
                                                     const AnyOptions& options,
                                                     const Executor& executor,
                                                     const Progress& progress) {
  std::vector<Rect> boxes(prompts.size());
  std::transform(prompts.begin(), prompts.end(), boxes.begin(),
                 [](const Seeds& seeds) { return seeds.bounds(); });
  const Neighbours neighbours(boxes);

  // Only the caller's thread asks `progress`, and the others learn its answer here.
  std::atomic<int> finished = 0;
  std::atomic<bool> goes_on = true;
  const Progress report = [&, caller = std::this_thread::get_id()](double /*of_one_object*/) {
    if (progress && goes_on && std::this_thread::get_id() == caller) {
      goes_on = progress(static_cast<double>(finished) / count_of(prompts));
    }
    return goes_on.load();
  };

  std::vector<Object> objects(prompts.size());
  Context{executor}.share(count_of(prompts), [&](Context::Tasks& tasks) {
    AnySegmenter segmenter(options, image, executor);
    for (std::optional<int> i; (i = tasks.next()); ++finished) {
      try {
        at(objects, *i) = detail::segment_object(segmenter, at(prompts, *i), neighbours, report);
      } catch (const Error& error) {
        throw Error("object " + std::to_string(*i + 1) + ": " + error.what());
      }
    }
  });
  if (progress) {
    progress(1);
  }
  return objects;
}

STROKECUT_DEFINE Plane<std::uint16_t> object_ids(const std::vector<Object>& objects,
                                                 Size image_size) {
  check_image_size(image_size);
  if (objects.size() > max_object_ids) {
    throw Error("an image of ids holds " + std::to_string(max_object_ids) + " objects, not " +
                std::to_string(objects.size()));
  }
  std::vector<std::ptrdiff_t> areas;
  for (const Object& object : objects) {
    require(intersection(object.bounds, Rect::of(image_size)) == object.bounds,
            "an object reaches outside the image");
    require(object.mask.size() == object.bounds.size() &&
                object.confidence.size() == object.bounds.size(),
            "an object's mask and confidence must have the size of its bounds");
    areas.push_back(area_of(object.spans()));
  }
  const auto wins = [&](int challenger, int holder, Point pixel) {
    const auto confidence_of = [&](int i) {
      return at(objects, i).confidence(pixel - at(objects, i).bounds.corner());
    };
    const int own = confidence_of(challenger);
    const int other = confidence_of(holder);
    const bool lies_on_it = 2 * at(areas, challenger) < at(areas, holder);
    return own >= other || (lies_on_it && other != detail::marked_confidence);
  };

  std::vector<int> largest_first(objects.size());
  std::iota(largest_first.begin(), largest_first.end(), 0);
  std::stable_sort(largest_first.begin(), largest_first.end(),
                   [&](int a, int b) { return at(areas, a) > at(areas, b); });
  Plane<std::uint16_t> ids(image_size);
  for (const int i : largest_first) {
    for (const Span& span : at(objects, i).spans()) {
      for (int x = span.begin; x < span.end; ++x) {
        if (std::uint16_t& id = ids(x, span.y); id == 0 || wins(i, id - 1, {x, span.y})) {
          id = static_cast<std::uint16_t>(i + 1);
        }
      }
    }
  }
  return ids;
}

}  // namespace strokecut
