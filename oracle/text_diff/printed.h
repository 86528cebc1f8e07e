// A module as LLVM prints it, cut into definitions and tokens. It works on the output of any release, which no one
// release's parser does.
#pragma once

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringRef.h"

#include <deque>
#include <string>
#include <vector>

namespace bitwring::oracle {

struct Token {
  llvm::StringRef text;
  /// It stands in a line for the `#N` of an attribute group.
  bool fromGroup = false;

  /// `!12`.
  bool isNodeId() const { return text.size() > 1 && text[0] == '!' && text[1] >= '0' && text[1] <= '9'; }
};

using Line = std::vector<Token>;

bool has(const Line &line, llvm::StringRef word);
/// A debug record, or a call or declaration of a debug intrinsic.
bool isDebugLine(const Line &line);

/// Views into the text. Comments and summary entries are left out.
struct Printed {
  explicit Printed(llvm::StringRef text);

  /// By `@name`, `%type`, `$comdat`, `!name`, or the word of a setting such as `triple`. Only a function and the
  /// module's assembly have several lines.
  llvm::MapVector<llvm::StringRef, std::vector<Line>> definitions;
  /// By `!12`.
  llvm::DenseMap<llvm::StringRef, Line> nodes;
  /// The ids of nodes that were added since, and are not in the text.
  std::deque<std::string> madeUp;
};

} // namespace bitwring::oracle
