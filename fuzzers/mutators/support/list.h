// Declares the function of each mutator in mutators.def.
#pragma once

namespace bitwring::mutators {

class Assembly;
class Damage;
class Mutation;

#define BITWRING_MUTATOR(function, Subject, name, family, weight, summary)                                             \
  bool function(class Subject &); // NOLINT(*-parentheses)
#include "fuzzers/mutators/mutators.def"
#undef BITWRING_MUTATOR

} // namespace bitwring::mutators
