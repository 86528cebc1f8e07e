// The fields of Android's wrapper.
#pragma once

#include "records/bitstream/stream.h"

namespace bitwring::records {

struct AndroidFields {
  std::uint32_t apiLevel = 0;
  /// What a device takes them for when the header gives none.
  std::uint32_t compilerVersion = 0, optimisationLevel = 3;
};

/// Nothing for no wrapper, or for Darwin's.
std::optional<AndroidFields> androidFields(const std::optional<Wrapper> &wrapper);

} // namespace bitwring::records
