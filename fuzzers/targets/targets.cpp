// The list of targets, and those that take valid modules through the oracle.
#include "fuzzers/targets/targets.h"

#include "fuzzers/mutators/features.h"
#include "oracle/known/screens.h"
#include "oracle/refusal.h"
#include "oracle/tracking/machine.h"
#include "records/bitstream/modules.h"
#include "records/intrinsics/declared.h"
#include "records/lint/lint.h"

#include "llvm/Support/xxhash.h"

#include <algorithm>
#include <utility>

namespace bitwring::fuzzers {
namespace {

constexpr Target Targets[] = {
#define BITWRING_TARGET(name, input, share, function) {name, InputKind::input, share, function},
#include "fuzzers/targets/targets.def"
};

/// One input in so many gets each depth, or a greater.
struct Odds {
  unsigned memory, most, every;
};

Odds oddsOf(std::string_view target, const oracle::Parties *parties) {
  // Another process's steps, and a parser, cost more than the checks that could be spared.
  if (oracle::subjectOf(parties) || target == "assembly" || target == "tracking")
    return {1, 10, 50};
  // What `roundtrip` leaves out for the sake of speed, `encodings` makes up for.
  return target == "encodings" ? Odds{1, 2, 10} : Odds{50, 100, 500};
}

Depth depthOf(std::string_view target, std::string_view input, const TargetOptions &options) {
  const Odds odds = oddsOf(target, options.oracle.parties);
  const std::uint64_t hash = llvm::xxh3_64bits(llvm::StringRef(input));
  return std::max(options.depth, hash % odds.every == 0    ? Depth::Every
                                 : hash % odds.most == 0   ? Depth::Most
                                 : hash % odds.memory == 0 ? Depth::Memory
                                                           : Depth::Records);
}

/// The first `always` checks, or all of them. A subset that skipped some would report what is a mere consequence of
/// their findings.
oracle::Options chooseChecks(std::string_view target, std::string_view input, const TargetOptions &options,
                             std::size_t always = oracle::CoreCheckCount) {
  oracle::Options chosen = options.oracle;
  if (chosen.only.empty()) {
    const std::span<const std::string_view> names = oracle::checkNames();
    const Depth depth = depthOf(target, input, options);
    const bool all = depth >= Depth::Most;
    chosen.recordsSuffice = depth == Depth::Records;
    chosen.only.reserve(names.size());
    chosen.only.assign(names.begin(), all ? names.end() : names.begin() + std::min(always, names.size()));
    // The first costs nothing without a witness or a baseline, and the others are all that looks at the first reading.
    const oracle::Implementation *subject = oracle::subjectOf(chosen.parties);
    for (const char *check : {"accepts", "upgrade", "records"})
      if (!llvm::is_contained(chosen.only, check))
        chosen.only.emplace_back(check);
    // Their tools take a hundred times as long, and have preconditions that the verifier does not check.
    if (subject)
      for (const char *check : {"summary", "use-lists", "split", "link"})
        std::erase(chosen.only, check);
    if (depth != Depth::Every)
      std::erase(chosen.only, "link");
    // The records of bitcode say all that its printing could.
    if (subject && !all && subject->has(oracle::offer::IsLlvm) && records::startsLikeBitcode(input))
      std::erase(chosen.only, "module");
  }
  if (options.screenKnownCrashes && chosen.known && chosen.only.size() > 1)
    chosen.mayRun = [known = chosen.known](std::string_view check, const records::Graph &written) {
      return !oracle::wouldDieOf(check, written, *known);
    };
  return chosen;
}

/// Our mutants have no offsets, and are spared the second decoding.
bool hasWrongOffset(std::string_view input, const records::Layout &layout) {
  return (layout.functionOffsets || layout.metadataIndex) &&
         std::ranges::any_of(records::decode(input).misstatements, [](const records::Misstatement &wrong) {
           return wrong.what != records::Misstatement::What::Hash;
         });
}

/// The upgrades trust what is named "llvm." to have its producer's signature, and no address that is kept anywhere.
/// They may make of anything else a module that verifies.
bool misusesReservedName(const records::Graph &graph) {
  using namespace records;
  const auto reserved = reservedGlobals(graph);
  const std::optional<Release> producer = releaseOfProducer(graph.producer());
  bool isMisused = std::ranges::any_of(reserved, [&](const auto &named) {
    const auto &[global, name] = named;
    if (graph.kind(global) != Kind::Function)
      return graph.kind(global) != Kind::GlobalVariable;
    return producer && producer < oracle::releaseOf(nullptr) &&
           acquaintanceWith(graph, name, graph.linkOf(global, FieldId::Type), *producer) == Acquaintance::OtherType;
  });
  if (!reserved.empty())
    graph.forEach([&](NodeId node) {
      if (graph.row(node).is(trait::Global) || graph.kind(node) == Kind::ConstAggregate)
        for (const Operand &operand : graph.operands(node))
          isMisused |= reserved.contains(operand.node());
    });
  return isMisused;
}

oracle::Report examineScreened(std::string_view input, const TargetOptions &options, oracle::Options chosen) {
  if (!options.screenIllFormed && !options.screenKnownCrashes && options.features.empty() && !options.pairings)
    return oracle::examine(input, chosen);
  const records::Linked linked = records::link(input);
  if (const std::string why = whyScreened(input, linked, options); !why.empty())
    return {oracle::Verdict::Rejected, "screened out: " + why};
  if (!options.features.empty())
    mutators::markFeatures(linked.graph, options.features);
  chosen.wellFormedInput = options.screenIllFormed ? &linked : nullptr;
  // Records cannot show a value that the reader and the writer get wrong alike.
  const bool isUnusual = options.pairings && !options.pairings->covers(linked.graph);
  chosen.recordsSuffice &= !isUnusual;
  oracle::Report report = oracle::examine(input, chosen);
  if (isUnusual && report.writtenHash != 0)
    options.pairings->add(linked.graph);
  return report;
}

} // namespace

std::string whyScreened(std::string_view input, const records::Linked &linked, const TargetOptions &options) {
  if (options.screenIllFormed && (!records::wellFormed(linked) || hasWrongOffset(input, linked.graph.layout)))
    return "ill-formed";
  if (options.screenIllFormed && misusesReservedName(linked.graph))
    return "a reserved name is misused";
  const oracle::Implementation *subject = oracle::subjectOf(options.oracle.parties);
  // The mutators keep to the release that wrote a module, but for what an older reader would not know of.
  if (options.screenIllFormed && subject && !options.oracle.parties->from && subject->release &&
      (subject->release < oracle::releaseOf(nullptr) || !subject->has(oracle::offer::IsLlvm)) &&
      !oracle::whyNotOwed(input, subject->release).empty())
    return "too new";
  // A death of another process costs little, and is recognised by the same shapes.
  if (options.screenKnownCrashes && options.oracle.known && !subject)
    if (const oracle::Reproducer *fault = screenedBy(*options.oracle.known, oracle::AllOfLlvm, linked.graph))
      return fault->name;
  return {};
}

oracle::Report runRoundTrip(std::string_view input, const TargetOptions &options) {
  return examineScreened(input, options, chooseChecks("roundtrip", input, options));
}

oracle::Report runEncodings(std::string_view input, const TargetOptions &options) {
  const std::span<const std::string_view> names = oracle::checkNames();
  const std::size_t upToEncodings = std::ranges::find(names, "encodings") - names.begin() + 1;
  oracle::Options chosen = chooseChecks("encodings", input, options, upToEncodings);
  // The rewrites follow from the module, so each step of a reduction draws new ones and needs more tries.
  chosen.encodings = options.depth == Depth::Every ? 8 : 4;
  return examineScreened(input, options, chosen);
}

oracle::Report runAssembly(std::string_view input, const TargetOptions &options) {
  if (options.screenIllFormed && records::startsLikeBitcode(input))
    return {oracle::Verdict::Rejected, "screened out: not text"};
  if (options.screenKnownCrashes && options.oracle.known)
    if (const oracle::Reproducer *fault = screenedBy(*options.oracle.known, input))
      return {oracle::Verdict::Rejected, "screened out: " + fault->name};
  oracle::Options chosen = chooseChecks("assembly", input, options);
  // Text has no records, so its features are those of the first bitcode written from it.
  if (!options.features.empty())
    chosen.onWritten = [&](std::string_view bitcode) {
      mutators::markFeatures(records::link(bitcode).graph, options.features);
    };
  return oracle::examine(input, chosen);
}

oracle::Report runTracking(std::string_view input, const TargetOptions &options) {
  if (oracle::subjectOf(options.oracle.parties))
    return {oracle::Verdict::Rejected, "the tracking model is for the linked LLVM"};
  return oracle::tracking::run(input, chooseChecks("tracking", input, options), options.features);
}

std::string whyUnfit(const Target &target, const oracle::Parties &parties) {
  const oracle::Implementation *first = parties.from ? parties.from : parties.subject;
  if (!first)
    return {};
  if (target.input == InputKind::Operations)
    return "the tracking model is for the linked LLVM alone";
  if (target.input == InputKind::Assembly)
    return first->has(oracle::offer::Assembles) ? "" : first->name + " takes no LLVM assembly";
  if (parties.from && target.input == InputKind::AnyBitcode)
    return parties.from->name + " writes nothing that is damaged";
  return first->has(parties.from ? oracle::offer::Rewrites : oracle::offer::Reads) ? ""
                                                                                   : first->name + " takes no bitcode";
}

Depth depthOf(const Target &target, std::string_view input, const TargetOptions &options) {
  return depthOf(target.name, input, options);
}

std::span<const Target> targets() { return Targets; }

const Target *findTarget(std::string_view name) {
  const Target *found = std::ranges::find(Targets, name, &Target::name);
  return found == std::end(Targets) ? nullptr : found;
}

} // namespace bitwring::fuzzers
