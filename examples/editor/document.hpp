#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "editor/instance.hpp"
#include "editor/scheduler.hpp"

namespace strokecut::editor {

/// One picture's objects, with their history. An edit touches the selected object alone.
///
/// An edit adds a step at once, and its mask follows from a worker's thread. Each mask is solved
/// from the one before, so the masks depend on the edits alone, never on how fast they came.
class Document {
 public:
  static constexpr int most_steps = 200;
  static constexpr int none = -1;

  /// New objects get unused ids from `first_new_id` on. `method` is for objects that name none.
  Document(const Image& image, const std::vector<app::SavedObject>& objects, int first_new_id,
           std::string method, std::function<void()> wake);

  /// Begins an object, and selects it.
  void add(Seeds seeds);
  /// Gives the selected object that prompt, unless it says nothing new. With none, it is add().
  void edit(Seeds seeds);
  /// Takes away the selected object's prompt and mask.
  void start_again();
  /// Marks the selected object as checked, and selects none.
  void finish();
  void remove();
  /// These two are for the selected object and for new ones.
  void choose_class(const std::string& name);
  void choose_method(const std::string& method);
  /// An index into objects(), or `none`. It is no step of the history.
  void select(int index);
  void undo();
  void redo();

  /// Shows what edit(seeds) would give, until the next edit or preview.
  void preview(Seeds seeds);
  void drop_preview();
  void choose_view(View view) { view_ = view; }

  /// Takes in finished work and starts the next. Call it for each frame.
  void update();

  [[nodiscard]] const Instances& objects() const { return step().objects; }
  [[nodiscard]] int selected_index() const { return step().selected; }
  /// Null if there is none.
  [[nodiscard]] const Instance* selected() const;
  /// Whether an object is selected that has a mask, or a prompt for one.
  [[nodiscard]] bool has_object() const;
  /// The selected object's; empty if there is none.
  [[nodiscard]] Seeds seeds() const;
  [[nodiscard]] const std::string& class_name() const;
  [[nodiscard]] const std::string& method() const;
  /// The smallest object with that pixel, or `none`.
  [[nodiscard]] int index_at(Point pixel) const;
  [[nodiscard]] int index_of(int id) const;
  [[nodiscard]] bool can_undo() const { return current_ > 0; }
  [[nodiscard]] bool can_redo() const { return current_ + 1 < count_of(steps_); }

  /// Whether every mask has caught up with its prompt, but for proposals that nobody looks at.
  [[nodiscard]] bool solved() const { return first_awaited() == nullptr; }
  [[nodiscard]] bool working() const { return scheduler_.busy(); }

  /// As they are stored. A proposal has no mask there.
  [[nodiscard]] std::vector<app::SavedObject> to_save() const;
  /// The selected object, or else all.
  [[nodiscard]] std::vector<app::Annotation> to_export() const;
  [[nodiscard]] const Instances& saved() const { return saved_; }
  void mark_saved(Instances objects) { saved_ = std::move(objects); }
  [[nodiscard]] bool unsaved() const { return objects() != saved_; }
  /// Whether anything is unsaved besides the object that is being drawn.
  [[nodiscard]] bool has_unsaved_finished_work() const;

  // What is on screen.
  /// The preview's or the selected object's; null if there is neither.
  [[nodiscard]] std::shared_ptr<const Cut> shown_cut() const;
  /// The shown cut's mask, or else every object's: what is cut out.
  [[nodiscard]] std::vector<SharedSolution> subject() const;
  /// Null until it is made. It may lag behind the mask, unless it is a cut-out.
  [[nodiscard]] std::shared_ptr<const Layer> layer() const;
  [[nodiscard]] std::optional<double> solve_seconds() const { return scheduler_.solve_seconds(); }

 private:
  struct Step {
    Instances objects;
    int selected = none;
  };

  [[nodiscard]] const Step& step() const { return at(steps_, current_); }
  [[nodiscard]] int unused_id() const;
  /// A cut for the object at `index`, or for a new one, that knows of all others.
  [[nodiscard]] std::shared_ptr<Cut> new_cut(int index, Seeds seeds) const;
  /// The selected object's cut after an edit, or a new object's.
  [[nodiscard]] std::shared_ptr<Cut> following(Seeds seeds) const;
  [[nodiscard]] std::shared_ptr<Cut> first_awaited() const;
  [[nodiscard]] LayerKey layer_key() const;
  void add_object(std::shared_ptr<Cut> cut);
  void set_cut(std::shared_ptr<Cut> cut);
  void replace_selected(Instance object, int then_selected);
  void push(Step step);
  void move_to(int index);
  void schedule();

  SharedSolution blank_;
  int first_new_id_;
  std::string class_name_ = app::default_class;
  std::string method_;
  View view_ = View::overlay;

  std::deque<Step> steps_;
  int current_ = 0;
  Instances saved_;
  std::shared_ptr<Cut> draft_;
  Scheduler scheduler_;
};

}  // namespace strokecut::editor
