// Joins findings that share a key.
#include "triage/faults.h"

#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"

namespace bitwring::triage {
namespace {

bool isOfInterchange(llvm::StringRef signature) {
  return signature.starts_with("accepts/by-baseline/") || signature.starts_with("accepts/of-baseline/");
}

/// A signature less the check or stage that met it, where what is left still tells one fault from another.
std::string keyOf(llvm::StringRef signature) {
  // That older readers cannot read a patch's bitcode is one piece of news, whichever record they stop at.
  if (isOfInterchange(signature))
    return signature.take_front(signature.find('/', signature.find("-baseline"))).str();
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
    if (!stored->finding.reproducer.empty()) {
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

std::vector<std::string> checksAlike(std::string_view check) {
  // What one check sees in memory, another may see in bytes or text.
  std::vector<std::string> comparing = {"reread", "module", "values", "forward-refs", "records"};
  if (llvm::is_contained(comparing, check))
    return comparing;
  // Of LLVM's tools, only those that `link` runs import, and a module that was misread may die as late as it is freed.
  if (check == "lazy" || check == "free")
    return {"module", "lazy", "link"};
  return llvm::is_contained(oracle::checkNames(), check) ? std::vector{std::string(check)} : std::vector<std::string>();
}

const oracle::Finding *counterpartOf(const oracle::Finding &finding, const Crash *crash, const oracle::Parties *parties,
                                     const Examination &other) {
  const auto isSame = [&](const oracle::Finding &theirs) {
    if (theirs.signature == finding.signature ||
        (!finding.reproducer.empty() && theirs.reproducer == finding.reproducer))
      return true;
    // What is an assertion in one build is a bad access in another, and a library verifies while it reads.
    const auto early = [](const std::string &stage) {
      return stage == "verify" ? "read" : stage == "link" ? "lazy" : stage.substr(0, stage.find('/'));
    };
    const Crash *death = other.findCrash(theirs.signature);
    if (crash && death && early(crash->stage) == early(death->stage))
      return true;
    if (crash || isOfInterchange(finding.signature))
      return false;
    // The linked LLVM has its own words for a difference. A known fault beside it is not the same one.
    const bool wordsDiffer = !oracle::subjectOf(parties) && (!theirs.known || finding.known);
    return keyOf(theirs.signature) == keyOf(finding.signature) ||
           (wordsDiffer && llvm::is_contained(checksAlike(finding.check), theirs.check));
  };
  const auto found = llvm::find_if(other.report.findings, isSame);
  return found == other.report.findings.end() ? nullptr : &*found;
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
