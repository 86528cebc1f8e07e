// The list of targets, and those that take valid modules through the oracle.
#include "fuzzers/targets/targets.h"

#include "fuzzers/mutators/features.h"
#include "oracle/codec.h"
#include "oracle/known/screens.h"
#include "oracle/tracking/machine.h"
#include "records/bitstream/modules.h"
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

/// The first `always` checks, or all of them. A subset that skipped some would report what is a mere consequence of
/// their findings.
oracle::Options chooseChecks(std::string_view input, const TargetOptions &options, std::size_t always) {
  oracle::Options chosen = options.oracle;
  if (chosen.only.empty()) {
    const std::span<const std::string_view> names = oracle::checkNames();
    const bool all = !options.sampleChecks || drawsEveryCheck(input);
    chosen.only.assign(names.begin(), all ? names.end() : names.begin() + std::min(always, names.size()));
  }
  if (options.screenKnownCrashes && chosen.known && chosen.only.size() > 1)
    chosen.mayRun = [known = chosen.known](auto check, auto written) {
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

oracle::Report examineScreened(std::string_view input, const TargetOptions &options, const oracle::Options &chosen) {
  if (options.screenIllFormed || options.screenKnownCrashes || !options.features.empty()) {
    const records::Linked linked = records::link(input);
    if (options.screenIllFormed && (!records::wellFormed(linked) || hasWrongOffset(input, linked.graph.layout)))
      return {oracle::Verdict::Rejected, "screened out: ill-formed"};
    if (options.screenKnownCrashes && chosen.known)
      if (const oracle::Reproducer *fault = screenedBy(*chosen.known, oracle::AllOfLlvm, linked.graph))
        return {oracle::Verdict::Rejected, "screened out: " + fault->name};
    if (!options.features.empty())
      mutators::markFeatures(linked.graph, options.features);
  }
  return oracle::examine(input, chosen);
}

/// Text has no records, so its features are those of the first bitcode written from it.
class MarkingCodec : public oracle::Codec {
public:
  explicit MarkingCodec(std::span<std::uint8_t> features) : features(features) {}

  std::string write(const llvm::Module &module, const oracle::WriteOptions &options) const override {
    std::string bitcode = Codec::write(module, options);
    if (!features.empty())
      mutators::markFeatures(records::link(bitcode).graph, std::exchange(features, {}));
    return bitcode;
  }

private:
  mutable std::span<std::uint8_t> features;
};

} // namespace

oracle::Report runRoundTrip(std::string_view input, const TargetOptions &options) {
  return examineScreened(input, options, chooseChecks(input, options, oracle::CoreCheckCount));
}

oracle::Report runEncodings(std::string_view input, const TargetOptions &options) {
  const std::span<const std::string_view> names = oracle::checkNames();
  const std::size_t upToEncodings = std::ranges::find(names, "encodings") - names.begin() + 1;
  oracle::Options chosen = chooseChecks(input, options, upToEncodings);
  // The rewrites follow from the module, so each step of a reduction draws new ones and needs more tries.
  chosen.encodings = options.sampleChecks ? 4 : 8;
  return examineScreened(input, options, chosen);
}

oracle::Report runAssembly(std::string_view input, const TargetOptions &options) {
  if (options.screenIllFormed && records::startsLikeBitcode(input))
    return {oracle::Verdict::Rejected, "screened out: not text"};
  if (options.screenKnownCrashes && options.oracle.known)
    if (const oracle::Reproducer *fault = screenedBy(*options.oracle.known, input))
      return {oracle::Verdict::Rejected, "screened out: " + fault->name};
  const MarkingCodec codec(options.features);
  oracle::Options chosen = chooseChecks(input, options, oracle::CoreCheckCount);
  if (!chosen.codec && !options.features.empty())
    chosen.codec = &codec;
  return oracle::examine(input, chosen);
}

oracle::Report runTracking(std::string_view input, const TargetOptions &options) {
  return oracle::tracking::run(input, chooseChecks(input, options, oracle::CoreCheckCount), options.features);
}

bool drawsEveryCheck(std::string_view input) { return llvm::xxh3_64bits(llvm::StringRef(input)) % 10 == 0; }

std::span<const Target> targets() { return Targets; }

const Target *findTarget(std::string_view name) {
  const Target *found = std::ranges::find(Targets, name, &Target::name);
  return found == std::end(Targets) ? nullptr : found;
}

} // namespace bitwring::fuzzers
