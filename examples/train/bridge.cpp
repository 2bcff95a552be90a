// The library's superpixels, features and diffusions behind a C interface, for bridge.py. Arrays
// are row-major and without padding.

#include <algorithm>
#include <cstdint>
#include <memory>

#include "strokecut/image/read_colours.hpp"
#include "strokecut/methods/fusion/candidates.hpp"
#include "strokecut/methods/fusion/edge_features.hpp"
#include "strokecut/methods/fusion/graph_network.hpp"
#include "strokecut/methods/fusion/pixel_features.hpp"
#include "strokecut/pipeline/correction.hpp"

namespace {

namespace sc = strokecut;
namespace fusion = strokecut::detail::fusion;
namespace nn = strokecut::detail::nn;

struct Picture {
  sc::simd::Lanes lanes = sc::simd::widest_lanes();
  fusion::Scene scene;
  nn::Matrix node_features;
  fusion::DiffusionBank bank;
  nn::Matrix messages;

  [[nodiscard]] int nodes() const { return scene.nodes.count(); }
  void spread(int channels) {
    bank.diffuse(messages);
    if (channels == messages.columns()) {
      const nn::View pooled = messages.view().from_column(2 * sc::simd::pack_size);
      scene.colours.pool(pooled, fusion::GraphNetwork::global_channels, {});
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
  const sc::detail::Constraints constraints(seeds, {}, {static_cast<sc::Label>(raw.label)});
  const sc::Grid grid = sc::Grid::of(sc::Rect::of(size));
  sc::Prompt prompt = sc::detail::shrink_seeds(constraints, grid);
  if (raw.previous != nullptr) {
    const sc::LabelMap previous = as_labels(raw.previous, size);
    sc::detail::add_correction(prompt, constraints, grid, previous,
                               sc::detail::contradictions(seeds.marked(), {}, previous));
  }
  return {std::move(prompt), constraints.index_of(static_cast<sc::Label>(raw.label))};
}

void copy_transposed(const nn::Matrix& table, int rows, int columns, float* out) {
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
  picture->scene = fusion::Scene(
      sc::read_colours(image, grid, sc::Rect::of(grid.size), sc::robust_range(image, all)),
      superpixels);
  picture->node_features = fusion::node_features(picture->scene);
  picture->messages = nn::Matrix(nn::padded(picture->nodes()), fusion::message_size);
  counts[0] = picture->nodes();
  counts[1] = sc::count_of(picture->scene.nodes.graph.edges());
  counts[2] = grid.size.width;
  counts[3] = grid.size.height;
  return picture.release();
}

void picture_delete(Picture* picture) { delete picture; }

void picture_cells(const Picture* picture, float* lab, std::int32_t* nodes) {
  const fusion::Scene& scene = picture->scene;
  std::copy(scene.superpixels.labels.begin(), scene.superpixels.labels.end(), nodes);
  for (int i = 0; i < scene.lab.size().area(); ++i) {
    lab = std::copy_n(scene.lab[i].begin(), 3, lab);
  }
}

void picture_nodes(const Picture* picture, float* centres, float* masses, float* features) {
  const fusion::Nodes& nodes = picture->scene.nodes;
  for (int node = 0; node < nodes.count(); ++node) {
    *centres++ = nodes.x[node];
    *centres++ = nodes.y[node];
    *masses++ = nodes.mass[node];
  }
  copy_transposed(picture->node_features, fusion::node_feature::count, nodes.count(), features);
}

void picture_edges(const Picture* picture, std::int32_t* ends, float* features) {
  const auto& edges = picture->scene.nodes.graph.edges();
  for (const auto& edge : edges) {
    *ends++ = edge.first;
    *ends++ = edge.second;
  }
  copy_transposed(fusion::edge_features(picture->scene, picture->node_features),
                  fusion::edge_feature::count, sc::count_of(edges), features);
}

void picture_factorise(Picture* picture, const float* conductances) {
  const fusion::Nodes& nodes = picture->scene.nodes;
  picture->bank = fusion::DiffusionBank(nodes.graph, {nodes.graph, nodes.centres()}, nodes.mass,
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
  const fusion::Nodes& nodes = picture->scene.nodes;
  const nn::View adjoint = picture->messages;
  const auto scale_rows = [&](nn::ConstView in, nn::View out, bool divide) {
    sc::simd::dispatch(picture->lanes, [&]<int N>() STROKECUT_KERNEL {
      for (int node = 0; node < nodes.count(); ++node) {
        const float gain = divide ? 1 / nodes.mass[node] : nodes.mass[node];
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
    for (const auto& edge : nodes.graph.edges()) {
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
                         float* features, float* tallies) {
  const fusion::Scene& scene = picture->scene;
  const auto [prompt, label] = prompt_of(*raw, scene.lab.size());
  const fusion::SeedShares shares(scene, prompt);
  const nn::Matrix table = fusion::PromptFeatures(scene, prompt, shares, picture->lanes).of(label);
  copy_transposed(table, fusion::prompt_feature::count, picture->nodes(), features);

  sc::BytePlane kinds(prompt.size());
  std::transform(prompt.seeds.begin(), prompt.seeds.end(), truth, kinds.begin(),
                 [](std::uint8_t seed, std::uint8_t known) {
                   return known > 1 ? sc::unmarked : known + (seed == sc::unmarked ? 0 : 2);
                 });
  copy_transposed(fusion::label_shares(scene, kinds, 4), 4, picture->nodes(), tallies);
}

/// The features and indices of the unmarked pixels that `logits` leave open. Returns their number.
int picture_pixel_cues(const Picture* picture, const RawPrompt* raw, const float* logits,
                       float* features, std::int32_t* indices) {
  const fusion::Scene& scene = picture->scene;
  const sc::Prompt prompt = prompt_of(*raw, scene.lab.size()).first;
  const fusion::SeedShares shares(scene, prompt);
  nn::Matrix both(2, picture->nodes());
  std::copy_n(logits, picture->nodes(), both[1]);
  const auto candidates = fusion::candidate_labels(scene.nodes, both, shares.seeded);
  fusion::PixelFeatures maker(scene, picture->node_features, picture->lanes);
  int count = 0;
  for (int node = 0; node < picture->nodes(); ++node) {
    if (!candidates[node].is_contested()) {
      continue;
    }
    const nn::Matrix& table = maker.of(
        node, [&](int other) { return logits[other]; }, shares.outlines[1], shares.outlines[0]);
    int column = 0;
    for (const sc::Span& span : scene.nodes.spans(node)) {
      for (int x = span.begin; x < span.end; ++x, ++column) {
        if (prompt.seeds(x, span.y) == sc::unmarked) {
          indices[count++] = span.y * prompt.size().width + x;
          for (int feature = 0; feature < fusion::pixel_feature::count; ++feature) {
            *features++ = table[feature][column];
          }
        }
      }
    }
  }
  return count;
}

}  // extern "C"
