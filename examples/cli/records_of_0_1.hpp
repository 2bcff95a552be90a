#pragma once

// Reads the records in an output folder that release 0.1 wrote. They say what a result was made
// from, but not which bytes were written, so its files may have been changed since.
//
// Their fingerprints are chains of std::hash. With another standard library than 0.1 was built with
// they do not match, and the files are then kept as if their inputs had changed.

#include <filesystem>
#include <string>
#include <vector>

#include "cli/commands.hpp"
#include "cli/record.hpp"
#include "common/coco_set.hpp"
#include "common/jobs.hpp"
#include "common/json.hpp"

namespace strokecut::app::release_0_1 {

/// From `{"fingerprint": "123", "mask": true, "cutout": true}`.
Record row_record(const std::string& name, const Json& stored);

class Fingerprints {
 public:
  explicit Fingerprints(const Settings& settings);

  [[nodiscard]] std::string of_row(const Job& job) const;
  [[nodiscard]] std::string of_picture(const CocoSet& set, int picture,
                                       const std::vector<int>& objects) const;

 private:
  std::string of_settings_;
};

/// The name of the record that holds the masks for one image of a COCO file.
std::string picture_record_name(const std::filesystem::path& list, const Json& image_id);

}  // namespace strokecut::app::release_0_1
