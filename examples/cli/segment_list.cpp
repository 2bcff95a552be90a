// `segment` with --points or --boxes: an object for each row.

#include <algorithm>
#include <iostream>
#include <numeric>
#include <vector>

#include "cli/segment.hpp"
#include "common/annotations.hpp"
#include "common/object_list.hpp"
#include "common/polygons.hpp"
#include "common/stopwatch.hpp"
#include "strokecut/io.hpp"
#include "strokecut/objects.hpp"

namespace strokecut::app {
namespace {

namespace fs = std::filesystem;

/// In 8 bits if they fit, as a mask is.
void save_ids(const fs::path& file, const Plane<std::uint16_t>& ids, int count) {
  if (count > 255) {
    return save_image(file, ImageView(ids.data(), ids.size(), layout::grey));
  }
  BytePlane bytes(ids.size());
  std::transform(ids.begin(), ids.end(), bytes.begin(),
                 [](std::uint16_t id) { return static_cast<std::uint8_t>(id); });
  save_image(file, ImageView(bytes.data(), bytes.size(), layout::grey));
}

/// Each pixel in its object alone, as the image of ids has it.
std::vector<Spans> settled_masks(const std::vector<Annotation>& annotations,
                                 const Plane<std::uint16_t>& ids) {
  std::vector<Spans> masks;
  for (const Annotation& each : annotations) {
    std::vector<Span> pixels;
    for (const Span& span : each.mask) {
      const std::uint16_t* row = ids.row(span.y);
      for (const std::uint16_t* end = row + span.begin; end < row + span.end;) {
        const std::uint16_t* begin = std::find(end, row + span.end, each.id);
        end = std::find_if(begin, row + span.end, [&](int id) { return id != each.id; });
        if (begin < end) {
          pixels.push_back(
              {span.y, static_cast<int>(begin - row), static_cast<int>(end - row), foreground});
        }
      }
    }
    masks.push_back(std::move(pixels));
  }
  return masks;
}

void write_outputs(const SegmentCommand& command, const Image& image, const Executor& executor,
                   const std::vector<Object>& objects, const std::vector<Annotation>& annotations) {
  const Size size = image.size();
  const Plane<std::uint16_t> ids = object_ids(objects, size);
  if (!command.mask.empty()) {
    save_ids(command.mask, ids, count_of(objects));
  }
  const auto write = [&](const OutputKind& kind, const fs::path& file, LabelMap labels) {
    const Result result = Result::from_mask(std::move(labels));
    write_output(
        kind, file,
        {image, command.image, result, {executor}, command.settings.outputs, &annotations});
  };
  for (const OutputKind& kind : output_kinds()) {
    const fs::path& file = command.outputs.at(kind.name);
    if (file.empty()) {
      continue;
    }
    if (!is_for_each_label(kind, file)) {
      write(kind, file, in_colours(settled_masks(annotations, ids), size));
      continue;
    }
    for (const Annotation& each : annotations) {
      if (!each.mask.empty()) {
        write(kind, file_for_label(file, static_cast<Label>(each.id)),
              cropped(each.mask, Rect::of(size)));
      }
    }
  }
}

Json report_of(const SegmentCommand& command, Size size, const std::vector<Annotation>& annotations,
               double seconds) {
  Json objects = Json::array();
  double sum = 0;
  for (const Annotation& each : annotations) {
    const Rect box = bounds_of(each.mask);
    objects.push_back({{"id", each.id},
                       {"class", each.class_name},
                       {"area", area_of(each.mask)},
                       {"bbox", {box.x, box.y, box.width, box.height}},
                       {"predicted_iou", in_thousandths(each.predicted_iou)}});
    sum += each.predicted_iou;
  }
  return {{"method", command.settings.method.name},
          {"width", size.width},
          {"height", size.height},
          {"predicted_iou", in_thousandths(static_cast<float>(sum / count_of(annotations)))},
          {"objects", std::move(objects)},
          {"seconds", seconds}};
}

}  // namespace

ExitStatus segment_list(const SegmentCommand& command) {
  require(command.prompt.empty() && (command.points.empty() || command.boxes.empty()),
          "--points or --boxes gives each object its whole prompt: leave out the other prompts");
  require(command.outputs.at("probability").empty(),
          "--probability is for one object: leave it out, or use --json for each one's certainty");
  const ObjectList list = command.points.empty() ? ObjectList::load(command.boxes, ListOf::boxes)
                                                 : ObjectList::load(command.points, ListOf::points);
  std::vector<Label> ids(list.objects.size());
  std::iota(ids.begin(), ids.end(), Label{1});
  check_outputs(command, ids);
  const Image image = load_image(command.image);
  const std::vector<Seeds> prompts = list.prompts(image.size(), command.settings.prompt);
  const Executor executor = Executor::with_threads(command.settings.threads);

  const Stopwatch stopwatch;
  const std::vector<Object> objects = [&] {
    ProgressBar bar;
    return segment_objects(image, prompts, command.settings.method.options(), executor,
                           [&](double share) {
                             bar.show(share);
                             return true;
                           });
  }();
  const double seconds = stopwatch.seconds();

  std::vector<Annotation> annotations;
  for (std::size_t i = 0; i < objects.size(); ++i) {
    const std::string& name = list.objects[i].class_name;
    annotations.push_back({ids[i], name.empty() ? default_class : name, objects[i].spans(),
                           objects[i].predicted_iou});
    if (annotations.back().mask.empty()) {
      tell("row " + std::to_string(list.objects[i].row) + ": no object was found");
    }
  }
  write_outputs(command, image, executor, objects, annotations);
  if (command.json) {
    std::cout << to_text(report_of(command, image.size(), annotations, seconds)) << '\n';
  }
  return done;
}

}  // namespace strokecut::app
