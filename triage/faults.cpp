// Joins findings that share a key.
#include "triage/faults.h"

#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"

namespace bitwring::triage {
namespace {

/// A signature less the check or stage that met it, where what is left still tells one fault from another.
std::string keyOf(llvm::StringRef signature) {
  const auto [first, rest] = signature.split('/');
  if (llvm::is_contained(oracle::checkNames(), std::string_view(first))) {
    llvm::StringRef field = rest;
    field.consume_front("importing/");
    return (field.contains('/') ? field : signature).str();
  }
  const std::size_t function = signature.find("::");
  return function == signature.npos ? signature.str()
                                    : (first + signature.substr(signature.rfind('/', function))).str();
}

} // namespace

std::vector<Fault> groupByFault(const std::vector<const StoredFinding *> &findings) {
  llvm::IntEqClasses classes(findings.size());
  llvm::StringMap<unsigned> firstWith;
  for (const auto &[place, stored] : llvm::enumerate(findings)) {
    // What fails a run is never listed under what does not.
    const std::string sort = stored->finding.known ? "known " : stored->sound ? "sound " : "other ";
    const auto join = [&](const std::string &key) {
      classes.join(firstWith.try_emplace(sort + key, place).first->second, place);
    };
    if (stored->finding.known) {
      join(stored->finding.reproducer);
      continue;
    }
    join(keyOf(stored->finding.signature));
    for (const std::string &signature : stored->related)
      join(keyOf(signature));
  }
  classes.compress();
  std::vector<Fault> faults(classes.getNumClasses());
  for (const auto &[place, stored] : llvm::enumerate(findings))
    faults[classes[place]].push_back(stored);
  return faults;
}

std::vector<std::string> otherSignatures(const Fault &fault) {
  std::vector<std::string> signatures;
  for (const StoredFinding *stored : llvm::drop_begin(fault))
    signatures.push_back(stored->finding.signature);
  return signatures;
}

std::vector<std::string> failingSignatures(const std::vector<StoredFinding> &findings, FailOn failOn) {
  std::vector<const StoredFinding *> failing;
  for (const StoredFinding &stored : findings)
    if (!stored.gone && fails(stored.finding, stored.sound, failOn))
      failing.push_back(&stored);
  std::vector<std::string> signatures;
  for (const Fault &fault : groupByFault(failing))
    signatures.push_back(fault.front()->finding.signature);
  return signatures;
}

} // namespace bitwring::triage
