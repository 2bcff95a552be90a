#include "cli/record.hpp"

#include "cli/records_of_0_1.hpp"
#include "common/notes.hpp"

namespace strokecut::app {
namespace {

constexpr const char* record_format = "strokecut-record";
constexpr int record_version = 1;

}  // namespace

Record load_record(const std::filesystem::path& file) {
  const Json stored = load_json_or_null(file);
  if (!stored.contains("format")) {
    return release_0_1::row_record(file.filename().string(), stored);
  }
  Record record;
  if (stored["format"] == record_format && field(stored, "version") == record_version) {
    const auto text = [](const Json& object, const char* name) {
      return field(object, name).is_string() ? object[name].get<std::string>() : "";
    };
    record.origin = {text(stored, "list"), text(stored, "image"), text(stored, "xxh128")};
    record.predicted_iou = predicted_iou_in(stored);
    for (const auto& item : field(stored, "files").items()) {
      record.files[item.key()] = {text(item.value(), "fingerprint"), text(item.value(), "xxh128")};
    }
  }
  return record;
}

void save_record(const std::filesystem::path& file, const Record& record) {
  const Origin& origin = record.origin.value();
  Json stored = {{"format", record_format},
                 {"version", record_version},
                 {"list", origin.list},
                 {"image", origin.image},
                 {"xxh128", origin.contents}};
  for (const auto& [path, written] : record.files) {
    stored["files"][path] = {{"fingerprint", written.fingerprint}, {"xxh128", written.hash}};
  }
  if (record.predicted_iou) {
    stored[note::predicted_iou] = in_thousandths(*record.predicted_iou);
  }
  save_json(file, stored);
}

}  // namespace strokecut::app
