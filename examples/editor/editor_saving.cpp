// The part of the Editor that writes files, and that decides when its tasks may start.

#include <algorithm>
#include <utility>

#include "editor/editor.hpp"

namespace strokecut::editor {

void Editor::enqueue(std::function<void()> start) {
  if (document_for_command() != nullptr) {
    agenda_.add({std::move(start)});
    run_tasks();
  }
}

void Editor::leave(std::function<void()> start) {
  const auto ask_first = [this, start = std::move(start)] {
    if (!sheet_ || !sheet_->document.unsaved()) {
      start();
      return;
    }
    agenda_.add_first({start, true});
    agenda_.ask({.kind = Question::Kind::unsaved_work,
                 .text = "Save your changes to " +
                         collection_->files(picture_).image.filename().string() + "?",
                 .yes = "Save",
                 .other = "Discard",
                 .then = [this](Answer answer, const std::string&) {
                   if (answer == Answer::yes) {
                     agenda_.add_first({[this] { start_saving(false); }});
                   } else {
                     sheet_->saves_itself = false;
                     take_note(sheet_->document.saved());
                   }
                 }});
  };
  if (const Document* document = document_for_command()) {
    take_note(document->objects());
  }
  agenda_.add({ask_first, true});
  run_tasks();
}

void Editor::run_tasks() {
  while (agenda_.is_free() && !finished_) {
    const bool save_is_due =
        sheet_ && sheet_->saves_itself && sheet_->document.has_unsaved_finished_work();
    if (!save_is_due && agenda_.next() == nullptr) {
      return;
    }
    const bool writes = save_is_due || !agenda_.next()->leaves_picture;
    if (writes && sheet_ && !sheet_->document.solved()) {
      return;  // A mask is written only once it has caught up with its prompt.
    }
    if (save_is_due) {
      agenda_.add_first({[this] { start_saving(false); }});
    }
    agenda_.start_next();
  }
  if (sheet_ && question() != nullptr) {
    sheet_->tools.cancel();
  }
}

void Editor::close_collection(const std::function<void()>& then) {
  if (!collection_ || std::exchange(write_back_failed_, true)) {
    then();
    return;
  }
  opening_ = true;
  agenda_.use_disk(
      [this, then, collection = collection_](const Progress&) -> Worker::Finish {
        collection->write_back();
        return [this, then] {
          write_back_failed_ = false;
          agenda_.add_first({then, true});
        };
      },
      ". Export the data set to keep a copy, or ask again to leave as it is.");
}

void Editor::save() {
  enqueue([this] { start_saving(true); });
}

void Editor::save_as() {
  if (!editable() || collection_->kind() == Collection::Kind::data_set) {
    return;
  }
  enqueue([this] {
    agenda_.ask({.kind = Question::Kind::path,
                 .text = "Save the mask as this file, or in this folder:",
                 .yes = "Save",
                 .typed = collection_->files(picture_).mask.string(),
                 .then = [this](Answer, const std::string& typed) {
                   collection_->move_mask(picture_, typed);
                   agenda_.add_first({[this] { start_saving(true); }});
                 }});
  });
}

void Editor::start_saving(bool was_asked) {
  sheet_->saves_itself = false;
  const Files& files = collection_->files(picture_);
  const bool is_data_set = collection_->kind() == Collection::Kind::data_set;
  const Message report{is_data_set ? "Saved the data set" : "Saved " + files.mask.string()};
  agenda_.write(
      is_data_set ? std::vector<std::filesystem::path>() : std::vector{files.mask, files.seeds()},
      [this, was_asked, report, collection = collection_, save = sheet_->page.save,
       objects = sheet_->document.objects(),
       stored = sheet_->document.to_save()]() -> Worker::Finish {
        save(stored);
        if (was_asked) {
          collection->write_back();
        }
        return [this, was_asked, report, objects] {
          sheet_->document.mark_saved(objects);
          sheet_->saves_itself = true;
          if (was_asked) {
            agenda_.tell(report);
          }
        };
      },
      is_data_set ? ". Export the data set to keep your changes."
                  : ". Save as (Ctrl+Shift+S) chooses another place.");
}

std::filesystem::path Editor::export_path(const app::OutputKind& kind) const {
  const Document& document = sheet_->document;
  const bool is_one_of_many = document.selected() != nullptr && document.objects().size() > 1;
  return collection_->files(picture_).beside(
      "." + std::string(kind.name) +
      (is_one_of_many ? "-" + std::to_string(document.selected()->id) : "") +
      std::string(kind.extension));
}

void Editor::export_output(const app::OutputKind& kind) {
  enqueue([this, kind] {
    const std::filesystem::path path = export_path(kind);
    const Files& files = collection_->files(picture_);
    files.protect_image_from(path);
    agenda_.tell({"Exporting..."});
    agenda_.write({path},
                  [this, kind, path, source = files.image, image = sheet_->page.image,
                   masks = sheet_->document.subject(),
                   annotations = sheet_->document.to_export()]() -> Worker::Finish {
                    const Result result = union_of(masks, image.size()).result();
                    app::write_output(
                        kind, path,
                        {image, source, result, {Executor::with_threads(0)}, {}, &annotations});
                    return [this, path] { agenda_.tell({"Exported " + path.string()}); };
                  });
  });
}

void Editor::export_set(SetFormat format) {
  const auto write = [this, format](const std::filesystem::path& path) {
    agenda_.tell({"Exporting..."});
    agenda_.write({path}, [this, format, path, collection = collection_]() -> Worker::Finish {
      const std::vector<std::string> left_out = collection->export_set(format, path);
      std::string text = "Exported " + path.string();
      if (!left_out.empty()) {
        text += ", but left out " + std::to_string(left_out.size()) +
                (left_out.size() > 1 ? ", such as " : ": ") + left_out.front();
      }
      return [this, report = Message{text, !left_out.empty()}] { agenda_.tell(report); };
    });
  };
  enqueue([this, format, write] {
    agenda_.ask({.kind = Question::Kind::path,
                 .text = format == SetFormat::coco
                             ? "Export all objects as this COCO file:"
                             : "Export all objects as a YOLO set in this folder:",
                 .yes = "Export",
                 .typed = collection_->usual_export_path(format).string(),
                 .then = [this, write](Answer, const std::string& typed) {
                   agenda_.add_first({[write, typed] { write(typed); }});
                   // A data set that could not be saved holds the changes all the same.
                   const bool is_held =
                       !sheet_->saves_itself && collection_->kind() == Collection::Kind::data_set;
                   if (sheet_->document.unsaved() && !is_held) {
                     agenda_.add_first({[this] { start_saving(false); }});
                   }
                 }});
  });
}

void Editor::rename_class(const std::string& from, const std::string& to) {
  if (from == to) {
    return;
  }
  const auto rename = [this, from, to, collection = collection_,
                       picture = picture_](const Progress&) -> Worker::Finish {
    collection->rename_class(from, to);
    return [this, from, to, arrival = Arrival::at(*collection, picture)]() mutable {
      if (std::count(classes_.begin(), classes_.end(), to) > 0) {
        std::erase(classes_, from);
      }
      std::replace(classes_.begin(), classes_.end(), from, to);
      new_class_ = new_class_ == from ? to : new_class_;
      show(std::move(arrival), std::nullopt);
    };
  };
  if (!sheet_->document.objects().empty()) {
    agenda_.add({[this] { start_saving(false); }});
  }
  leave([this, rename] {
    opening_ = true;
    agenda_.use_disk(rename);
  });
}

}  // namespace strokecut::editor
