// Draws what NcCut sees, as its paper's Fig. 5 and 6 do. The panels are the superpixels and the T
// map, then the I map and the forest: magenta to a parent, green where pruned, yellow where linked.

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <filesystem>
#include <string>
#include <vector>

#include "strokecut/io.hpp"
#include "strokecut/methods/nc_cut.hpp"
#include "strokecut/output/overlay.hpp"
#include "strokecut/segmenter.hpp"
#include "strokecut/superpixel/region_statistics.hpp"

namespace sc = strokecut;

namespace {

using Rgb = std::array<std::uint8_t, 3>;
constexpr Rgb white = {255, 255, 255};
constexpr Rgb magenta = {230, 40, 200};
constexpr Rgb green = {0, 220, 70};
constexpr Rgb yellow = {255, 220, 0};
constexpr int zoom = 3;  // Pixels along a working pixel's side.

Rgb grey(double value) {
  const auto level = static_cast<std::uint8_t>(255 * std::clamp(value, 0.0, 1.0));
  return {level, level, level};
}

void draw_line(sc::Plane<Rgb>& panel, sc::Point from, sc::Point to, Rgb colour) {
  const sc::Point way = to - from;
  const int steps = std::max({std::abs(way.x), std::abs(way.y), 1});
  for (int i = 0; i <= steps; ++i) {
    panel(from + sc::Point{way.x * i / steps, way.y * i / steps}) = colour;
  }
}

void draw_dot(sc::Plane<Rgb>& panel, sc::Point centre, Rgb colour) {
  const sc::Rect dot =
      intersection(sc::Rect{centre.x, centre.y, 1, 1}.grown(2), sc::Rect::of(panel.size()));
  panel.paste(sc::Plane<Rgb>(dot.size(), colour), sc::Rect::of(dot.size()), dot.corner());
}

/// `colour_of(place, region, on_border)` for each pixel of a panel.
template <class ColourOf>
sc::Plane<Rgb> panel_of(const sc::Superpixels& regions, const ColourOf& colour_of) {
  sc::Plane<Rgb> panel({zoom * regions.labels.width(), zoom * regions.labels.height()});
  const auto region_at = [&](int x, int y) { return regions.labels(x / zoom, y / zoom); };
  for (int y = 0; y < panel.height(); ++y) {
    for (int x = 0; x < panel.width(); ++x) {
      const int region = region_at(x, y);
      const bool on_border =
          region != region_at(std::max(x - 1, 0), y) || region != region_at(x, std::max(y - 1, 0));
      panel(x, y) = colour_of(sc::Point{x / zoom, y / zoom}, region, on_border);
    }
  }
  return panel;
}

void draw_forest(sc::Plane<Rgb>& panel, const sc::CutImage& image,
                 const sc::BackgroundForest& state) {
  const int width = image.size().width;
  const auto columns =
      sc::sum_over_regions<std::ptrdiff_t>(image.superpixels, [=](auto i) { return i % width; });
  const auto rows =
      sc::sum_over_regions<std::ptrdiff_t>(image.superpixels, [=](auto i) { return i / width; });
  const auto centre = [&](int r) {
    return sc::Point{static_cast<int>(zoom * columns[r] / image.areas[r]) + zoom / 2,
                     static_cast<int>(zoom * rows[r] / image.areas[r]) + zoom / 2};
  };
  for (const int link : state.links) {
    const auto& edge = sc::at(image.graph.edges(), link);
    draw_line(panel, centre(edge.first), centre(edge.second), yellow);
  }
  for (int r = 0; r < image.superpixels.count; ++r) {
    const sc::Candidate candidate = sc::at(state.candidates, r);
    const bool pruned = candidate == sc::Candidate::background;
    if (const int parent = sc::at(state.forest, r).parent; parent != sc::ForestNode::none) {
      draw_line(panel, centre(r), centre(parent), pruned ? green : magenta);
    }
    if (candidate != sc::Candidate::none) {
      draw_dot(panel, centre(r), pruned ? green : yellow);
    }
  }
}

void draw(const std::filesystem::path& input, sc::Rect box, const std::filesystem::path& output) {
  sc::require(!exists(output) || !equivalent(input, output), "the output would replace the image");
  sc::BackgroundForest state;
  sc::NcCut::Options options;
  options.on_forest = [&](const sc::BackgroundForest& now) {
    if (now.iteration == 0) {
      state = now;
    }
  };
  sc::Segmenter<sc::NcCut> segmenter(sc::load_image(input), options);
  sc::Seeds seeds(segmenter.image().size());
  seeds.set_region(box);
  const sc::Image photo = sc::overlay(segmenter.image(), segmenter.run(seeds).labels);

  const sc::Grid& grid = segmenter.grid();
  const sc::CutImage& image = segmenter.prepared().image;
  const auto strength = [&](int region) { return sc::at(state.forest, region).strength; };
  std::array panels = {
      panel_of(image.superpixels,
               [&](sc::Point place, int, bool on_border) {
                 const auto* pixel =
                     photo.row<std::uint8_t>(grid.centre_y(place.y)) + 3 * grid.centre_x(place.x);
                 return on_border ? white : Rgb{pixel[0], pixel[1], pixel[2]};
               }),
      panel_of(image.superpixels, [&](sc::Point, int r, bool) { return grey(strength(r).truth); }),
      panel_of(image.superpixels,
               [&](sc::Point, int r, bool) { return grey(4 * strength(r).indeterminacy); }),
      panel_of(image.superpixels,
               [&](sc::Point, int r, bool) { return grey(strength(r).truth / 2); })};
  draw_forest(panels.back(), image, state);

  const auto [width, height] = panels[0].size();
  sc::Plane<Rgb> sheet({2 * width, 2 * height});
  for (int i = 0; i < sc::count_of(panels); ++i) {
    sheet.paste(sc::at(panels, i), {0, 0, width, height}, {i % 2 * width, i / 2 * height});
  }
  sc::save_image(output, sc::ImageView(sheet.data()->data(), sheet.size(), sc::layout::rgb));
}

}  // namespace

int main(int count, char** arguments) {
  sc::Rect box;
  if (char rest = 0; count != 4 || std::sscanf(arguments[2], "%9d,%9d,%9d,%9d%c", &box.x, &box.y,
                                               &box.width, &box.height, &rest) != 4) {
    std::fputs("usage: strokecut-forest IMAGE X,Y,W,H OUT.png\n", stderr);
    return 2;
  }
  try {
    draw(arguments[1], box, arguments[3]);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "strokecut-forest: %s\n", error.what());
    return dynamic_cast<const sc::Error*>(&error) != nullptr ? 2 : 1;
  }
}
