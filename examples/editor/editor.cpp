#include "editor/editor.hpp"

#include <algorithm>
#include <utility>

#include "strokecut/io/save.hpp"

namespace strokecut::editor {

Sheet::Sheet(Files given, Loaded loaded, std::string method, Viewport& viewport,
             const std::function<void()>& wake)
    : files(std::move(given)),
      image(std::move(loaded.image)),
      photo(std::move(loaded.photo)),
      document(image, std::move(loaded.prompt.seeds), std::move(method), std::move(loaded.mask),
               wake),
      tools(document, viewport),
      would_replace_unread_work(!loaded.fault.empty()) {}

Editor::Editor(std::function<void()> wake) : wake_(std::move(wake)), disk_(wake_) {}

void Editor::open(const std::filesystem::path& path, const std::filesystem::path& output) {
  const auto start = [this, path, output] {
    if (!std::filesystem::is_directory(path)) {
      start_opening(Files::of(path, output), false);
      return;
    }
    const std::vector<std::filesystem::path> images = images_in(path);
    if (!output.empty()) {
      std::filesystem::create_directories(output);
    }
    folder_.clear();
    for (const std::filesystem::path& image : images) {
      folder_.push_back(Files::of(image, output));
    }
    place_in_folder_ = 0;
    start_opening(folder_.front(), true);
  };
  enqueue({start, true});
}

void Editor::step_through_folder(int direction) {
  const auto place = [this, direction] { return place_in_folder_ + direction; };
  const auto exists = [this, place] { return place() >= 0 && place() < count_of(folder_); };
  const auto start = [this, place, exists] {
    if (exists()) {  // The place moves even if the file is bad, so that the next step passes it.
      place_in_folder_ = place();
      start_opening(at(folder_, place_in_folder_), true);
    }
  };
  if (opening_ && tasks_.empty()) {
    start();  // Quick steps pass over the image that was being opened.
  } else if (exists() && !leaving()) {
    enqueue({start, true});
  } else if (in_folder() && !leaving()) {
    message_ = {direction > 0 ? "This is the last image." : "This is the first image."};
  }
}

void Editor::start_opening(const Files& files, bool from_folder) {
  opening_ = true;
  message_ = {"Opening " + files.image.filename().string() + "..."};
  start_on_disk([this, files, from_folder](const Progress&) -> Worker::Finish {
    return [this, files, from_folder, loaded = load(files)]() mutable {
      if (!from_folder) {
        folder_.clear();
      }
      show(files, std::move(loaded));
    };
  });
}

void Editor::show(const Files& files, Loaded loaded) {
  opening_ = false;
  message_ = loaded.fault.empty() ? Message{}
                                  : Message{"Saved work was not restored: " + loaded.fault, true};
  const std::vector<std::string> methods = app::method_names();
  std::string method = sheet_ ? sheet_->document.step()->method : methods.front();
  if (std::count(methods.begin(), methods.end(), loaded.prompt.method) > 0) {
    method = loaded.prompt.method;
  }
  viewport_.show(loaded.image.size());
  auto next = std::make_unique<Sheet>(files, std::move(loaded), method, viewport_, wake_);
  if (sheet_) {
    next->tools.set_brush_radius(sheet_->tools.brush_radius());
  }
  sheet_ = std::move(next);
}

void Editor::save() {
  if (editable()) {
    enqueue({[this] { start_saving(); }});
  }
}

void Editor::save_as() {
  if (editable() && !disk_.busy() && tasks_.empty()) {
    sheet_->tools.cancel();
    typed_path_ = sheet_->files.mask.string();
    question_ = Question::where_to_save;
  }
}

void Editor::move_mask_to(const std::filesystem::path& path) {
  const Files files = Files::of(sheet_->files.image, path);
  if (files.mask != sheet_->files.mask) {
    sheet_->files = files;
    sheet_->would_replace_unread_work = files.are_taken();
  }
  for (Files& listed : folder_) {
    listed = listed.image == files.image ? files : listed;
  }
}

void Editor::start_saving() {
  if (sheet_->would_replace_unread_work) {
    sheet_->tools.cancel();
    question_ = Question::replace_unread_work;
    return;
  }
  message_ = {"Saving..."};
  start_on_disk(
      [this, files = sheet_->files,
       step = sheet_->document.step()](const Progress&) -> Worker::Finish {
        files.protect_image_from(files.mask);
        files.protect_image_from(files.seeds());
        save_mask(files.mask, step->solution->result().labels);
        app::save_seeds(files.seeds(), {step->seeds, step->method});
        return [this, files, step] {
          sheet_->document.mark_saved(step);
          message_ = {"Saved " + files.mask.string()};
        };
      },
      ". Save as (Ctrl+Shift+S) chooses another place.");
}

void Editor::export_output(const app::OutputKind& kind) {
  if (editable()) {
    enqueue({[this, kind] { start_exporting(kind, false); }});
  }
}

void Editor::start_exporting(const app::OutputKind& kind, bool may_replace) {
  export_ = kind;
  const std::filesystem::path path = export_path();
  sheet_->files.protect_image_from(path);
  std::error_code absent;
  const auto date = std::filesystem::last_write_time(path, absent);
  const auto own = sheet_->exported.find(path);
  if (!absent && !may_replace && (own == sheet_->exported.end() || own->second != date)) {
    sheet_->tools.cancel();
    question_ = Question::replace_export;
    return;
  }
  message_ = {"Exporting..."};
  start_on_disk([this, kind, path, files = sheet_->files, image = sheet_->image,
                 mask = sheet_->document.mask()](const Progress&) -> Worker::Finish {
    app::write_output(kind, path,
                      {image, files.image, mask->result(), {Executor::with_threads(0)}});
    std::error_code ignored;
    return [this, path, written = std::filesystem::last_write_time(path, ignored)] {
      sheet_->exported[path] = written;
      message_ = {"Exported " + path.string()};
    };
  });
}

void Editor::quit() {
  enqueue({[this] { finished_ = true; }, true});
}

void Editor::answer(Answer answer) {
  if (!question_ || (answer == Answer::discard && question_ != Question::save_before_leaving)) {
    return;
  }
  if (question_ == Question::replace_unread_work && answer == Answer::save) {
    sheet_->would_replace_unread_work = false;
  } else if (question_ == Question::where_to_save && answer == Answer::save) {
    move_mask_to(typed_path_);
  }
  const bool is_export = question_ == Question::replace_export;
  question_.reset();
  if (answer == Answer::cancel) {
    tasks_.clear();
  } else if (is_export) {
    tasks_.push_front({[this] { start_exporting(export_, true); }});
  } else if (answer == Answer::save) {
    tasks_.push_front({[this] { start_saving(); }});
  } else {
    tasks_.front().may_discard = true;
  }
  run_tasks();
}

void Editor::undo() {
  if (editable() && sheet_->tools.tool() == Tool::polygon && !sheet_->tools.points().empty()) {
    sheet_->tools.remove_corner();
  } else if (editable() && !sheet_->tools.points().empty()) {
    sheet_->tools.cancel();
  } else if (editable()) {
    sheet_->document.undo();
  }
}

void Editor::redo() {
  if (editable()) {
    sheet_->tools.cancel();
    sheet_->document.redo();
  }
}

void Editor::clear() {
  if (editable()) {
    sheet_->tools.cancel();
    sheet_->tools.choose(Tool::box);
    sheet_->document.clear();
  }
}

void Editor::choose_method(const std::string& method) {
  if (editable()) {
    sheet_->document.choose_method(method);
  }
}

void Editor::update() {
  disk_.collect();
  if (sheet_) {
    sheet_->tools.update();
    sheet_->document.choose_view(view_, sheet_->tools.label());
    sheet_->document.update();
  }
  run_tasks();
}

void Editor::enqueue(Task task) {
  if (task.leaves_sheet && sheet_) {
    sheet_->tools.cancel();
  }
  tasks_.push_back(std::move(task));
  run_tasks();
}

void Editor::run_tasks() {
  while (!tasks_.empty() && !disk_.busy() && !question_ && !finished_) {
    const Task& next = tasks_.front();
    if (next.leaves_sheet && !next.may_discard && sheet_ && sheet_->document.unsaved()) {
      question_ = Question::save_before_leaving;
      return;
    }
    if (!next.leaves_sheet && !sheet_->document.settled()) {
      return;  // A mask is written only once it has caught up with its prompt.
    }
    const std::function<void()> start = next.start;
    tasks_.pop_front();
    try {
      start();
    } catch (const std::exception& error) {
      fail(error.what());
    }
  }
}

void Editor::start_on_disk(Worker::Job job, const std::string& advice) {
  disk_.start(std::move(job), [this, advice](const std::string& cause) { fail(cause + advice); });
}

void Editor::fail(const std::string& cause) {
  message_ = {cause, true};
  tasks_.clear();
  opening_ = false;
}

bool Editor::leaving() const {
  return opening_ || finished_ || std::any_of(tasks_.begin(), tasks_.end(), [](const Task& task) {
           return task.leaves_sheet;
         });
}

bool Editor::working() const {
  return disk_.busy() || (!tasks_.empty() && !question_) || (sheet_ && sheet_->document.working());
}

std::string Editor::title() const {
  if (!sheet_) {
    return {};
  }
  std::string title = sheet_->files.image.filename().string();
  title += sheet_->document.unsaved() ? "*" : "";
  if (in_folder() && at(folder_, place_in_folder_).image == sheet_->files.image) {
    title +=
        " (" + std::to_string(place_in_folder_ + 1) + " of " + std::to_string(folder_.size()) + ")";
  }
  return title;
}

}  // namespace strokecut::editor
