#include "editor/document.hpp"

#include <utility>

#include "common/stopwatch.hpp"

namespace strokecut::editor {
namespace {

std::shared_ptr<const Solution> blank_mask(Size size) {
  return std::make_shared<const Solution>(Solution{size, {}});
}

}  // namespace

bool Document::Step::names_an_object() const {
  return given_mask || seeds.region() || !bounds_of(seeds.marked(), background).empty();
}

Document::Document(Image image, Seeds seeds, std::string method, std::optional<Solution> mask,
                   std::function<void()> wake)
    : mask_(mask ? std::make_shared<const Solution>(std::move(*mask)) : blank_mask(image.size())),
      solver_(std::move(image)),
      worker_(std::move(wake)) {
  Step first{.seeds = std::move(seeds), .method = std::move(method), .afresh = true};
  if (!mask_->spans.empty() && !first.names_an_object()) {
    first.given_mask = mask_;
  }
  if (mask || !first.names_an_object()) {
    first.solution = mask_;
  }
  steps_.push_back(std::make_shared<Step>(std::move(first)));
  saved_ = steps_.front();
  schedule();
}

Document::Step Document::following(Seeds seeds) const {
  const Step& now = *at(steps_, current_);
  // refine() sees for itself that a mask has lost its grounds, but not one that came from a file.
  const bool same_region = seeds.region() == now.seeds.region();
  const bool afresh = !same_region || !without(now.seeds.marked(), seeds.marked()).empty();
  return {std::move(seeds), now.method, same_region ? now.given_mask : nullptr, afresh};
}

void Document::edit(Seeds seeds) {
  if (seeds == step()->seeds) {
    drop_preview();
  } else if (draft_ && draft_->seeds == seeds) {
    push(draft_);
  } else {
    push(std::make_shared<Step>(following(std::move(seeds))));
  }
}

void Document::choose_method(std::string method) {
  if (method != step()->method) {
    push(std::make_shared<Step>(Step{step()->seeds, std::move(method), step()->given_mask, true}));
  }
}

void Document::clear() {
  if (step()->given_mask || !step()->seeds.empty()) {
    push(std::make_shared<Step>(Step{Seeds(mask_->size), step()->method, nullptr, true}));
  }
}

void Document::push(std::shared_ptr<Step> step) {
  steps_.resize(static_cast<std::size_t>(current_) + 1);
  steps_.push_back(std::move(step));
  while (count_of(steps_) > most_steps + 1 && (steps_[1]->solution || steps_[1]->afresh)) {
    steps_.pop_front();
  }
  current_ = count_of(steps_) - 1;
  draft_.reset();
  solving_preview_ = false;
  schedule();
}

void Document::undo() { move_to(larger(current_ - 1, 0)); }

void Document::redo() { move_to(smaller(current_ + 1, count_of(steps_) - 1)); }

void Document::drop_preview() { move_to(current_); }

void Document::move_to(int index) {
  current_ = index;
  draft_.reset();
  solving_preview_ = false;
  if (step()->solution) {
    mask_ = step()->solution;
  }
  schedule();
}

void Document::preview(Seeds seeds) {
  if (!(seeds == shown_step()->seeds)) {
    draft_ = std::make_shared<Step>(following(std::move(seeds)));
    schedule();
  }
}

void Document::choose_view(View view, Label label) {
  view_ = view;
  view_label_ = view == View::probability ? label : foreground;
  schedule();
}

void Document::update() {
  worker_.collect();
  schedule();
}

bool Document::unsaved() const {
  const auto blank = [](const Step& step) { return !step.given_mask && step.seeds.empty(); };
  return step() != saved_ && !(blank(*step()) && blank(*saved_));
}

std::shared_ptr<const Layer> Document::layer() const {
  const bool fits = layer_key_.view == view_ && layer_key_.label == view_label_ &&
                    (view_ != View::cut_out || layer_key_.mask == mask_);
  return fits ? layer_ : nullptr;
}

/// First the steps that the current one rests on, then the preview, then the view's layer.
void Document::schedule() {
  if (!step()->solution) {
    int index = current_;
    while (!at(steps_, index)->afresh && !at(steps_, index - 1)->solution) {
      --index;
    }
    const auto& wanted = at(steps_, index);
    solve(wanted, wanted->afresh ? nullptr : at(steps_, index - 1).get());
  } else if (draft_ && !draft_->solution) {
    if (!(worker_.busy() && solving_preview_)) {
      solve(draft_, draft_->afresh ? nullptr : step().get());
    }
  } else if (const LayerKey key{view_, view_label_, mask_};
             view_ != View::overlay && view_ != View::outline && key != layer_key_) {
    make_layer(key);
  } else if (worker_.busy()) {
    worker_.cancel();
  }
}

void Document::solve(const std::shared_ptr<Step>& step, const Step* before) {
  if (worker_.busy() && solving_ == step) {
    return;
  }
  solving_ = step;
  solving_preview_ = step == draft_;
  const bool follows = before != nullptr && before->failure.empty() && before->names_an_object();
  const auto previous = follows ? before->solution : step->given_mask;
  worker_.start(
      [this, step, previous](const Progress& progress) -> Worker::Finish {
        const app::Stopwatch stopwatch;
        auto solution = step->names_an_object()
                            ? std::make_shared<const Solution>(solver_.solve(
                                  step->method, step->seeds, previous.get(), progress))
                            : blank_mask(step->seeds.size());
        return [this, step, solution, seconds = stopwatch.seconds()] {
          mask_ = step->solution = solution;
          solve_seconds_ = step->names_an_object() ? std::optional(seconds) : std::nullopt;
        };
      },
      [this, step](const std::string& cause) {
        step->solution = mask_;
        step->failure = cause;
      });
}

void Document::make_layer(const LayerKey& key) {
  if (worker_.busy() && !solving_ && making_ == key) {
    return;
  }
  solving_.reset();
  solving_preview_ = false;
  making_ = key;
  const auto show = [this, key](Layer layer) {
    layer_ = std::make_shared<const Layer>(std::move(layer));
    layer_key_ = key;
  };
  worker_.start(
      [this, key, show, step = shown_step()](const Progress& progress) -> Worker::Finish {
        Layer layer;
        if (key.view == View::cut_out) {
          layer = solver_.cut_out(*key.mask, progress);
        } else if (key.view == View::probability) {
          layer = solver_.probability(*key.mask, key.label, progress);
        } else {
          layer = solver_.regions(step->method, step->seeds, *key.mask, key.view == View::forest,
                                  progress);
        }
        return [show, layer = std::move(layer)]() mutable { show(std::move(layer)); };
      },
      [show](const std::string& cause) { show({.remark = "Nothing to show: " + cause + "."}); });
}

}  // namespace strokecut::editor
