#pragma once

#include <deque>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "editor/files.hpp"
#include "editor/worker.hpp"

namespace strokecut::editor {

enum class Answer { yes, other, cancel };

struct Question {
  enum class Kind { unsaved_work, replace, path, class_name };

  Kind kind;
  std::string text;
  std::string yes;         ///< The buttons' names.
  std::string other = {};  ///< Empty if there is no such button.
  std::string typed = {};
  /// Called unless the answer is to cancel.
  std::function<void(Answer, const std::string& typed)> then = {};

  [[nodiscard]] bool takes_text() const { return kind == Kind::path || kind == Kind::class_name; }
};

struct Message {
  std::string text;
  bool is_error = false;
};

/// What the user has asked for and is still to be done, in order: each task waits for the disk's
/// thread and for answers. A failure shows a message and drops what was waiting behind it, so that
/// a failed save never leads on to leaving.
class Agenda {
 public:
  struct Task {
    std::function<void()> start;
    bool leaves_picture = false;
  };

  explicit Agenda(std::function<void()> wake) : disk_(std::move(wake)) {}

  void add(Task task) { tasks_.push_back(std::move(task)); }
  void add_first(Task task) { tasks_.push_front(std::move(task)); }
  /// Null if there is none.
  [[nodiscard]] const Task* next() const { return tasks_.empty() ? nullptr : &tasks_.front(); }
  /// Whether a task may start.
  [[nodiscard]] bool is_free() const { return !disk_.busy() && !question_; }
  void start_next();

  /// Runs on the disk's thread. `advice` follows the cause of a failure.
  void use_disk(Worker::Job job, const std::string& advice = {});
  /// Runs `write` there, once the user has agreed to replace those of `files` that are not own().
  void write(const std::vector<std::filesystem::path>& files, std::function<Worker::Finish()> write,
             const std::string& advice = {});
  /// These may be replaced without asking, as long as they have these dates.
  void own(const Dates& files);
  void collect() { disk_.collect(); }

  void ask(Question question) { question_ = std::move(question); }
  void answer(Answer answer);
  void tell(Message message) { message_ = std::move(message); }
  void fail(const std::string& cause);

  [[nodiscard]] Question* question() { return question_ ? &*question_ : nullptr; }
  [[nodiscard]] const Question* question() const { return question_ ? &*question_ : nullptr; }
  [[nodiscard]] const Message& message() const { return message_; }
  [[nodiscard]] bool uses_disk() const { return disk_.busy(); }
  [[nodiscard]] bool will_leave_picture() const;

 private:
  void attempt(const std::function<void()>& action);

  std::deque<Task> tasks_;
  std::optional<Question> question_;
  Message message_;
  Dates own_;
  Worker disk_;
};

}  // namespace strokecut::editor
