#pragma once

// The masks of one picture of a data set, in either format.

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "cli/batch.hpp"
#include "common/data_set.hpp"

namespace strokecut::app {

/// The picture's objects that have only a box, and that nobody has checked.
std::vector<int> objects_to_mask(const DataSet& set, int picture);

struct FoundMask {
  Spans mask;
  float predicted_iou = 0;
  std::string fault = {};  ///< Why there is no mask.
};

/// One for each of objects_to_mask(). Every other object of the picture is a neighbour.
std::map<int, FoundMask> find_masks(const DataSet& set, int picture, const Image& image,
                                    const MethodChoice& method, const Executor& executor);

/// Draws the masks that the set has for the picture, and those in `found`.
void save_set_overlay(const std::filesystem::path& file, const DataSet& set, int picture,
                      const std::map<int, FoundMask>& found, const Image& image,
                      const Executor& executor);

/// Throws if the command asks for an output that only job lists have.
void check_set_outputs(const BatchCommand& command);

}  // namespace strokecut::app
