#include "cli/set_masks.hpp"

#include "common/annotations.hpp"
#include "strokecut/io/save.hpp"
#include "strokecut/objects.hpp"
#include "strokecut/output/overlay.hpp"

namespace strokecut::app {

std::vector<int> objects_to_mask(const DataSet& set, int picture) {
  std::vector<int> objects = at(set.pictures(), picture).objects;
  std::erase_if(objects, [&](int object) {
    return at(set.objects(), object).has_mask || at(set.objects(), object).checked;
  });
  return objects;
}

std::map<int, FoundMask> find_masks(const DataSet& set, int picture, const Image& image,
                                    const MethodChoice& method, const Executor& executor) {
  const Size size = image.size();
  at(set.pictures(), picture).check(size);
  std::map<int, FoundMask> found;
  const Neighbours neighbours = set.neighbours(picture, size);
  std::vector<Seeds> prompts;
  std::vector<FoundMask*> answers;
  for (const int object : objects_to_mask(set, picture)) {
    try {
      Seeds seeds(size);
      seeds.set_tight_box(set.box(object, size));
      seeds.set_neighbours(neighbours);
      prompts.push_back(std::move(seeds));
      answers.push_back(&found[object]);
    } catch (const Error& error) {
      found[object].fault = error.what();
    }
  }
  const std::vector<Object> objects = segment_objects(image, prompts, method.options(), executor);
  for (std::size_t i = 0; i < objects.size(); ++i) {
    *answers[i] = {objects[i].spans(), objects[i].predicted_iou,
                   objects[i].bounds.empty() ? "no object was found in its box" : ""};
  }
  return found;
}

void save_set_overlay(const std::filesystem::path& file, const DataSet& set, int picture,
                      const std::map<int, FoundMask>& found, const Image& image,
                      const Executor& executor) {
  std::vector<Spans> masks;
  for (const int object : at(set.pictures(), picture).objects) {
    try {
      masks.push_back(found.contains(object) ? found.at(object).mask
                                             : set.mask(object, image.size()));
    } catch (const Error&) {  // A mask of a form that we do not know is not drawn.
    }
  }
  save_image(file, overlay(image, in_colours(masks, image.size()), {executor}));
}

void check_set_outputs(const BatchCommand& command) {
  for (const std::string_view name : command.outputs) {
    if (name != "overlay") {
      throw Error("--" + std::string(name) + " is for job lists: a data set has only --overlay");
    }
  }
}

}  // namespace strokecut::app
