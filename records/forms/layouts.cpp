// Looks layouts up.
#include "records/forms/layouts.h"

namespace bitwring::records {
namespace {

constexpr TargetLayout Layouts[] = {
#include "records/forms/layouts.inc"
};

} // namespace

std::span<const TargetLayout> targetLayouts() { return Layouts; }

std::string_view layoutIn(std::string_view triple, Release release) {
  for (const TargetLayout &each : Layouts)
    if (each.triple == triple && each.first <= release && release <= each.last)
      return each.layout;
  return {};
}

} // namespace bitwring::records
