#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "editor/solver.hpp"
#include "editor/worker.hpp"

namespace strokecut::editor {

/// One image's prompt and mask, with their history.
///
/// An edit adds a step at once, and its mask follows from a worker's thread. Each step is solved
/// from the one before, so the masks depend on the edits alone, never on how fast they came.
class Document {
 public:
  static constexpr int most_steps = 200;

  struct Step {
    Seeds seeds;
    std::string method;
    /// A mask that came without a prompt. It stands in for a fresh run until a region is drawn.
    std::shared_ptr<const Solution> given_mask = {};
    bool afresh = false;  ///< The step before is no start for this one.
    std::shared_ptr<const Solution> solution = {};
    std::string failure = {};  ///< If the method refused, why; `solution` is then the earlier mask.

    /// Whether there is something to cut out.
    [[nodiscard]] bool names_an_object() const;
  };

  /// `mask` is the one that was saved with `seeds`, if there is one.
  Document(Image image, Seeds seeds, std::string method, std::optional<Solution> mask,
           std::function<void()> wake);

  /// Adds a step, unless `seeds` say nothing new.
  void edit(Seeds seeds);
  void choose_method(std::string method);
  void clear();
  void undo();
  void redo();

  /// Shows what edit(seeds) would give, until the next edit or preview. While a stroke grows, a
  /// running preview may finish; were it cancelled too, a quick hand would never see one.
  void preview(Seeds seeds);
  void drop_preview();

  /// Asks for a view's layer. `label` is the one whose probability is shown.
  void choose_view(View view, Label label);

  /// Takes in finished work and starts the next. Call it for each frame.
  void update();

  [[nodiscard]] std::shared_ptr<const Step> step() const { return at(steps_, current_); }
  [[nodiscard]] bool can_undo() const { return current_ > 0; }
  [[nodiscard]] bool can_redo() const { return current_ + 1 < count_of(steps_); }
  /// Whether the mask on screen is that of step().
  [[nodiscard]] bool settled() const { return !draft_ && step()->solution; }
  [[nodiscard]] bool working() const { return worker_.busy(); }

  [[nodiscard]] bool unsaved() const;
  void mark_saved(std::shared_ptr<const Step> step) { saved_ = std::move(step); }

  // What is on screen.
  [[nodiscard]] std::shared_ptr<const Step> shown_step() const { return draft_ ? draft_ : step(); }
  [[nodiscard]] const std::shared_ptr<const Solution>& mask() const { return mask_; }
  /// Null until it is made. It may lag behind the mask, unless it is a cut-out.
  [[nodiscard]] std::shared_ptr<const Layer> layer() const;
  [[nodiscard]] std::optional<double> solve_seconds() const { return solve_seconds_; }

 private:
  struct LayerKey {
    View view = View::overlay;
    Label label = foreground;
    std::shared_ptr<const Solution> mask;

    friend bool operator==(const LayerKey&, const LayerKey&) = default;
  };

  [[nodiscard]] Step following(Seeds seeds) const;
  void push(std::shared_ptr<Step> step);
  void move_to(int index);
  void schedule();
  void solve(const std::shared_ptr<Step>& step, const Step* before);
  void make_layer(const LayerKey& key);

  std::deque<std::shared_ptr<Step>> steps_;
  int current_ = 0;
  std::shared_ptr<const Step> saved_;
  std::shared_ptr<Step> draft_;
  std::shared_ptr<const Solution> mask_;
  std::optional<double> solve_seconds_;

  View view_ = View::overlay;
  Label view_label_ = foreground;
  std::shared_ptr<const Layer> layer_;
  LayerKey layer_key_;

  /// What the worker is busy with: a step or a layer.
  std::shared_ptr<Step> solving_;
  bool solving_preview_ = false;
  LayerKey making_;

  Solver solver_;  ///< For the worker's thread alone.
  Worker worker_;  ///< Last, so that its thread ends first.
};

}  // namespace strokecut::editor
