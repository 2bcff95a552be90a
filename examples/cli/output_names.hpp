#pragma once

#include <string>
#include <vector>

#include "cli/output_folder.hpp"
#include "common/jobs.hpp"

namespace strokecut::app {

/// The id, or else the image's name without its ending.
std::string given_name(const Job& job);

/// A safe name for each job's outputs, all different even where files' names ignore case. Where
/// names clash, each image keeps those that the folder's records give it. A repeated id becomes a
/// fault of the later row.
std::vector<std::string> output_names(std::vector<Job>& jobs, const OutputFolder& folder);

}  // namespace strokecut::app
