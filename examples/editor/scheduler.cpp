#include "editor/scheduler.hpp"

#include <utility>

#include "common/stopwatch.hpp"

namespace strokecut::editor {
namespace {

/// Completes the cut's recipe, now that the mask before it is known. Returns that mask if the
/// recipe goes on from it, and null if the recipe is to be followed from its beginning.
SharedSolution link_to_earlier(Cut& cut) {
  app::Recipe& recipe = cut.recipe;
  const Cut* before = cut.before.get();
  if (before != nullptr && before->failure.empty() && before->mask->area > 0) {
    // Only then would the command, which knows one set of neighbours, get the same.
    if (before->mask->provenance && before->recipe.neighbours == recipe.neighbours) {
      recipe.start = before->recipe.start;
      recipe.marks_at_once =
          before->recipe.marks_at_once.value_or(count_of(before->recipe.seeds.marks()));
      return before->mask;
    }
    recipe.start = before->mask->spans;
  }
  return nullptr;
}

}  // namespace

bool Scheduler::turn_to(Purpose purpose) {
  if (worker_.busy() && purpose_ == purpose) {
    return false;
  }
  purpose_ = std::move(purpose);
  draft_.reset();
  return true;
}

void Scheduler::settle(Cut& cut, SharedSolution mask, const std::string& failure) {
  cut.mask = std::move(mask);
  cut.failure = failure;
  cut.solved = true;
  cut.before.reset();
  if (draft_) {
    draft_->mask = cut.mask;
  }
}

void Scheduler::solve(std::shared_ptr<Cut> cut) {
  while (cut->before && !cut->before->solved) {
    cut = cut->before;
  }
  if (cut->origin == Cut::Origin::box) {
    solve_boxes({cut});
    return;
  }
  if (!turn_to(Cuts{cut})) {
    return;
  }
  const SharedSolution previous = link_to_earlier(*cut);
  const SharedSolution earlier = cut->before ? cut->before->mask : cut->mask;
  worker_.start(
      [this, cut, previous, recipe = cut->recipe](const Progress& progress) -> Worker::Finish {
        const app::Stopwatch stopwatch;
        auto mask = std::make_shared<const Solution>(
            recipe.names_an_object() ? solver_.solve(recipe, previous.get(), progress)
                                     : Solution(size_));
        return [this, cut, mask, seconds = stopwatch.seconds()] {
          settle(*cut, mask);
          solve_seconds_ = mask->provenance ? std::optional(seconds) : std::nullopt;
        };
      },
      [this, cut, earlier](const std::string& cause) { settle(*cut, earlier, cause); });
}

void Scheduler::preview(const std::shared_ptr<Cut>& draft) {
  if (!worker_.busy() || !draft_) {
    solve(draft);
  }
  draft_ = draft;
}

bool Scheduler::propose(const Instances& objects) {
  // Enough to fill the cores, and few enough to show soon and to lose little to an edit.
  constexpr std::size_t at_once = 32;
  Cuts cuts;
  for (auto next = objects.begin(); next != objects.end() && cuts.size() < at_once; ++next) {
    if (!(*next)->cut->solved) {
      cuts.push_back((*next)->cut);
    }
  }
  if (!cuts.empty()) {
    solve_boxes(cuts);
  }
  return !cuts.empty();
}

void Scheduler::solve_boxes(const Cuts& cuts) {
  if (!turn_to(cuts)) {
    return;
  }
  std::vector<Seeds> prompts;
  for (const auto& cut : cuts) {
    prompts.push_back(cut->recipe.seeds);
  }
  worker_.start(
      [this, cuts, prompts,
       method = cuts.front()->recipe.method](const Progress& progress) -> Worker::Finish {
        return [this, cuts, masks = solver_.solve_all(method, prompts, progress)] {
          for (std::size_t i = 0; i < cuts.size(); ++i) {
            settle(*cuts[i], masks[i]);
          }
        };
      },
      [this, cuts](const std::string& cause) {
        for (const auto& cut : cuts) {
          settle(*cut, cut->mask, cause);
        }
      });
}

bool Scheduler::make_layer(const LayerKey& key, std::shared_ptr<const Cut> cut) {
  if (key.view == View::overlay || key == layer_key_) {
    return false;
  }
  if (!turn_to(key)) {
    return true;
  }
  const auto show = [this, key](Layer layer) {
    layer_ = std::make_shared<const Layer>(std::move(layer));
    layer_key_ = key;
  };
  worker_.start(
      [this, key, show, cut = std::move(cut)](const Progress& progress) -> Worker::Finish {
        const Solution mask = union_of(key.masks, size_);
        Layer layer;
        if (shows_cut_out(key.view)) {
          layer = solver_.cut_out(mask, progress);
        } else if (key.view == View::probability) {
          layer = solver_.probability(mask, progress);
        } else {
          require(cut != nullptr, "no object is selected");
          layer = solver_.regions(cut->recipe, mask, key.view == View::forest, progress);
        }
        return [show, layer = std::move(layer)]() mutable { show(std::move(layer)); };
      },
      [show](const std::string& cause) { show({.remark = "Nothing to show: " + cause + "."}); });
  return true;
}

void Scheduler::rest() {
  if (worker_.busy()) {
    worker_.cancel();
  }
}

std::shared_ptr<const Layer> Scheduler::layer_for(const LayerKey& key) const {
  const bool fits = shows_cut_out(key.view) ? layer_key_ == key : layer_key_.view == key.view;
  return fits ? layer_ : nullptr;
}

}  // namespace strokecut::editor
