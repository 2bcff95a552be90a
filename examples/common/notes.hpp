#pragma once

// What we record of an object besides its shape: further fields of a COCO annotation, or of an
// entry in the side file of YOLO's labels.

#include <cmath>
#include <optional>

#include "common/json.hpp"

namespace strokecut::app {

namespace note {
inline constexpr const char* predicted_iou = "predicted_iou";
inline constexpr const char* checked = "checked";
inline constexpr const char* prompt = "strokecut_prompt";
// Only in the side file.
inline constexpr const char* fault = "fault";      ///< Why a box got no mask.
inline constexpr const char* is_mask = "is_mask";  ///< A rectangle that is more than a box.
}  // namespace note

/// Rounded, so that JSON spells it with three decimals.
inline double in_thousandths(float share) { return std::round(1000.0 * share) / 1000; }

inline std::optional<float> predicted_iou_in(const Json& fields) {
  const Json& value = field(fields, note::predicted_iou);
  return value.is_number() && value >= 0 && value <= 2 ? std::optional(value.get<float>())
                                                       : std::nullopt;
}

/// Sets a field, or takes it away if `value` is null.
inline void set_note(Json& fields, const char* name, const Json& value) {
  if (!value.is_null()) {
    fields[name] = value;
  } else if (fields.is_object()) {
    fields.erase(name);
  }
}

}  // namespace strokecut::app
