#pragma once

// What a batch remembers of each piece of work. docs/command-line.md gives the format.

#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace strokecut::app {

/// Whose outputs they are. The paths lead from the output folder.
struct Origin {
  std::string list;
  std::string image;     ///< For a COCO file, the folder of its images.
  std::string contents;  ///< The hash of the image, or of the COCO file.

  bool operator==(const Origin&) const = default;
};

struct Record {
  struct File {
    std::string fingerprint;  ///< Of what it was made from.
    std::string hash;         ///< Of the bytes that were written. Empty if 0.1 wrote them.

    bool operator==(const File&) const = default;
  };

  std::optional<Origin> origin;        ///< 0.1 kept none.
  std::map<std::string, File> files;   ///< By their paths within the output folder.
  std::optional<float> predicted_iou;  ///< Of a row's mask.

  bool operator==(const Record&) const = default;
};

/// A record that is missing or damaged is empty, and so vouches for no file.
Record load_record(const std::filesystem::path& file);
void save_record(const std::filesystem::path& file, const Record& record);

}  // namespace strokecut::app
