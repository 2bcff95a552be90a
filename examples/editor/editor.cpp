// Opening, going from picture to picture, and the commands for objects. The rest of the Editor,
// which writes files, is in editor_saving.cpp.

#include "editor/editor.hpp"

#include <algorithm>
#include <exception>
#include <map>
#include <string_view>
#include <utility>

#include "common/text.hpp"

namespace strokecut::editor {

Sheet::Sheet(Page loaded, Photo shown, std::string method, Viewport& viewport,
             const std::function<void()>& wake)
    : page(std::move(loaded)),
      photo(std::move(shown)),
      document(page.image, page.work.objects, page.first_new_id, std::move(method), wake),
      tools(document, viewport) {}

Editor::Arrival Editor::Arrival::at(Collection& collection, int picture) try {
  Page page = collection.load(picture);
  Photo photo(page.image, {Executor::with_threads(0)});
  return {picture, std::move(page), std::move(photo)};
} catch (const std::exception& error) {
  if (collection.kind() == Collection::Kind::photo) {
    throw;  // What was open stays so.
  }
  return {.picture = picture, .failure = error.what()};
}

Editor::Editor(std::function<void()> wake) : wake_(std::move(wake)), agenda_(wake_) {}

void Editor::open(const Source& source) {
  const auto read = [this, source](const Progress&) -> Worker::Finish {
    const std::shared_ptr<Collection> collection = Collection::open(source);
    Overview overview = collection->overview();
    const bool is_data_set = collection->kind() == Collection::Kind::data_set;
    const std::optional<int> stop = is_data_set ? overview.review.neighbour(1) : std::nullopt;
    Arrival arrival = Arrival::at(
        *collection, stop ? overview.review.entry(*stop).picture : overview.first_picture);
    return [this, collection, stop, overview = std::move(overview),
            arrival = std::move(arrival)]() mutable {
      sheet_.reset();
      collection_ = collection;
      classes_ = std::move(overview.classes);
      review_ = std::move(overview.review);
      new_class_ = classes_.empty() ? app::default_class : classes_.front();
      write_back_failed_ = false;
      show(std::move(arrival), stop);
    };
  };
  leave([this, source, read] {
    close_collection([this, source, read] {
      opening_ = true;
      agenda_.tell({"Opening " + source.path.string() + "..."});
      agenda_.use_disk(read);
    });
  });
}

void Editor::step_through_pictures(int direction) {
  if (!collection_ || question() != nullptr || (leaving() && !turning_pages_)) {
    return;
  }
  const int next = picture_ + direction;
  const auto turn = [this, next] {
    start_loading(next);
    turning_pages_ = true;
  };
  if (next >= 0 && next < collection_->size()) {
    // Quick steps pass over the picture that was being loaded.
    turning_pages_ ? turn() : leave(turn);
  } else if (collection_->size() > 1 && !leaving()) {
    agenda_.tell({direction > 0 ? "This is the last picture." : "This is the first picture."});
  }
}

void Editor::step_through_review(int direction) {
  if (!collection_ || question() != nullptr || leaving()) {
    return;
  }
  if (const Document* document = document_for_command()) {
    take_note(document->objects());
  }
  const std::optional<int> stop = review_.neighbour(direction);
  if (!stop) {
    agenda_.tell({direction > 0 ? "Every object is checked." : "The review began here."});
  } else if (const int picture = review_.entry(*stop).picture; picture == picture_ && sheet_) {
    stop_at(*stop);
  } else {
    leave([this, picture, stop] { start_loading(picture, stop); });
  }
}

void Editor::start_loading(int picture, std::optional<int> stop) {
  opening_ = true;
  picture_ = picture;
  agenda_.tell({"Opening " + collection_->files(picture).image.filename().string() + "..."});
  agenda_.use_disk([this, collection = collection_, picture, stop](const Progress&) {
    return Worker::Finish([this, stop, arrival = Arrival::at(*collection, picture)]() mutable {
      show(std::move(arrival), stop);
    });
  });
}

void Editor::show(Arrival arrival, std::optional<int> stop) {
  opening_ = turning_pages_ = false;
  picture_ = arrival.picture;
  if (stop) {
    review_.move_to(*stop);
  }
  if (!arrival.page) {
    sheet_.reset();
    review_.note(picture_, {});
    agenda_.tell({arrival.failure, true});
    return;
  }
  const SavedWork& work = arrival.page->work;
  agenda_.own(work.read);
  agenda_.tell(work.fault.empty() ? Message{} : Message{"Not loaded: " + work.fault, true});
  viewport_.show(arrival.page->image.size());
  auto next = std::make_unique<Sheet>(std::move(*arrival.page), std::move(*arrival.photo), method_,
                                      viewport_, wake_);
  if (sheet_) {
    next->tools.continue_from(sheet_->tools);
  }
  sheet_ = std::move(next);
  Document& document = sheet_->document;
  document.choose_class(new_class_);
  take_note(document.objects());
  if (stop) {
    stop_at(*stop);
  } else if (document.objects().size() == 1 && !document.objects().front()->checked) {
    document.select(0);
  }
}

void Editor::stop_at(int place) {
  review_.move_to(place);
  Document& document = sheet_->document;
  document.select(document.index_of(review_.entry(place).id));
  if (const Instance* object = document.selected()) {
    viewport_.frame(hull(object->cut->recipe.place(), object->cut->mask->bounds));
  }
}

void Editor::take_note(const Instances& objects) {
  noted_ = objects;
  review_.note(picture_, objects);
  for (const auto& object : objects) {
    if (std::find(classes_.begin(), classes_.end(), object->class_name) == classes_.end()) {
      classes_.push_back(object->class_name);
    }
  }
}

void Editor::quit() {
  leave([this] { close_collection([this] { finished_ = true; }); });
}

void Editor::answer(Answer answer) {
  agenda_.answer(answer);
  run_tasks();
}

Document* Editor::document_for_command() {
  if (!editable()) {
    return nullptr;
  }
  sheet_->tools.cancel();
  return &sheet_->document;
}

void Editor::finish_object() {
  Document* document = document_for_command();
  if (document == nullptr || document->selected() == nullptr) {
    return;
  }
  if (const Cut& cut = *document->selected()->cut; cut.solved && cut.mask->area == 0) {
    agenda_.tell({"This object has no pixel. Paint on it, or delete it.", true});
    return;
  }
  const bool goes_on = is_reviewing();
  dismiss_message();
  document->finish();
  sheet_->saves_itself = true;
  if (goes_on) {
    step_through_review(1);
  }
}

void Editor::delete_object() {
  if (Document* document = document_for_command()) {
    document->remove();
  }
}

void Editor::start_again() {
  if (Document* document = document_for_command()) {
    document->start_again();
  }
}

void Editor::select(int index) {
  if (Document* document = document_for_command()) {
    document->select(index);
    if (const Instance* object = document->selected();
        object != nullptr && document->has_object()) {
      const Cut& cut = *object->cut;
      viewport_.reveal(cut.mask->area > 0 ? cut.mask->bounds : cut.recipe.place());
    }
  }
}

void Editor::step_through_objects(int direction) {
  if (const int count = editable() ? count_of(sheet_->document.objects()) : 0; count > 0) {
    const int now = sheet_->document.selected_index();
    const int from = now == Document::none && direction < 0 ? 0 : now;
    select((from + direction + count) % count);
  }
}

void Editor::choose_class(std::string name) {
  if (Document* document = document_for_command()) {
    new_class_ = name;
    document->choose_class(name);
    // The stand-in name would otherwise keep the first key and colour for good.
    if (classes_ == std::vector<std::string>{app::default_class} && review_.size() <= 1 &&
        collection_->kind() != Collection::Kind::data_set &&
        (review_.size() == 0 || document->selected() != nullptr)) {
      classes_.clear();
    }
    if (std::find(classes_.begin(), classes_.end(), name) == classes_.end()) {
      classes_.push_back(std::move(name));
    }
  }
}

void Editor::name_class() {
  const Document* document = document_for_command();
  if (document == nullptr) {
    return;
  }
  const std::string old = document->class_name();
  agenda_.ask({.kind = Question::Kind::class_name,
               .text = document->selected() != nullptr
                           ? "The class of this object, and of new ones:"
                           : "The class of new objects:",
               .yes = "Choose",
               .other = "Rename everywhere",
               .typed = old,
               .then = [this, old](Answer answer, const std::string& typed) {
                 const std::string name(app::trimmed(typed));
                 require(!name.empty(), "a class needs a name");
                 answer == Answer::yes ? choose_class(name) : rename_class(old, name);
               }});
}

void Editor::choose_method(const std::string& method) {
  if (Document* document = document_for_command()) {
    method_ = method;
    document->choose_method(method);
  }
}

void Editor::undo() {
  if (!editable()) {
    return;
  }
  Tools& tools = sheet_->tools;
  if (tools.points().empty()) {
    sheet_->document.undo();
  } else if (tools.gesture() == Tool::polygon) {
    tools.remove_corner();
  } else {
    tools.cancel();
  }
}

void Editor::redo() {
  if (Document* document = document_for_command()) {
    document->redo();
  }
}

void Editor::update() {
  agenda_.collect();
  opening_ = opening_ && agenda_.uses_disk();
  if (sheet_) {
    sheet_->tools.update();
    sheet_->document.choose_view(view_);
    sheet_->document.update();
    if (!leaving() && sheet_->document.objects() != noted_) {
      take_note(sheet_->document.objects());
    }
  }
  run_tasks();
}

bool Editor::leaving() const { return opening_ || finished_ || agenda_.will_leave_picture(); }

bool Editor::editable() const { return sheet_ && agenda_.question() == nullptr && !leaving(); }

bool Editor::working() const {
  return agenda_.uses_disk() || (agenda_.next() != nullptr && agenda_.question() == nullptr) ||
         (sheet_ && sheet_->document.working());
}

bool Editor::is_reviewing() const {
  const Instance* object = sheet_ ? sheet_->document.selected() : nullptr;
  return object != nullptr && review_.is_at(picture_, object->id);
}

Pixel Editor::colour_of(const std::string& class_name) const {
  const auto found = std::find(classes_.begin(), classes_.end(), class_name);
  return class_colour(static_cast<int>(found - classes_.begin()));
}

Scene Editor::scene() const {
  const Document& document = sheet_->document;
  Scene scene{.photo = sheet_->photo, .viewport = viewport_, .view = view_};
  if (const auto cut = document.shown_cut()) {
    scene.selected = {cut->mask, colour_of(document.class_name())};
    scene.marks = shows_marks_ && !shows_cut_out(view_) ? cut : nullptr;
  }
  std::map<std::string_view, Pixel> colours;
  for (const auto& object : document.objects()) {
    if (object.get() != document.selected()) {
      const auto [entry, is_new] = colours.try_emplace(object->class_name);
      entry->second = is_new ? colour_of(object->class_name) : entry->second;
      scene.others.push_back({object->cut->mask, entry->second});
    }
  }
  scene.layer = document.layer();
  return scene;
}

std::string Editor::title() const {
  if (!collection_) {
    return {};
  }
  std::string title = collection_->files(picture_).image.filename().string();
  title += sheet_ && !opening_ && sheet_->document.unsaved() ? "*" : "";
  if (collection_->kind() != Collection::Kind::photo) {
    title +=
        " (" + std::to_string(picture_ + 1) + " of " + std::to_string(collection_->size()) + ")";
  }
  return title + (opening_ ? "..." : "");
}

}  // namespace strokecut::editor
