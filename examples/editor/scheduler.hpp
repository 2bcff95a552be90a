#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "editor/instance.hpp"
#include "editor/worker.hpp"

namespace strokecut::editor {

/// What a layer is made from. The overlay needs none.
struct LayerKey {
  View view = View::overlay;
  std::vector<SharedSolution> masks = {};

  friend bool operator==(const LayerKey&, const LayerKey&) = default;
};

/// Has a worker's thread find one picture's masks and layers. Its owner says, as often as it likes,
/// what is wanted now. A job for anything else is cancelled.
class Scheduler {
 public:
  Scheduler(const Image& image, std::function<void()> wake)
      : size_(image.size()), solver_(image), worker_(std::move(wake)) {}

  /// Solves the cut, or first those that it corrects.
  void solve(std::shared_ptr<Cut> cut);
  /// The same for a stroke that is still growing. An earlier draft of it may finish and lend its
  /// mask; were that cancelled too, a quick hand would never see one.
  void preview(const std::shared_ptr<Cut>& draft);
  void forget_previews() { draft_.reset(); }
  /// Solves some of the objects that are only boxes. False if there are none left.
  bool propose(const Instances& objects);
  /// `cut` is the selected object's, or null. False if the layer is there, or none is needed.
  bool make_layer(const LayerKey& key, std::shared_ptr<const Cut> cut);
  void rest();

  /// Takes in the job's result, if it is ready.
  void collect() { worker_.collect(); }

  [[nodiscard]] bool busy() const { return worker_.busy(); }
  [[nodiscard]] std::shared_ptr<const Layer> layer_for(const LayerKey& key) const;
  [[nodiscard]] std::optional<double> solve_seconds() const { return solve_seconds_; }

 private:
  using Cuts = std::vector<std::shared_ptr<Cut>>;
  using Purpose = std::variant<Cuts, LayerKey>;

  /// False if the worker is busy with that already.
  bool turn_to(Purpose purpose);
  void solve_boxes(const Cuts& cuts);
  void settle(Cut& cut, SharedSolution mask, const std::string& failure = {});

  Size size_;
  Purpose purpose_;
  std::shared_ptr<Cut> draft_;  ///< The latest, while the job is for it or for an earlier one.
  std::optional<double> solve_seconds_;
  std::shared_ptr<const Layer> layer_;
  LayerKey layer_key_;

  Solver solver_;  ///< For the worker's thread alone.
  Worker worker_;  ///< Last, so that its thread ends first.
};

}  // namespace strokecut::editor
