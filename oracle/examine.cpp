// Chooses the trip for an input, and runs the checks on it.
#include "oracle/check.h"
#include "oracle/exchange.h"
#include "oracle/llvm/compat.h"
#include "oracle/module_assembly.h"
#include "records/bitstream/modules.h"
#include "support/text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/thread.h"

namespace bitwring::oracle {
namespace {

/// LLVM's verifier, parser and printer recurse along chains of metadata and constants, which only a large input can
/// make long. The stack is address space until it is used.
void withStackFor(std::string_view input, llvm::function_ref<void()> work) {
  constexpr std::size_t SmallInput = 16 << 10, StackPerByte = 512, Least = 16 << 20, Most = 512 << 20;
  if (input.size() <= SmallInput)
    return work();
  llvm::thread(std::optional<unsigned>(std::clamp(input.size() * StackPerByte, Least, Most)), work).join();
}

Report runChecks(Trip &&trip) {
  for (const std::string_view check : checkNames())
    if (trip.wants(check))
      trip.run(check);
  return trip.finish();
}

Report examineAsGiven(std::string_view input, const Options &options) {
  Report report;
  if (subjectOf(options.parties))
    report = runChecks(Exchange(input, options));
  else
    withStackFor(input, [&] { report = runChecks(RoundTrip(input, options)); });
  const auto isSkipped = [&](std::string_view check) { return report.skipReasons.contains(std::string(check)); };
  if (report.verdict == Verdict::Pass &&
      (options.only.empty() ? llvm::all_of(checkNames(), isSkipped) : llvm::all_of(options.only, isSkipped)))
    report.verdict = Verdict::Skipped;
  if (!report.damage.empty()) {
    report.verdict = Verdict::Rejected;
    report.reason = report.damage;
  }
  return report;
}

/// The producer, or for a reader that takes no text, an LLVM of its age. Null if the input goes to it as it is.
const Implementation *firstWriter(const Parties &parties, bool isText) {
  if (parties.from || !isText || !parties.subject || parties.subject->has(offer::Assembles) || !parties.findWitness)
    return parties.from;
  return parties.findWitness(parties.subject->release.value_or(compat::LinkedRelease));
}

Report skipAll(const std::string &why) {
  Report report = {Verdict::Skipped};
  for (const std::string_view check : checkNames())
    report.skip(check, why);
  return report;
}

} // namespace

Report examine(std::string_view input, const Options &options) {
  const bool isText = !records::startsLikeBitcode(input);
  const Implementation *writer = options.parties ? firstWriter(*options.parties, isText) : nullptr;
  if (!writer && !subjectOf(options.parties))
    return examineAsGiven(input, options);

  const std::string given = isText ? support::decodeText(input) : std::string(input);
  // The lexer takes zero bytes for white space, so a file that was zeroed would be a valid, empty module.
  if (isText && (llvm::StringRef(given).trim().empty() || given.front() == '\0'))
    return {Verdict::Rejected, "neither bitcode nor LLVM assembly"};
  if (!writer)
    return examineAsGiven(given, options);
  if (const std::string hazard = moduleAssemblyHazard(given); !hazard.empty())
    return skipAll("in the module's assembly, " + hazard);
  if (!writer->has(isText ? offer::Assembles : offer::Rewrites))
    return skipAll(writer->name + " makes no bitcode of " + (isText ? "assembly" : "bitcode"));
  const Answer written = writer->take(given, {.write = true, .limits = {options.stepTime, options.stepMemoryMb}});
  if (!written.isValid())
    return {written.effect() == Effect::Invalid ? Verdict::Invalid : Verdict::Rejected,
            writer->name + " does not write it: " + written.message};
  if (!records::startsLikeBitcode(written.bitcode))
    return {Verdict::Rejected, writer->name + " wrote no bitcode"};
  Options ofWritten = options;
  ofWritten.wellFormedInput = nullptr;
  return examineAsGiven(written.bitcode, ofWritten);
}

std::span<const std::string_view> checkNames() {
  static constexpr std::string_view Names[] = {
#define BITWRING_CHECK(name, function, needs, offers, lack) name,
#define BITWRING_IN_MEMORY(name, function, needs) name,
#include "oracle/checks.def"
  };
  return Names;
}

std::string nameOf(const Parties *parties) { return subjectOf(parties) ? parties->subject->name : "linked"; }

std::string versionOf(const Parties *parties) {
  const Implementation *subject = subjectOf(parties);
  if (!subject || subject->has(offer::IsLlvm))
    return subject ? subject->version : LLVM_VERSION_STRING;
  return subject->release ? subject->release->text() : "";
}

std::optional<records::Release> releaseOf(const Parties *parties) {
  return subjectOf(parties) ? parties->subject->release : compat::LinkedRelease;
}

} // namespace bitwring::oracle
