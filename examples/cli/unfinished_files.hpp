#pragma once

// What a crash can leave of a file: its start, perhaps followed by zeros.

#include <filesystem>

namespace strokecut::app {

enum class Damage {
  none,
  empty,
  cut_short,   ///< A PNG without its end, which no program saves.
  unreadable,  ///< JSON that does not parse, which may be a slip in an edit.
};

Damage damage_of(const std::filesystem::path& file);

/// Whether `part` holds nothing that `whole` does not begin with.
bool is_start_of(const std::filesystem::path& part, const std::filesystem::path& whole);

}  // namespace strokecut::app
