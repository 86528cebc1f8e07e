// The widths of the floating-point types.
#pragma once

#include "records/schema/kind.h"

namespace bitwring::records {

/// The width of a floating-point type, or 0 for another.
constexpr unsigned floatBits(Kind type) {
  switch (type) {
  case Kind::TypeHalf:
  case Kind::TypeBFloat:
    return 16;
  case Kind::TypeFloat:
    return 32;
  case Kind::TypeDouble:
    return 64;
  case Kind::TypeX86Fp80:
    return 80;
  case Kind::TypeFp128:
  case Kind::TypePpcFp128:
    return 128;
  default:
    return 0;
  }
}

} // namespace bitwring::records
