// A file as its tree of records, uninterpreted: what most mutators of the breaking family edit.
#pragma once

#include "records/bitstream/stream.h"
#include "records/random.h"

namespace bitwring::mutators {

class Damage {
public:
  records::Stream stream;
  records::Random &random;
};

} // namespace bitwring::mutators
