#pragma once

// One COCO file for all the rows of a job list, gathered from those of the single rows.

#include <functional>
#include <string>
#include <vector>

#include "cli/batch.hpp"
#include "common/jobs.hpp"

namespace strokecut::app {

/// Whether the command asks for the file, or an earlier one did, whose file may now be outdated.
bool gathers_rows(const Batch& batch);

/// Stores for the other shards that the row with these outputs' `name` is over, and whether its own
/// COCO file can be used. `fingerprint` is of all but its image.
void store_row_outcome(const OutputFolder& folder, const std::string& name,
                       const std::string& fingerprint, bool is_usable);

/// Writes FOLDER/LIST.json once every row is over. `fingerprint_of(row)` is as above.
void gather_rows(Batch& batch, const std::vector<Job>& jobs, const std::vector<std::string>& names,
                 const std::function<std::string(int)>& fingerprint_of);

}  // namespace strokecut::app
