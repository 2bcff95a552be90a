#include "editor/document.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace strokecut::editor {

Document::Document(const Image& image, const std::vector<app::SavedObject>& objects,
                   int first_new_id, std::string method, std::function<void()> wake)
    : blank_(std::make_shared<const Solution>(image.size())),
      first_new_id_(first_new_id),
      method_(std::move(method)),
      scheduler_(image, std::move(wake)) {
  for (const app::SavedObject& object : objects) {
    auto cut = std::make_shared<Cut>(Cut{object.recipe, Cut::Origin::stored, blank_});
    if (std::count(method_names.begin(), method_names.end(), cut->recipe.method) == 0) {
      cut->recipe.method = method_;
    }
    if (object.mask) {
      cut->mask = std::make_shared<const Solution>(image.size(), object.mask, object.predicted_iou);
      cut->solved = true;
    } else if (cut->recipe.seeds.has_tight_box()) {
      cut->origin = Cut::Origin::box;
    }
    saved_.push_back(std::make_shared<const Instance>(
        Instance{object.id, object.class_name, object.checked, std::move(cut)}));
  }
  steps_.push_back({saved_});
}

const Instance* Document::selected() const {
  return selected_index() == none ? nullptr : at(objects(), selected_index()).get();
}

bool Document::has_object() const {
  return selected() != nullptr && selected()->cut->recipe.names_an_object();
}

Seeds Document::seeds() const {
  return selected() != nullptr ? selected()->cut->recipe.seeds : Seeds(blank_->size);
}

const std::string& Document::class_name() const {
  return selected() != nullptr ? selected()->class_name : class_name_;
}

const std::string& Document::method() const {
  return selected() != nullptr ? selected()->cut->recipe.method : method_;
}

int Document::index_at(Point pixel) const {
  const auto mask = [&](int index) { return at(objects(), index)->cut->mask.get(); };
  int found = none;
  for (int i = 0; i < count_of(objects()); ++i) {
    if (mask(i)->contains(pixel) && (found == none || mask(i)->area <= mask(found)->area)) {
      found = i;
    }
  }
  return found;
}

int Document::index_of(int id) const {
  const auto found = std::find_if(objects().begin(), objects().end(),
                                  [&](const auto& object) { return object->id == id; });
  return found == objects().end() ? none : static_cast<int>(found - objects().begin());
}

int Document::unused_id() const {
  std::set<int> used;
  for (const auto& object : objects()) {
    used.insert(object->id);
  }
  int id = first_new_id_;
  while (used.contains(id)) {
    ++id;
  }
  return id;
}

std::shared_ptr<Cut> Document::new_cut(int index, Seeds seeds) const {
  std::vector<Rect> places;
  for (int i = 0; i < count_of(objects()); ++i) {
    if (const Rect place = at(objects(), i)->cut->recipe.place(); i != index && !place.empty()) {
      places.push_back(place);
    }
  }
  auto cut = std::make_shared<Cut>(Cut{{std::move(seeds), method_}, Cut::Origin::drawn, blank_});
  cut->recipe.neighbours = count_of(places);
  cut->recipe.seeds.set_neighbours(Neighbours(places));
  return cut;
}

std::shared_ptr<Cut> Document::following(Seeds seeds) const {
  std::shared_ptr<Cut> cut = new_cut(selected_index(), std::move(seeds));
  if (const auto shown = shown_cut()) {
    cut->mask = shown->mask;
  }
  if (selected() == nullptr) {
    return cut;
  }
  const app::Recipe& old = selected()->cut->recipe;
  app::Recipe& recipe = cut->recipe;
  recipe.method = old.method;
  if (recipe.seeds.region() == old.seeds.region()) {
    recipe.given = old.given;
    // A mask that has lost one of its marks is no start for the next.
    if (without(old.seeds.marked(), recipe.seeds.marked()).empty()) {
      cut->before = selected()->cut;
    }
  }
  return cut;
}

void Document::add(Seeds seeds) { add_object(new_cut(none, std::move(seeds))); }

void Document::edit(Seeds seeds) {
  if (seeds == this->seeds()) {
    drop_preview();
    return;
  }
  const bool previewed = draft_ && draft_->recipe.seeds == seeds;
  std::shared_ptr<Cut> cut = previewed ? draft_ : following(std::move(seeds));
  selected() != nullptr ? set_cut(std::move(cut)) : add_object(std::move(cut));
}

void Document::start_again() {
  if (has_object() || !seeds().empty()) {
    set_cut(new_cut(selected_index(), Seeds(blank_->size)));
  }
}

void Document::finish() {
  if (selected() == nullptr || selected()->checked) {
    select(none);
    return;
  }
  Instance object = *selected();
  object.checked = true;
  replace_selected(std::move(object), none);
}

void Document::remove() {
  if (selected() != nullptr) {
    Step next{objects()};
    next.objects.erase(next.objects.begin() + selected_index());
    push(std::move(next));
  }
}

void Document::choose_class(const std::string& name) {
  class_name_ = name;
  if (selected() != nullptr && selected()->class_name != class_name_) {
    Instance object = *selected();
    object.class_name = class_name_;
    replace_selected(std::move(object), selected_index());
  }
}

void Document::choose_method(const std::string& method) {
  method_ = method;
  if (selected() != nullptr && selected()->cut->recipe.method != method_) {
    std::shared_ptr<Cut> cut = following(seeds());
    cut->recipe.method = method_;
    cut->before.reset();
    set_cut(std::move(cut));
  }
}

void Document::add_object(std::shared_ptr<Cut> cut) {
  Step next{objects(), count_of(objects())};
  next.objects.push_back(
      std::make_shared<const Instance>(Instance{unused_id(), class_name_, false, std::move(cut)}));
  push(std::move(next));
}

void Document::set_cut(std::shared_ptr<Cut> cut) {
  replace_selected({selected()->id, selected()->class_name, false, std::move(cut)},
                   selected_index());
}

void Document::replace_selected(Instance object, int then_selected) {
  Step next{objects(), then_selected};
  at(next.objects, selected_index()) = std::make_shared<const Instance>(std::move(object));
  push(std::move(next));
}

void Document::push(Step step) {
  steps_.resize(static_cast<std::size_t>(current_) + 1);
  steps_.push_back(std::move(step));
  if (count_of(steps_) > most_steps + 1) {
    steps_.pop_front();
  }
  move_to(count_of(steps_) - 1);
}

void Document::select(int index) {
  at(steps_, current_).selected = index;
  drop_preview();
}

void Document::undo() { move_to(larger(current_ - 1, 0)); }

void Document::redo() { move_to(smaller(current_ + 1, count_of(steps_) - 1)); }

void Document::drop_preview() { move_to(current_); }

void Document::move_to(int index) {
  current_ = index;
  draft_.reset();
  scheduler_.forget_previews();
  schedule();
}

void Document::preview(Seeds seeds) {
  if (!(seeds == (draft_ ? draft_->recipe.seeds : this->seeds()))) {
    draft_ = following(std::move(seeds));
    schedule();
  }
}

void Document::update() {
  scheduler_.collect();
  schedule();
}

std::shared_ptr<Cut> Document::first_awaited() const {
  for (const auto& object : objects()) {
    if (!object->cut->solved && (!object->is_proposal() || object.get() == selected())) {
      return object->cut;
    }
  }
  return nullptr;
}

/// First the masks that are waited for, then the preview, the view's layer and the proposals. A
/// layer of all objects comes after those.
void Document::schedule() {
  if (const auto cut = first_awaited()) {
    scheduler_.solve(cut);
  } else if (draft_ && !draft_->solved) {
    scheduler_.preview(draft_);
  } else if (!(shown_cut() && scheduler_.make_layer(layer_key(), shown_cut())) &&
             !scheduler_.propose(objects()) && !scheduler_.make_layer(layer_key(), shown_cut())) {
    scheduler_.rest();
  }
}

std::vector<app::SavedObject> Document::to_save() const {
  std::vector<app::SavedObject> saved;
  for (const auto& object : objects()) {
    const Solution& mask = *object->cut->mask;
    saved.push_back({object->cut->recipe, object->id, object->class_name, object->checked,
                     object->is_proposal() ? nullptr : mask.spans, mask.predicted_iou});
  }
  return saved;
}

std::vector<app::Annotation> Document::to_export() const {
  std::vector<app::Annotation> annotations;
  for (const auto& object : objects()) {
    if (const Solution& mask = *object->cut->mask;
        selected() == nullptr || selected() == object.get()) {
      annotations.push_back(
          {object->id, object->class_name, *mask.spans, mask.predicted_iou.value_or(1)});
    }
  }
  return annotations;
}

bool Document::has_unsaved_finished_work() const {
  const Instance* open = selected();
  if (open == nullptr || open->checked || open->cut->origin != Cut::Origin::drawn) {
    return unsaved();
  }
  const auto others_in = [&](Instances all) {
    std::erase_if(all, [&](const auto& object) { return object->id == open->id; });
    return all;
  };
  return unsaved() && others_in(objects()) != others_in(saved_);
}

std::shared_ptr<const Cut> Document::shown_cut() const {
  if (draft_ || selected() == nullptr) {
    return draft_;
  }
  return selected()->cut;
}

std::vector<SharedSolution> Document::subject() const {
  if (const auto cut = shown_cut()) {
    return {cut->mask};
  }
  std::vector<SharedSolution> masks;
  for (const auto& object : objects()) {
    masks.push_back(object->cut->mask);
  }
  return masks;
}

LayerKey Document::layer_key() const {
  if (view_ == View::overlay || view_ == View::outline) {
    return {};
  }
  return {shows_cut_out(view_) ? View::on_light : view_, subject()};
}

std::shared_ptr<const Layer> Document::layer() const { return scheduler_.layer_for(layer_key()); }

}  // namespace strokecut::editor
