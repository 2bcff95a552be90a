// Fusion's superpixels, features and diffusions, for the trainer.

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <optional>

#include "conversions.hpp"
#include "module.hpp"
#include "strokecut/image/read_colours.hpp"
#include "strokecut/methods/fusion.hpp"
#include "strokecut/methods/fusion/candidates.hpp"
#include "strokecut/methods/fusion/edge_features.hpp"
#include "strokecut/methods/fusion/graph_network.hpp"
#include "strokecut/methods/fusion/pixel_features.hpp"
#include "strokecut/methods/fusion/weights_layout.hpp"
#include "strokecut/pipeline/correction.hpp"
#include "strokecut/pipeline/follow_sighting.hpp"

namespace strokecut::python::train {
namespace {

namespace fusion = detail::fusion;
namespace nn = detail::nn;

using Table = Input<float, 2>;
using WritableTable = nb::ndarray<float, nb::ndim<2>, nb::c_contig, nb::device::cpu>;

/// An array of `value_at(row, column)`.
template <class ValueAt>
auto table_of(int rows, int columns, const ValueAt& value_at) {
  Plane<decltype(value_at(0, 0))> table({columns, rows});
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      table(column, row) = value_at(row, column);
    }
  }
  return array_of(std::move(table));
}

/// From a row for each feature to a row for each item.
Output<float> transposed(const nn::Matrix& matrix, int features, int items) {
  return table_of(items, features, [&](int item, int feature) { return matrix[feature][item]; });
}

template <class Array>
void check_shape(const Array& array, int rows, int columns) {
  require(array.shape(0) == extent(rows) && array.shape(1) == extent(columns),
          "an array has the wrong shape");
}

/// An image on the grid that Segmenter would choose for a prompt, and the latest prompt on it.
class Picture {
 public:
  /// Nothing if the object network would answer alone. Without `locates`, it is never asked.
  static std::optional<Picture> make(const Image& image, const Seeds& seeds, Label id,
                                     const fitted::Weights& weights, int working_pixels,
                                     int superpixels, bool locates) {
    Picture picture(image, weights, locates);
    Scale& scale = picture.options_.scale;
    scale.working_pixels = working_pixels;
    const detail::Constraints constraints(seeds, {}, {id});
    const auto sighting = picture.locate(constraints, nullptr);
    if (constraints.ids.size() < 2 || constraints.settles_everything() ||
        (sighting && sighting->is_final)) {
      return std::nullopt;
    }
    const Grid& grid = picture.grid_ =
        detail::grid_round(sighting ? sighting->bounds : Rect(), constraints, scale);
    picture.scene_ = fusion::Scene(
        read_colours(image, grid, Rect::of(grid.size), robust_range(image, grid.window)),
        superpixels);
    picture.node_features_ = fusion::node_features(picture.scene_);
    picture.messages_ = nn::Matrix(nn::padded(picture.count()), fusion::message_size);
    picture.label_ = constraints.index_of(id);
    picture.set_prompt(constraints, sighting);
    return picture.scene_.is_sliver() ? std::nullopt : std::optional(std::move(picture));
  }

  /// Makes the prompt that of a correction to `previous`.
  void correct(const Seeds& seeds, const LabelMap& previous) {
    require(seeds.size() == image_.size() && previous.size() == image_.size(),
            "the correction has another size than the image");
    const detail::Constraints constraints(seeds, {}, ids_);
    set_prompt(constraints, locate(constraints, &previous));
    detail::add_correction(prompt_, constraints, grid_, previous,
                           detail::contradictions(seeds.marked(), {}, previous));
  }

  [[nodiscard]] nb::dict describe() const {
    const fusion::Nodes& nodes = scene_.nodes;
    const auto& edges = nodes.graph.edges();
    const Rect window = grid_.window;
    nb::dict parts;
    parts["window"] = nb::make_tuple(window.x, window.y, window.width, window.height);
    parts["lab"] = table_of(static_cast<int>(grid_.size.area()), 3,
                            [&](int pixel, int c) { return at(scene_.lab.channels, c)[pixel]; });
    parts["node_of_pixel"] = array_of(scene_.superpixels.labels);
    parts["centres"] = table_of(
        count(), 2, [&](int node, int axis) { return (axis == 0 ? nodes.x : nodes.y)[node]; });
    parts["masses"] = table_of(count(), 1, [&](int node, int) { return nodes.mass[node]; });
    parts["node_features"] = transposed(node_features_, fusion::node_feature::count, count());
    parts["ends"] = table_of(count_of(edges), 2, [&](int edge, int end) {
      return end == 0 ? at(edges, edge).first : at(edges, edge).second;
    });
    parts["edge_features"] = transposed(fusion::edge_features(scene_, node_features_),
                                        fusion::edge_feature::count, count_of(edges));
    return parts;
  }

  void factorise(const Table& conductances) {
    const fusion::Nodes& nodes = scene_.nodes;
    check_shape(conductances, count_of(nodes.graph.edges()), fusion::diffusion_count);
    bank_ = fusion::DiffusionBank(nodes.graph, {nodes.graph, nodes.centres()}, nodes.mass,
                                  {conductances.data(), fusion::diffusion_count});
  }

  /// Spreads the first two packs of channels by diffusion, and a third, if any, over the palette.
  void spread(const Table& in, const WritableTable& out) { spread_scaled(in, out, false); }

  /// Each spreading operator S is symmetric under the masses A, so Sᵀg = A S A⁻¹ g. With λ = S A⁻¹
  /// g and the output x, an edge's conductance has the gradient −(λi − λj)(xi − xj), which is
  /// added.
  void spread_back(const Table& output, const Table& output_gradient,
                   const WritableTable& input_gradient, const WritableTable& conductance_gradient) {
    constexpr int pack = simd::pack_size;
    const auto& edges = scene_.nodes.graph.edges();
    const auto channels = static_cast<int>(output_gradient.shape(1));
    check_shape(output, count(), channels);
    check_shape(conductance_gradient, count_of(edges), pack);
    spread_scaled(output_gradient, input_gradient, true);
    const nn::ConstView x{output.data(), channels};
    float* gradient = conductance_gradient.data();
    for (const auto& edge : edges) {
      for (const int first : {0, pack}) {
        using Floats = simd::Floats<4>;
        const auto step = [&](nn::ConstView rows) {
          return Floats::load(rows[edge.first] + first) - Floats::load(rows[edge.second] + first);
        };
        (Floats::load(gradient) - step(messages_) * step(x)).store(gradient);
      }
      gradient += pack;
    }
  }

  /// `truth` is on the grid: 1 for the label, 0 for the rest, and more where unknown. Returns the
  /// features, and each node's shares of pixels that are unmarked 0, unmarked 1, seeded 0,
  /// seeded 1.
  [[nodiscard]] nb::tuple prompt_features(const Input<std::uint8_t, 2>& truth) const {
    check_shape(truth, grid_.size.height, grid_.size.width);
    const fusion::SeedShares shares(scene_, prompt_);
    const nn::Matrix features =
        fusion::PromptFeatures(scene_, prompt_, shares, simd::widest_lanes()).of(label_);
    BytePlane kinds(prompt_.size());
    std::transform(prompt_.seeds.begin(), prompt_.seeds.end(), truth.data(), kinds.begin(),
                   [](std::uint8_t seed, std::uint8_t known) {
                     return known > 1 ? unmarked : known + (seed == unmarked ? 0 : 2);
                   });
    return nb::make_tuple(transposed(features, fusion::prompt_feature::count, count()),
                          transposed(fusion::label_shares(scene_, kinds, 4), 4, count()));
  }

  /// The features and flat indices of the unmarked pixels that the nodes' logits leave open.
  [[nodiscard]] nb::tuple pixel_features(const Input<float, 1>& logits) const {
    require(logits.size() == extent(count()) && ids_.size() == 2, "the logits do not fit");
    const fusion::SeedShares shares(scene_, prompt_);
    nn::Matrix both(2, count());
    std::copy_n(logits.data(), count(), both[1]);
    const auto candidates = fusion::candidate_labels(scene_.nodes, both, shares.seeded);
    fusion::PixelFeatures maker(scene_, node_features_, prompt_.object_logits,
                                simd::widest_lanes());
    std::vector<float> features;
    std::vector<int> indices;
    for (int node = 0; node < count(); ++node) {
      if (candidates[node].is_contested()) {
        const auto logit_of = [&](int other) { return both[1][other]; };
        gather(node, maker.of(node, logit_of, shares.outlines[1], shares.outlines[0]), features,
               indices);
      }
    }
    constexpr int width = fusion::pixel_feature::count;
    return nb::make_tuple(
        table_of(count_of(indices), width,
                 [&](int i, int j) { return at(features, i * width + j); }),
        table_of(count_of(indices), 1, [&](int i, int) { return at(indices, i); }));
  }

 private:
  Picture(Image image, const fitted::Weights& weights, bool locates)
      : image_(std::move(image)), options_{.weights = weights}, locates_(locates) {}

  [[nodiscard]] int count() const { return scene_.nodes.count(); }

  [[nodiscard]] std::optional<detail::Sighting> locate(const detail::Constraints& constraints,
                                                       const LabelMap* previous) const {
    if (!locates_ || !constraints.has_one_object() || constraints.settles_everything()) {
      return std::nullopt;
    }
    const Rect bounds = previous != nullptr ? bounds_of(spans_of(*previous, background)) : Rect();
    return Fusion::locate({image_, constraints, {}, previous, bounds}, options_, {});
  }

  void set_prompt(const detail::Constraints& constraints,
                  const std::optional<detail::Sighting>& sighting) {
    ids_ = constraints.ids;
    prompt_ = detail::shrink_seeds(constraints, grid_);
    if (sighting) {
      detail::add_sighting(prompt_, *sighting, grid_);
    }
  }

  /// out = S in, or A S A⁻¹ in. `messages_` is left with the result before the last scaling.
  void spread_scaled(const Table& in, const WritableTable& out, bool by_mass) {
    constexpr int diffused = 2 * fusion::diffusion_count;
    const int channels = in.shape(1) == diffused ? diffused : fusion::message_size;
    check_shape(in, count(), channels);
    check_shape(out, count(), channels);
    const auto copy = [&](nn::ConstView from, nn::View to, bool divide) {
      for (int node = 0; node < count(); ++node) {
        const float mass = by_mass ? scene_.nodes.mass[node] : 1;
        for (int i = 0; i < channels; i += simd::pack_size) {
          (simd::Floats<4>::load(from[node] + i) * (divide ? 1 / mass : mass)).store(to[node] + i);
        }
      }
    };
    copy({in.data(), channels}, messages_, true);
    bank_.diffuse(messages_);
    if (channels > diffused) {
      scene_.colours.pool(messages_.view().from_column(diffused),
                          fusion::GraphNetwork::global_channels, {});
    }
    copy(messages_, {out.data(), channels}, false);
  }

  void gather(int node, const nn::Matrix& table, std::vector<float>& features,
              std::vector<int>& indices) const {
    int column = 0;
    for (const Span& span : scene_.nodes.spans(node)) {
      for (int x = span.begin; x < span.end; ++x, ++column) {
        if (prompt_.seeds(x, span.y) == unmarked) {
          indices.push_back(span.y * grid_.size.width + x);
          for (int feature = 0; feature < fusion::pixel_feature::count; ++feature) {
            features.push_back(table[feature][column]);
          }
        }
      }
    }
  }

  Image image_;
  Fusion::Options options_;
  bool locates_;
  Grid grid_;
  fusion::Scene scene_;
  nn::Matrix node_features_, messages_;
  fusion::DiffusionBank bank_;
  Prompt prompt_;
  std::vector<Label> ids_;
  int label_ = 1;  ///< The index of the label whose mask is wanted.
};

std::vector<std::pair<std::string_view, nn::Shape>> listed(
    std::span<const fusion::StoredLayer> layers) {
  std::vector<std::pair<std::string_view, nn::Shape>> list;
  for (const fusion::StoredLayer& layer : layers) {
    list.emplace_back(layer.name, layer.shape());
  }
  return list;
}

/// In the order of version 2. Those of version 1 end before the object network's.
Output<float> numbers_of(const fitted::Weights& weights) {
  const std::span<const float> stored = weights.numbers();
  std::vector<float> numbers = count_of(stored) == fusion::version_1_count
                                   ? fusion::migrated_from_version_1(stored)
                                   : std::vector(stored.begin(), stored.end());
  float* first = numbers.data();
  const std::size_t count = numbers.size();
  return array_of(first, {count}, std::move(numbers));
}

}  // namespace
}  // namespace strokecut::python::train

void bind_train(nanobind::module_& module) {
  using namespace strokecut;
  using namespace strokecut::python;
  using train::Picture;

  module.attr("graph_layers") = train::listed(detail::fusion::graph_layers);
  module.attr("object_layers") = train::listed(detail::fusion::object_layers);
  module.def("built_in_weights", [] { return fitted::Weights(); });
  module.def("numbers_of", train::numbers_of);
  module.def("weights_of", [](const Input<float, 1>& numbers) {
    return fitted::Weights(std::vector(numbers.data(), numbers.data() + numbers.size()));
  });
  nb::class_<Picture>(module, "Picture")
      .def_static("make", Picture::make)
      .def("correct", &Picture::correct)
      .def("describe", &Picture::describe)
      .def("factorise", &Picture::factorise)
      .def("spread", &Picture::spread, nb::arg(), nb::arg().noconvert())
      .def("spread_back", &Picture::spread_back, nb::arg(), nb::arg(), nb::arg().noconvert(),
           nb::arg().noconvert())
      .def("prompt_features", &Picture::prompt_features)
      .def("pixel_features", &Picture::pixel_features);
}
