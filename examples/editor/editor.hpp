#pragma once

#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "editor/document.hpp"
#include "editor/files.hpp"
#include "editor/tools.hpp"
#include "editor/worker.hpp"

namespace strokecut::editor {

/// An open image.
struct Sheet {
  Sheet(Files given, Loaded loaded, std::string method, Viewport& viewport,
        const std::function<void()>& wake);

  Files files;
  Image image;
  Photo photo;
  Document document;
  Tools tools;
  bool would_replace_unread_work;  ///< Its files hold something that it did not load.
  /// The files that an export may replace without asking, as long as they have these dates.
  std::map<std::filesystem::path, std::filesystem::file_time_type> exported;
};

enum class Question { save_before_leaving, replace_unread_work, replace_export, where_to_save };
enum class Answer { save, discard, cancel };

struct Message {
  std::string text;
  bool is_error = false;
};

/// All of the editor's state and its transitions. It knows nothing of windows.
///
/// Files are read and written on a thread of their own, in the order asked. A failure shows a
/// message and drops what was waiting behind it, so that a failed save never leads on to leaving.
class Editor {
 public:
  /// `wake` is called from other threads when update() has something to do.
  explicit Editor(std::function<void()> wake = [] {});

  /// An image and its mask's file, or a folder and the folder for its masks.
  void open(const std::filesystem::path& path, const std::filesystem::path& output = {});
  /// To the folder's next image (1) or previous one (-1).
  void step_through_folder(int direction);
  void save();
  /// Asks for another place than the usual, which is then typed into typed_path().
  void save_as();
  void export_output(const app::OutputKind& kind);
  void quit();
  void answer(Answer answer);

  void undo();
  void redo();
  void clear();
  void choose_method(const std::string& method);
  void choose_view(View view) { view_ = view; }
  void toggle_marks() { shows_marks_ = !shows_marks_; }
  void dismiss_message() { message_ = {}; }

  /// Takes in finished work and starts the next. Call it for each frame.
  void update();

  /// Null until an image is open.
  [[nodiscard]] const Sheet* sheet() const { return sheet_.get(); }
  [[nodiscard]] Sheet* sheet() { return sheet_.get(); }
  /// Null while nothing may be edited: with no image, under a question, or on the way to another.
  [[nodiscard]] Tools* tools() { return editable() ? &sheet_->tools : nullptr; }
  [[nodiscard]] Viewport& viewport() { return viewport_; }
  [[nodiscard]] View view() const { return view_; }
  [[nodiscard]] bool shows_marks() const { return shows_marks_; }
  [[nodiscard]] std::optional<Question> question() const { return question_; }
  [[nodiscard]] std::string& typed_path() { return typed_path_; }
  /// The file that Question::replace_export is about.
  [[nodiscard]] std::filesystem::path export_path() const { return sheet_->files.output(export_); }
  [[nodiscard]] const Message& message() const { return message_; }
  [[nodiscard]] bool in_folder() const { return !folder_.empty(); }
  /// Such as `cat.jpg* (2 of 9)`, with the star for unsaved work.
  [[nodiscard]] std::string title() const;
  [[nodiscard]] bool working() const;
  [[nodiscard]] bool finished() const { return finished_; }

 private:
  struct Task {
    std::function<void()> start;
    bool leaves_sheet = false;
    bool may_discard = false;
  };

  [[nodiscard]] bool leaving() const;
  [[nodiscard]] bool editable() const { return sheet_ && !question_ && !leaving(); }
  void enqueue(Task task);
  void run_tasks();
  /// `advice` follows the cause of a failure.
  void start_on_disk(Worker::Job job, const std::string& advice = {});
  void fail(const std::string& cause);
  void start_opening(const Files& files, bool from_folder);
  void show(const Files& files, Loaded loaded);
  void start_saving();
  void start_exporting(const app::OutputKind& kind, bool may_replace);
  void move_mask_to(const std::filesystem::path& path);

  std::function<void()> wake_;
  Viewport viewport_;
  std::unique_ptr<Sheet> sheet_;
  std::vector<Files> folder_;
  int place_in_folder_ = 0;
  View view_ = View::overlay;
  bool shows_marks_ = true;
  Message message_;
  std::optional<Question> question_;
  std::string typed_path_;
  app::OutputKind export_ = {};  ///< The latest that was asked for.
  std::deque<Task> tasks_;
  bool opening_ = false;
  bool finished_ = false;
  Worker disk_;
};

}  // namespace strokecut::editor
