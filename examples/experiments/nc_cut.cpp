// The experiments of Xian, Zhang, Cheng, Xu and Ding, for Options::paper() and the default.

#include "strokecut/methods/nc_cut.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "experiments.hpp"
#include "strokecut/core/random.hpp"
#include "strokecut/methods/grab_cut.hpp"
#include "strokecut/metrics/boundary.hpp"
#include "strokecut/metrics/partition.hpp"

namespace strokecut::experiments {
namespace nc_cut {

struct Variant {
  std::string name;
  std::function<LabelMap(const Image&, const Seeds&)> mask;
};

template <Method M>
Variant variant(const std::string& name, bool paper, const typename M::Options& options) {
  return {name + (paper ? ", `paper()`" : ", default"),
          [=](const Image& image, const Seeds& seeds) {
            return Segmenter<M>(image, options).run(seeds).labels;
          }};
}

NcCut::Options options_for(bool paper) {
  return paper ? NcCut::Options::paper() : NcCut::Options();
}

/// GrabCut, NC-Cut₀ and NC-Cut.
void add_methods(bool paper, std::vector<Variant>& variants) {
  NcCut::Options determinate = options_for(paper);
  determinate.indeterminacy = false;
  variants.push_back(
      variant<GrabCut>("GrabCut", paper, paper ? CutOptions::paper() : CutOptions()));
  variants.push_back(variant<NcCut>("NC-Cut₀", paper, determinate));
  variants.push_back(variant<NcCut>("NC-Cut", paper, options_for(paper)));
}

std::vector<Variant> methods() {
  std::vector<Variant> variants;
  add_methods(true, variants);
  add_methods(false, variants);
  return variants;
}

/// An octagon round the object. Each side moves a random share, from `least` to `most`, of its way
/// from the object to the image's furthest corner, as a side of the suites' boxes does.
Polygon octagon_round(const app::Case& given, float least, float most, Random& random) {
  const auto [width, height] = given.image.size();
  const Spans object = spans_of(given.hard_truth(), background);
  const Polygon corners = {{0, 0}, {width, 0}, {width, height}, {0, height}};
  Polygon polygon = corners;
  for (const Point normal :
       {Point{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}) {
    const auto along = [normal](Point point) { return point.x * normal.x + point.y * normal.y; };
    int inner = -width - height;
    for (const Span& span : object) {
      inner = std::max({inner, along({span.begin, span.y}) + 1, along({span.end, span.y}) + 1});
    }
    int outer = inner;
    for (const Point corner : corners) {
      outer = larger(outer, along(corner));
    }
    const float share = least + (most - least) * random.uniform();
    const int limit = inner + static_cast<int>(share * static_cast<float>(outer - inner));
    Polygon clipped;  // By Sutherland and Hodgman's method.
    Point from = polygon.back();
    for (const Point to : polygon) {
      if ((along(from) > limit) != (along(to) > limit)) {
        const Point way = to - from;
        const int part = limit - along(from);
        clipped.push_back(from + Point{way.x * part / along(way), way.y * part / along(way)});
      }
      if (along(to) <= limit) {
        clipped.push_back(to);
      }
      from = to;
    }
    polygon = std::move(clipped);
  }
  return polygon;
}

void print_header() {
  std::puts(
      "| regions | method | ERR | RI | GCE | BDE | IoU |\n| --- | --- | --- | --- | --- | --- | "
      "--- |");
}

void print_rows(const char* regions, const std::vector<app::Case>& cases,
                const std::vector<Variant>& variants) {
  for (const Variant& variant : variants) {
    std::array<double, 5> sums = {};
    for (const app::Case& given : cases) {
      const LabelMap mask = variant.mask(given.image, given.seeds);
      const app::Scores scores = app::score(given, mask);
      const Overlap overlap = given.overlap(mask);
      sums = {sums[0] + scores.error, sums[1] + rand_index(overlap),
              sums[2] + global_consistency_error(overlap),
              sums[3] + boundary_displacement_error(mask, given.hard_truth()),
              sums[4] + scores.miou};
    }
    const double count = count_of(cases);
    std::printf("| %s | %s | %.1f | %.3f | %.3f | %.1f | %.3f |\n", regions, variant.name.c_str(),
                sums[0] / count, sums[1] / count, sums[2] / count, sums[3] / count,
                sums[4] / count);
    std::fflush(stdout);  // A row can take a minute.
  }
}

void print_measures(const Data& data, const std::string& set,
                    const std::vector<Variant>& variants) {
  print_header();
  for (const char* boxes : {"loose", "tight"}) {
    print_rows(boxes, data.load(set + "-" + boxes), variants);
  }
}

void polygons(const Data& data) {
  print_header();
  auto cases = data.load("grabcut50-tight");
  Random random(1);
  for (const bool loose : {true, false}) {
    for (app::Case& given : cases) {
      given.seeds.set_region(loose ? octagon_round(given, 0.3F, 0.9F, random)
                                   : octagon_round(given, 0.02F, 0.12F, random));
    }
    print_rows(loose ? "loose" : "tight", cases, methods());
  }
}

void weak_links(const Data& data) {
  NcCut::Options options = NcCut::Options::paper();
  options.link_weight = 1;
  print_measures(data, "grabcut50",
                 {variant<NcCut>("NC-Cut without η on the links", true, options)});
}

void forest_update(const Data& data) {
  std::vector<Variant> variants;
  for (const bool paper : {true, false}) {
    const auto add = [&](const char* name, bool pruning, bool linking) {
      NcCut::Options options = options_for(paper);
      options.pruning = pruning;
      options.linking = linking;
      variants.push_back(variant<NcCut>(name, paper, options));
    };
    add("neither", false, false);
    add("pruning", true, false);
    add("linking", false, true);
    add("both", true, true);
  }
  print_header();
  print_rows("loose", data.load("grabcut50-loose"), variants);
}

/// Moves each side the same share of its way to the image's border, until the area has grown by the
/// factor `looseness`; none if that takes the whole image.
std::optional<Rect> loosened(Rect box, Size image, double looseness) {
  constexpr int steps = 200;
  for (int step = 0; step < steps; ++step) {
    const auto moved = [&](int from, int to) { return from + (to - from) * step / steps; };
    const Rect loose =
        Rect::from_edges(moved(box.x, 0), moved(box.y, 0), moved(box.right(), image.width),
                         moved(box.bottom(), image.height));
    if (static_cast<double>(loose.size().area()) >=
        looseness * static_cast<double>(box.size().area())) {
      return loose;
    }
  }
  return std::nullopt;
}

Rect bounds_of_object(const app::Case& given) {
  return bounds_of(spans_of(given.hard_truth(), background));
}

void looseness(const Data& data) {
  constexpr std::array factors = {1.0, 1.2, 1.4, 1.6, 1.8, 2.0};
  auto cases = data.load("grabcut50-tight");
  std::erase_if(cases, [&](const app::Case& given) {
    return !loosened(bounds_of_object(given), given.image.size(), factors.back());
  });
  require(!cases.empty(), "no object leaves room for a box of twice its area");
  std::printf("| IoU on %d images, at looseness |", count_of(cases));
  for (const double factor : factors) {
    std::printf(" %.1f |", factor);
  }
  std::printf("\n| --- | --- | --- | --- | --- | --- | --- |");
  for (const Variant& variant : methods()) {
    std::printf("\n| %s |", variant.name.c_str());
    for (const double factor : factors) {
      double sum = 0;
      for (const app::Case& given : cases) {
        Seeds seeds(given.image.size());
        seeds.set_region(loosened(bounds_of_object(given), seeds.size(), factor).value());
        sum += app::score(given, variant.mask(given.image, seeds)).miou;
      }
      std::printf(" %.3f |", sum / count_of(cases));
    }
  }
  std::puts("");
}

}  // namespace nc_cut

std::vector<Experiment> nc_cut_experiments() {
  using namespace nc_cut;
  return {{"nccut-table3", "NC-Cut's Table III: five measures on grabcut50",
           [](const Data& data) { print_measures(data, "grabcut50", methods()); }},
          {"nccut-table4", "NC-Cut's Table IV, with ecssd in place of MSRA",
           [](const Data& data) { print_measures(data, "ecssd", methods()); }},
          {"nccut-polygons", "NC-Cut's Table III, with octagons in place of boxes", polygons},
          {"nccut-links", "NC-Cut's Table III, with links that leave superpixels divisible",
           weak_links},
          {"nccut-looseness", "NC-Cut's Fig. 11: ever looser boxes", looseness},
          {"nccut-forest", "NC-Cut with pruning and linking on and off", forest_update}};
}

}  // namespace strokecut::experiments
