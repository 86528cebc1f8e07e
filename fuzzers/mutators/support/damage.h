// A file as its tree of records, uninterpreted: what most mutators of the breaking family edit.
#pragma once

#include "fuzzers/mutators/aim.h"
#include "records/bitstream/stream.h"
#include "records/random.h"

namespace bitwring::mutators {

class Damage {
public:
  records::Stream stream;
  records::Random &random;
  /// Where the edit should land. May be null.
  const Aim *aim = nullptr;
};

} // namespace bitwring::mutators
