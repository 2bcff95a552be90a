#include "editor/agenda.hpp"

#include <algorithm>
#include <exception>
#include <utility>

namespace strokecut::editor {

void Agenda::start_next() {
  const Task task = std::move(tasks_.front());
  tasks_.pop_front();
  attempt(task.start);
}

void Agenda::use_disk(Worker::Job job, const std::string& advice) {
  disk_.start(std::move(job), [this, advice](const std::string& cause) { fail(cause + advice); });
}

void Agenda::write(const std::vector<std::filesystem::path>& files,
                   std::function<Worker::Finish()> write, const std::string& advice) {
  const auto start = [this, files, write = std::move(write), advice] {
    use_disk(
        [this, files, write](const Progress&) -> Worker::Finish {
          const Worker::Finish finish = write();
          return [this, finish, written = dates_of(files)] {
            own(written);
            finish();
          };
        },
        advice);
  };
  std::string foreign;
  for (const auto& [path, date] : dates_of(files)) {
    if (const auto known = own_.find(path); known == own_.end() || known->second != date) {
      foreign += (foreign.empty() ? "" : " and ") + path.string();
    }
  }
  if (foreign.empty()) {
    start();
    return;
  }
  ask({.kind = Question::Kind::replace,
       .text = "Replace " + foreign + "? What is there now would be lost.",
       .yes = "Replace",
       .then = [this, start](Answer, const std::string&) { add_first({start}); }});
}

void Agenda::own(const Dates& files) {
  for (const auto& [path, date] : files) {
    own_[path] = date;
  }
}

void Agenda::answer(Answer answer) {
  if (!question_ || (answer == Answer::other && question_->other.empty())) {
    return;
  }
  const Question asked = *std::exchange(question_, std::nullopt);
  if (answer == Answer::cancel) {
    tasks_.clear();
    message_ = message_.is_error ? message_ : Message{};
  } else {
    attempt([&] { asked.then(answer, asked.typed); });
  }
}

void Agenda::fail(const std::string& cause) {
  message_ = {cause, true};
  tasks_.clear();
}

void Agenda::attempt(const std::function<void()>& action) {
  try {
    action();
  } catch (const std::exception& error) {
    fail(error.what());
  }
}

bool Agenda::will_leave_picture() const {
  return std::any_of(tasks_.begin(), tasks_.end(),
                     [](const Task& task) { return task.leaves_picture; });
}

}  // namespace strokecut::editor
