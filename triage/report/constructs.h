// Says in LLVM's words what a small module has in it, and which record and field a signature names.
#pragma once

#include "records/schema/schema.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bitwring::triage {

struct Constructs {
  /// Those that the finding mentions come first.
  std::vector<std::string> unusual;
  /// Nearly every module has some of these.
  std::vector<std::string> commonplace;
};

/// Such as "a distinct `!DISubrange`" or "an indirect call with no arguments". They quote keywords and the names of
/// intrinsics and attachments. `finding` is what is said of the module.
Constructs constructsOf(std::string_view assembly, std::string_view finding);

/// The intrinsics that a printing of some bitcode has upgraded away, and what their calls have. If there are any, that
/// text says little of the file.
std::vector<std::string> upgradedAway(std::string_view bitcode, std::string_view printed);

struct NamedField {
  /// Null if the signature names none.
  const records::Row *record = nullptr;
  /// A field of it, or a part of one. May be empty.
  std::string_view field;
  /// The record's code, and the operand that holds the field if that is a number in a fixed place.
  unsigned code = 0;
  std::optional<std::size_t> operand = {};
};
NamedField fieldOf(std::string_view signature);

} // namespace bitwring::triage
