#include "cli/batch.hpp"

#include <fstream>
#include <memory>
#include <thread>
#include <utility>

#include "strokecut/io.hpp"

namespace strokecut::app {
namespace {

constexpr const char* records_folder = ".strokecut";

/// About twice what a box on an 8-bit photo was measured to need, the decoded image included.
std::int64_t bytes_needed(const BatchCommand& command, Size size) {
  constexpr std::int64_t for_cells = 20'000'000;
  const int for_method = command.settings.method.paper ? 300 : 12;
  return for_cells + size.area() * (for_method + (command.outputs.empty() ? 0 : 12));
}

}  // namespace

Batch::Batch(const BatchCommand& command) : command_(command) {
  std::vector<std::filesystem::path> folders = {command.out, command.out / records_folder};
  for (const std::string_view name : command.outputs) {
    folders.push_back(command.out / name);
  }
  for (const std::filesystem::path& folder : folders) {
    std::error_code failure;
    std::filesystem::create_directories(folder, failure);
    if (failure) {
      throw Error("cannot make the folder " + folder.string() + ": " + failure.message());
    }
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
      if (const std::string name = entry.path().filename().string(); name.starts_with('.')) {
        drafts_.emplace(name.substr(0, name.rfind('-') + 1), entry.path());
      }
    }
  }
}

void Batch::for_each(int count, const std::function<Outcome(int)>& task) {
  const Shard shard = command_.shard;
  const int tasks = count < shard.number ? 0 : (count - shard.number) / shard.count + 1;
  const int cores = larger(static_cast<int>(std::thread::hardware_concurrency()), 1);
  const int threads = command_.settings.threads > 0 ? command_.settings.threads : cores;
  threads_per_task_ = larger(threads / larger(tasks, 1), 1);
  ProgressBar bar;
  Context{Executor::with_threads(threads)}.for_each(tasks, [&](int i) {
    const Outcome outcome = task(shard.number - 1 + i * shard.count);
    const std::lock_guard lock(mutex_);
    ++counts_[outcome];
    bar.show_count(counts_[Outcome::made] + counts_[Outcome::failed],
                   larger(tasks - counts_[Outcome::up_to_date], 1));
  });
}

void Batch::with_image(const std::filesystem::path& file,
                       const std::function<void(const Image&, const Executor&)>& work) {
  const std::int64_t bytes = bytes_needed(command_, load_image_size(file));
  {
    std::unique_lock lock(mutex_);
    memory_freed_.wait(lock, [&] {  // An image that is over the budget by itself runs alone.
      return bytes_in_use_ == 0 ||
             bytes_in_use_ + bytes <= command_.memory_megabytes * std::int64_t{1'000'000};
    });
    bytes_in_use_ += bytes;
  }
  const auto give_back = [bytes](Batch* batch) {
    const std::lock_guard lock(batch->mutex_);
    batch->bytes_in_use_ -= bytes;
    batch->memory_freed_.notify_all();
  };
  const std::unique_ptr<Batch, decltype(give_back)> loan(this, give_back);
  work(load_image(file), Executor::with_threads(threads_per_task_));
}

std::filesystem::path Batch::record_file(const std::string& name) const {
  return command_.out / records_folder / name;
}

std::optional<Json> Batch::load_record(const std::string& name,
                                       const Fingerprint& fingerprint) const {
  std::ifstream stream(record_file(name));
  Json record = Json::parse(stream, nullptr, false);
  if (!record.contains("fingerprint") || record["fingerprint"] != fingerprint.text()) {
    return std::nullopt;
  }
  return std::optional<Json>(std::in_place, std::move(record));
}

void Batch::save_record(const std::string& name, const Fingerprint& fingerprint,
                        Json record) const {
  record["fingerprint"] = fingerprint.text();
  remove_drafts(record_file(name));
  save_json(record_file(name), record);
}

void Batch::remove_drafts(const std::filesystem::path& file) const {
  const auto found = drafts_.equal_range(OutputFile::draft_prefix(file));
  for (auto draft = found.first; draft != found.second; ++draft) {
    std::error_code ignored;
    std::filesystem::remove(draft->second, ignored);
  }
}

void Batch::note(int index, std::string line, ExitStatus status) {
  const std::lock_guard lock(mutex_);
  notes_.emplace(index, std::move(line));
  status_ = status_ == other_failure || status == done ? status_ : status;
}

ExitStatus Batch::finish(const std::string& things) {
  for (const auto& [index, line] : notes_) {
    tell(line);
  }
  tell(things + ": " + std::to_string(counts_[Outcome::made]) + " done, " +
       std::to_string(counts_[Outcome::up_to_date]) + " up to date, " +
       std::to_string(counts_[Outcome::failed]) + " failed");
  return status_;
}

}  // namespace strokecut::app
