// The library's superpixels, cues and diffusions behind a C interface, for bridge.py. Arrays are
// row-major and without padding.

#include <algorithm>
#include <cstdint>
#include <memory>

#include "strokecut/image/read_colours.hpp"
#include "strokecut/methods/fusion/contest.hpp"
#include "strokecut/methods/fusion/edge_cues.hpp"
#include "strokecut/methods/fusion/network.hpp"
#include "strokecut/methods/fusion/pixel_cues.hpp"
#include "strokecut/pipeline/correction.hpp"

namespace {

namespace sc = strokecut;
namespace fitted = strokecut::fitted;

static_assert(fitted::layer::look_cues.inputs == fitted::node_cue::count);
static_assert(fitted::layer::edge_cues.inputs == fitted::edge_cue::count);
static_assert(fitted::layer::node_prompt.inputs == fitted::prompt_cue::count);
static_assert(fitted::layer::pixel_first.inputs == fitted::pixel_cue::count);

struct Picture {
  sc::simd::Lanes lanes = sc::simd::widest_lanes();
  fitted::Scene scene;
  fitted::Table node_cues;
  fitted::DiffusionBank bank;
  fitted::Table messages;

  [[nodiscard]] int nodes() const { return scene.mosaic.count(); }
  void spread(int channels) {
    bank.spread(messages.read(), messages.write());
    if (channels == messages.columns()) {
      const fitted::Rows pooled = messages.write().from_column(2 * sc::simd::pack_size);
      scene.colours.spread(pooled, pooled, fitted::Network::global_channels, lanes);
    }
  }
};

/// As bridge.py's RawPrompt.
struct RawPrompt {
  const std::uint8_t* marks;     // Ids, or `unmarked`.
  const std::uint8_t* previous;  // Ids; may be null.
  const sc::Point* polygon;
  int corners;
  int label;
};

sc::LabelMap as_labels(const std::uint8_t* ids, sc::Size size) {
  return sc::LabelMap::from_ids(size, [&](int x, int y) { return ids[y * size.width + x]; });
}

/// The prompt as Segmenter would hand it to Fusion, and the index of the label in question.
std::pair<sc::Prompt, int> prompt_of(const RawPrompt& raw, sc::Size size) {
  sc::Seeds seeds(size);
  seeds.add_raster(as_labels(raw.marks, size), sc::unmarked);
  if (raw.corners > 0) {
    seeds.set_region(sc::Polygon(raw.polygon, raw.polygon + raw.corners));
  }
  const sc::Constraints constraints(seeds, {}, {static_cast<sc::Label>(raw.label)});
  const sc::Grid grid = sc::Grid::of(sc::Rect::of(size));
  sc::Prompt prompt = sc::shrink_seeds(constraints, grid);
  if (raw.previous != nullptr) {
    const sc::LabelMap previous = as_labels(raw.previous, size);
    sc::add_correction(prompt, constraints, grid, previous,
                       sc::contradictions(seeds.marked(), {}, previous));
  }
  return {std::move(prompt), constraints.index_of(static_cast<sc::Label>(raw.label))};
}

void copy_transposed(const fitted::Table& table, int rows, int columns, float* out) {
  for (int column = 0; column < columns; ++column) {
    for (int row = 0; row < rows; ++row) {
      *out++ = table[row][column];
    }
  }
}

}  // namespace

extern "C" {

/// `counts` receives the numbers of nodes, of edges, and of the grid's columns and rows.
Picture* picture_new(const std::uint8_t* rgb, int width, int height, int cells, int superpixels,
                     int* counts) {
  const sc::ImageView image(rgb, {width, height}, sc::layout::rgb);
  const sc::Rect all = sc::Rect::of(image.size());
  auto picture = std::make_unique<Picture>();
  const sc::Grid grid = sc::Grid::with_cells(all, cells);
  picture->scene = fitted::Scene(
      sc::read_colours(image, grid, sc::Rect::of(grid.size), sc::robust_range(image, all)),
      superpixels);
  picture->node_cues = fitted::node_cues(picture->scene);
  picture->messages =
      fitted::Table(fitted::padded(picture->nodes()), fitted::layer::round(0).message.outputs);
  counts[0] = picture->nodes();
  counts[1] = sc::count_of(picture->scene.mosaic.graph.edges());
  counts[2] = grid.size.width;
  counts[3] = grid.size.height;
  return picture.release();
}

void picture_delete(Picture* picture) { delete picture; }

void picture_cells(const Picture* picture, float* lab, std::int32_t* nodes) {
  const fitted::Scene& scene = picture->scene;
  std::copy(scene.superpixels.labels.begin(), scene.superpixels.labels.end(), nodes);
  for (int i = 0; i < scene.lab.size().area(); ++i) {
    lab = std::copy_n(scene.lab[i].begin(), 3, lab);
  }
}

void picture_nodes(const Picture* picture, float* centres, float* masses, float* cues) {
  const fitted::Mosaic& mosaic = picture->scene.mosaic;
  for (int node = 0; node < mosaic.count(); ++node) {
    *centres++ = mosaic.x[node];
    *centres++ = mosaic.y[node];
    *masses++ = mosaic.mass[node];
  }
  copy_transposed(picture->node_cues, fitted::node_cue::count, mosaic.count(), cues);
}

void picture_edges(const Picture* picture, std::int32_t* ends, float* cues) {
  const auto& edges = picture->scene.mosaic.graph.edges();
  for (const auto& edge : edges) {
    *ends++ = edge.first;
    *ends++ = edge.second;
  }
  copy_transposed(fitted::edge_cues(picture->scene, picture->node_cues), fitted::edge_cue::count,
                  sc::count_of(edges), cues);
}

void picture_factorise(Picture* picture, const float* conductances) {
  const fitted::Mosaic& mosaic = picture->scene.mosaic;
  picture->bank = fitted::DiffusionBank(mosaic.graph, {mosaic.graph, mosaic.places()}, mosaic.mass,
                                        {conductances, sc::simd::pack_size});
}

void picture_spread(Picture* picture, int channels, const float* in, float* out) {
  for (int node = 0; node < picture->nodes(); ++node) {
    std::copy_n(in + node * channels, channels, picture->messages[node]);
  }
  picture->spread(channels);
  for (int node = 0; node < picture->nodes(); ++node) {
    std::copy_n(picture->messages[node], channels, out + node * channels);
  }
}

/// Each spreading operator S is symmetric under the masses A, so Sᵀg = A S A⁻¹ g. With λ = S A⁻¹ g
/// and the output x, an edge's conductance has the gradient −(λi − λj)(xi − xj), which is added.
void picture_spread_back(Picture* picture, int channels, const float* output,
                         const float* output_gradient, float* input_gradient,
                         float* conductance_gradient) {
  constexpr int pack = sc::simd::pack_size;
  const fitted::Mosaic& mosaic = picture->scene.mosaic;
  const fitted::Rows adjoint = picture->messages.write();
  const auto scale_rows = [&](fitted::Operand in, fitted::Rows out, bool divide) {
    sc::simd::dispatch(picture->lanes, [&]<int N>() STROKECUT_KERNEL {
      for (int node = 0; node < mosaic.count(); ++node) {
        const float gain = divide ? 1 / mosaic.mass[node] : mosaic.mass[node];
        for (int i = 0; i < channels; i += pack) {
          (sc::simd::Floats<N>::load(in.data + node * in.row_step + i) * gain).store(out[node] + i);
        }
      }
    });
  };
  scale_rows({output_gradient, channels}, adjoint, true);
  picture->spread(channels);
  scale_rows(adjoint, {input_gradient, channels}, false);
  sc::simd::dispatch(picture->lanes, [&]<int N>() STROKECUT_KERNEL {
    using Floats = sc::simd::Floats<N>;
    for (const auto& edge : mosaic.graph.edges()) {
      Floats gradient = Floats::load(conductance_gradient);
      for (const int lane : {0, pack}) {
        gradient -=
            (Floats::load(adjoint[edge.first] + lane) - Floats::load(adjoint[edge.second] + lane)) *
            (Floats::load(output + edge.first * channels + lane) -
             Floats::load(output + edge.second * channels + lane));
      }
      gradient.store(conductance_gradient);
      conductance_gradient += pack;
    }
  });
}

/// `truth` is 1 for the label, 0 for the rest, and more where unknown. `tallies` receives for each
/// node the shares of its pixels that are unmarked 0, unmarked 1, seeded 0 and seeded 1.
void picture_prompt_cues(const Picture* picture, const RawPrompt* raw, const std::uint8_t* truth,
                         float* cues, float* tallies) {
  const fitted::Scene& scene = picture->scene;
  const auto [prompt, label] = prompt_of(*raw, scene.lab.size());
  const fitted::SeedCensus census(scene, prompt);
  const fitted::Table table = fitted::PromptCues(scene, prompt, census, picture->lanes).of(label);
  copy_transposed(table, fitted::prompt_cue::count, picture->nodes(), cues);

  sc::BytePlane kinds(prompt.size());
  std::transform(prompt.seeds.begin(), prompt.seeds.end(), truth, kinds.begin(),
                 [](std::uint8_t seed, std::uint8_t known) {
                   return known > 1 ? sc::unmarked : known + (seed == sc::unmarked ? 0 : 2);
                 });
  copy_transposed(fitted::label_shares(scene, kinds, 4), 4, picture->nodes(), tallies);
}

/// The cues and indices of the unmarked pixels that `logits` leave open. Returns their number.
int picture_pixel_cues(const Picture* picture, const RawPrompt* raw, const float* logits,
                       float* cues, std::int32_t* indices) {
  const fitted::Scene& scene = picture->scene;
  const sc::Prompt prompt = prompt_of(*raw, scene.lab.size()).first;
  const fitted::SeedCensus census(scene, prompt);
  fitted::Table both(2, picture->nodes());
  std::copy_n(logits, picture->nodes(), both[1]);
  const auto contests = fitted::contests(scene.mosaic, both, census.seeded);
  fitted::PixelCues maker(scene, picture->node_cues, picture->lanes);
  int count = 0;
  for (int node = 0; node < picture->nodes(); ++node) {
    if (!contests[node].is_open()) {
      continue;
    }
    const fitted::Table& table = maker.of(
        node, [&](int other) { return logits[other]; }, census.outlines[1], census.outlines[0]);
    int column = 0;
    for (const sc::Span& span : scene.mosaic.spans(node)) {
      for (int x = span.begin; x < span.end; ++x, ++column) {
        if (prompt.seeds(x, span.y) == sc::unmarked) {
          indices[count++] = span.y * prompt.size().width + x;
          for (int cue = 0; cue < fitted::pixel_cue::count; ++cue) {
            *cues++ = table[cue][column];
          }
        }
      }
    }
  }
  return count;
}

}  // extern "C"
