#pragma once

#include <vector>

#include "cli/commands.hpp"

namespace strokecut::app {

/// Refuses, before anything is written, whatever can be foreseen to fail or to do harm. `ids` stand
/// for the result's, which some names depend on.
void check_outputs(const SegmentCommand& command, const std::vector<Label>& ids);

ExitStatus segment_list(const SegmentCommand& command);

}  // namespace strokecut::app
