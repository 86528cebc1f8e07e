// The data layout that each stock release gives each target. layouts.inc is written by scripts/freeze-old-files.
#pragma once

#include "records/schema/schema.h"

namespace bitwring::records {

struct TargetLayout {
  std::string_view triple;
  Release first, last;
  std::string_view layout;
};
std::span<const TargetLayout> targetLayouts();
/// Empty if the table has none.
std::string_view layoutIn(std::string_view triple, Release release);

} // namespace bitwring::records
