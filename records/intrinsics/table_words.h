// Takes the lines of this folder's tables apart.
#pragma once

#include "records/schema/schema.h"

#include <algorithm>

namespace bitwring::records {

inline std::string_view takeUntil(std::string_view &rest, char separator) {
  const std::string_view word = rest.substr(0, rest.find(separator));
  rest.remove_prefix(std::min(word.size() + 1, rest.size()));
  return word;
}

/// `NoEnd` for the open end of a range.
inline Release releaseIn(std::string_view word) {
  return releaseOfProducer("LLVM" + std::string(word)).value_or(NoEnd);
}

} // namespace bitwring::records
