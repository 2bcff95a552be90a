#pragma once

// What the arguments ask for. docs/command-line.md describes each of them.

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "cli/terminal.hpp"
#include "common/methods.hpp"
#include "common/outputs.hpp"
#include "common/prompt.hpp"

namespace strokecut::app {

struct Settings {
  MethodChoice method;
  std::filesystem::path weights_file;  ///< Where the method's weights came from, if anywhere.
  PromptOptions prompt;
  OutputOptions outputs;
  int threads = 0;  ///< 0 means one for each core.
};

struct SegmentCommand {
  Settings settings;
  std::filesystem::path image;
  PromptText prompt;
  std::filesystem::path points;  ///< These two list many objects, in place of `prompt`.
  std::filesystem::path boxes;
  std::filesystem::path mask;
  std::map<std::string_view, std::filesystem::path> outputs;  ///< By an OutputKind's name.
  bool json = false;
};

struct EvaluateCommand {
  Settings settings;
  std::filesystem::path suite;
  int every = 1;
  int corrections = 0;
  bool from_nothing = false;
  bool json = false;
};

/// Every `count`-th piece of work, from the `number`-th; both count from 1.
struct Shard {
  int number = 1;
  int count = 1;
};

struct BatchCommand {
  Settings settings;
  std::filesystem::path list;
  std::filesystem::path images;
  std::filesystem::path out;
  std::set<std::string_view> outputs;  ///< OutputKinds' names.
  Shard shard;
  int memory_megabytes = 4000;
  bool overwrite = false;
};

inline constexpr const char* no_object_found = "no object was found: add a click on it";

ExitStatus segment(const SegmentCommand& command);
ExitStatus evaluate(const EvaluateCommand& command);
ExitStatus batch_jobs(const BatchCommand& command);
ExitStatus batch_coco(const BatchCommand& command);
ExitStatus batch_yolo(const BatchCommand& command);

}  // namespace strokecut::app
