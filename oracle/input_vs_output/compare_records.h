// Records in against records out. It links no LLVM, so it can judge any implementation by the bytes that it gives back.
//
//   intended::Exemptions exemptions(records::Release{22});
//   for (const Loss &loss : compareRecords(link(input).graph, link(output).graph, exemptions))
//     print(loss.symptom);
//
// The schema drives the comparison, so a new row or field is covered with no new code.
#pragma once

#include "oracle/intended/exemptions.h"
#include "records/graph/graph.h"

namespace bitwring::oracle {

/// Something that the input said and the output does not.
struct Loss {
  /// A node of the input, and what it came back as.
  records::NodeId in, out;
  /// "KIND/FIELD", such as "load/volatile".
  std::string symptom;
  /// The place, the field and both values.
  std::string message;
  /// Only a hint or metadata is gone, which LLVM's policy allows an upgrade.
  bool isDropped = false;
  /// Of a call that was replaced: what it lost, from `records::trimming`.
  unsigned trimming = 0;
};
inline constexpr std::size_t MaxLosses = 500;

/// Follows links from the globals, the bodies and the named metadata, so what nothing uses may go. The input is
/// well-formed, and the output was written by the release of `exemptions`. Both are first put into that release's
/// forms, and the input is given the upgrades that it is owed.
std::vector<Loss> compareRecords(records::Graph input, records::Graph output, intended::Exemptions &exemptions);

} // namespace bitwring::oracle
