#include "cli/segment.hpp"

#include <iostream>
#include <optional>
#include <utility>
#include <vector>

#include "cli/protected_files.hpp"
#include "common/annotations.hpp"
#include "common/json.hpp"
#include "common/outputs.hpp"
#include "common/paths.hpp"
#include "common/stopwatch.hpp"
#include "common/text.hpp"
#include "strokecut/io.hpp"

namespace strokecut::app {
namespace {

namespace fs = std::filesystem;

Json segment_report(const SegmentCommand& command, const Result& result,
                    const std::vector<Brush>& brushes, double seconds) {
  Json report = {
      {"method", command.settings.method.name},
      {"width", result.labels.size().width},
      {"height", result.labels.size().height},
      {"labels", std::set<Label>(result.labels.ids().begin(), result.labels.ids().end())},
      {"predicted_iou", in_thousandths(result.predicted_iou)},
      {"iterations", result.summary.iterations},
      {"converged", result.summary.converged},
      {"seconds", seconds}};
  for (const StageTime& stage : result.summary.stages) {
    report["stages"][stage.name] = stage.seconds;
  }
  for (const Brush& brush : brushes) {
    report["scribbles"][to_hex(brush.colour)] = brush.label;
  }
  return report;
}

}  // namespace

void check_outputs(const SegmentCommand& command, const std::vector<Label>& ids) {
  std::vector<std::pair<fs::path, std::optional<ImageContent>>> files = {
      {command.mask, ImageContent::mask}};
  for (const OutputKind& kind : output_kinds()) {
    const fs::path& path = command.outputs.at(kind.name);
    const auto content = content_of(kind, command.settings.outputs);
    if (!is_for_each_label(kind, path)) {
      files.emplace_back(path, content);
      continue;
    }
    for (const Label id : ids) {
      files.emplace_back(file_for_label(path, id), content);
    }
  }
  std::erase_if(files, [](const auto& output) { return output.first.empty(); });
  require(!files.empty(), "there is no output: add -o MASK.png");

  ProtectedFiles inputs;
  inputs.add(command.image);
  inputs.add(command.points);
  inputs.add(command.boxes);
  inputs.add(command.settings.weights_file);
  for (const fs::path& file : command.prompt.files()) {
    inputs.add(file);
  }
  std::set<fs::path> taken;
  for (const auto& [file, content] : files) {
    check_writable(file, content);
    inputs.check(file);
    if (!taken.insert(resolved(file)).second) {
      throw Error("cannot write " + file.string() + ": it is named for two outputs");
    }
  }
}

ExitStatus segment(const SegmentCommand& command) {
  if (!command.points.empty() || !command.boxes.empty()) {
    return segment_list(command);
  }
  check_outputs(command, {background, foreground});
  command.prompt.check_files();
  const Image image = load_image(command.image);
  LoadedPrompt prompt = load_prompt(command.prompt, image, command.settings.prompt);
  const Executor executor = Executor::with_threads(command.settings.threads);

  double seconds = 0;
  const Result result = [&] {
    ProgressBar bar;
    const Stopwatch stopwatch;
    AnySegmenter segmenter = make_segmenter(command.settings.method, image, executor);
    Result solved = prompt.solve(segmenter, [&](double share) {
      bar.show(share);
      return true;
    });
    seconds = stopwatch.seconds();
    return solved;
  }();

  check_outputs(command, result.labels.ids());
  if (!command.mask.empty()) {
    save_mask(command.mask, result.labels);
  }
  for (const OutputKind& kind : output_kinds()) {
    if (const fs::path& file = command.outputs.at(kind.name); !file.empty()) {
      write_output(kind, file,
                   {image, command.image, result, {executor}, command.settings.outputs});
    }
  }
  if (is_empty(result.labels)) {
    tell(no_object_found);
  }
  if (!prompt.brushes.empty()) {
    tell(describe(prompt.brushes));
  }
  if (command.json) {
    std::cout << segment_report(command, result, prompt.brushes, seconds) << '\n';
  }
  return done;
}

}  // namespace strokecut::app
