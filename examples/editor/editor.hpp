#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/outputs.hpp"
#include "editor/agenda.hpp"
#include "editor/collection.hpp"
#include "editor/painter.hpp"
#include "editor/tools.hpp"

namespace strokecut::editor {

/// The picture that is being worked on.
struct Sheet {
  Sheet(Page loaded, Photo shown, std::string method, Viewport& viewport,
        const std::function<void()>& wake);

  Page page;
  Photo photo;
  Document document;
  Tools tools;
  /// Not after a failure or a refusal, which would only be repeated, until a save has succeeded.
  bool saves_itself = true;
};

/// All of the editor's state and its transitions. It knows nothing of windows.
///
/// Finished work is saved at once. Only the object that is being drawn waits to be asked for.
class Editor {
 public:
  /// `wake` is called from other threads when update() has something to do.
  explicit Editor(std::function<void()> wake = [] {});

  void open(const Source& source);
  /// To the next picture (1) or the previous one (-1).
  void step_through_pictures(int direction);
  /// To the next unchecked object of the review (1), or back (-1).
  void step_through_review(int direction);
  void save();
  /// Asks for another place for a photo's mask.
  void save_as();
  /// Of the selected object, or else of all that the picture has.
  void export_output(const app::OutputKind& kind);
  /// Asks for a place, and writes all pictures' objects there.
  void export_set(SetFormat format);
  void quit();
  void answer(Answer answer);

  /// Marks the selected object as checked. If the review led to it, the review goes on.
  void finish_object();
  void delete_object();
  void start_again();
  /// Also brings it into sight.
  void select(int index);
  /// The next object of the picture (1) or the previous one (-1).
  void step_through_objects(int direction);
  /// For the selected object and for new ones. A new name adds a class.
  void choose_class(std::string name);
  /// Asks for a name to choose, or for the present class to have in every picture.
  void name_class();
  void choose_method(const std::string& method);
  void undo();
  void redo();

  void choose_view(View view) { view_ = view; }
  void toggle_marks() { shows_marks_ = !shows_marks_; }
  void dismiss_message() { agenda_.tell({}); }

  /// Takes in finished work and starts the next. Call it for each frame.
  void update();

  /// Null until something is open.
  [[nodiscard]] const Collection* collection() const { return collection_.get(); }
  [[nodiscard]] int picture() const { return picture_; }
  /// Null also if the picture could not be read.
  [[nodiscard]] const Sheet* sheet() const { return sheet_.get(); }
  [[nodiscard]] Sheet* sheet() { return sheet_.get(); }
  /// Null while nothing may be edited: with no sheet, under a question, or on the way to another.
  [[nodiscard]] Tools* tools() { return editable() ? &sheet_->tools : nullptr; }
  [[nodiscard]] Viewport& viewport() { return viewport_; }
  [[nodiscard]] View view() const { return view_; }
  [[nodiscard]] bool shows_marks() const { return shows_marks_; }
  [[nodiscard]] const std::vector<std::string>& classes() const { return classes_; }
  [[nodiscard]] Pixel colour_of(const std::string& class_name) const;
  [[nodiscard]] const Review& review() const { return review_; }
  /// Whether the review led to the selected object.
  [[nodiscard]] bool is_reviewing() const;
  /// What the canvas shows. There must be a sheet.
  [[nodiscard]] Scene scene() const;
  [[nodiscard]] std::filesystem::path export_path(const app::OutputKind& kind) const;

  /// Null if there is none.
  [[nodiscard]] Question* question() { return agenda_.question(); }
  [[nodiscard]] const Message& message() const { return agenda_.message(); }
  /// Such as `cat.jpg* (2 of 9)`, with the star for unsaved work.
  [[nodiscard]] std::string title() const;
  [[nodiscard]] bool working() const;
  [[nodiscard]] bool finished() const { return finished_; }

 private:
  /// A picture that has been loaded, or why it could not be.
  struct Arrival {
    int picture = 0;
    std::optional<Page> page = {};
    std::optional<Photo> photo = {};
    std::string failure = {};

    static Arrival at(Collection& collection, int picture);
  };

  [[nodiscard]] bool leaving() const;
  [[nodiscard]] bool editable() const;
  /// Drops what is being drawn. Null if nothing may be edited.
  Document* document_for_command();
  void enqueue(std::function<void()> start);
  /// Does it once the picture's work is saved or discarded.
  void leave(std::function<void()> start);
  void run_tasks();
  /// Calls `then` once other programs can see all that was saved.
  void close_collection(const std::function<void()>& then);

  /// `stop` is the place in the review to go to there.
  void start_loading(int picture, std::optional<int> stop = {});
  void show(Arrival arrival, std::optional<int> stop);
  void stop_at(int place);
  /// Tells the review and the list of classes about the picture's objects.
  void take_note(const Instances& objects);

  void start_saving(bool was_asked);
  void rename_class(const std::string& from, const std::string& to);

  std::function<void()> wake_;
  Viewport viewport_;
  View view_ = View::overlay;
  bool shows_marks_ = true;

  std::shared_ptr<Collection> collection_;
  std::vector<std::string> classes_;
  Review review_;
  Instances noted_;
  int picture_ = 0;
  std::unique_ptr<Sheet> sheet_;
  std::string new_class_;  ///< These two outlast a sheet.
  std::string method_ = app::method_names().front();

  bool opening_ = false;
  bool turning_pages_ = false;  ///< What is being opened is the next or the previous picture.
  bool write_back_failed_ = false;
  bool finished_ = false;
  Agenda agenda_;  ///< Last, so that its thread ends first.
};

}  // namespace strokecut::editor
