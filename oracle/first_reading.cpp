// Tells whose file the input is, and makes findings of what it lost.
#include "oracle/first_reading.h"

#include "oracle/record_vs_module/written.h"
#include "records/lint/lint.h"

namespace bitwring::oracle {
namespace {

Effect effectOf(const Loss &loss, const Age &age) {
  return loss.isDropped && (age.is == Age::Older || loss.trimming != 0) ? Effect::Dropped : Effect::Changed;
}

/// Skips the check if what the input says is not what its reader can be held to. It takes all of lint to tell, so this
/// is asked only once something seems lost.
bool isBeyondReader(Trip &trip) {
  const records::LintReport linted = records::lint(trip.input());
  const bool isTooNew = linted.oldest > trip.exemptions().release;
  if (!isTooNew && std::ranges::count(linted.warnings, "stray-name", &records::Diagnostic::rule) == 0)
    return false;
  trip.skip(isTooNew ? "the file needs a newer release than the one under test"
                     : "lint finds a stray name in the input");
  return true;
}

} // namespace

Age ageOf(Trip &trip) {
  if (trip.inputIsText())
    return {Age::Other, "the input is assembly, which has no records"};
  const records::Linked &input = trip.inputRecords();
  const std::optional<records::Release> producer = records::releaseOfProducer(input.graph.producer());
  const records::Release reader = trip.exemptions().release;
  if (producer > reader)
    return {Age::Other, "a newer release than the one under test wrote the file"};
  // No release with a string table writes an older module.
  const bool isOwn = producer == reader && (input.graph.version() >= 2 || reader < records::Release{5});
  // Only a well-formed file has a meaning to lose.
  return {isOwn ? Age::Own : Age::Older, trip.inputIsWellFormed() ? "" : "lint finds an error in the input"};
}

std::string whyNotForRecords(const Age &age) {
  return age.is == Age::Older ? "the file is not of the release under test, so it is for `upgrade`"
                              : age.whyNotComparable;
}

bool recordsComeBack(records::Graph input, std::string_view written, intended::Exemptions &exemptions) {
  using records::BlockId;
  if (records::releaseOfProducer(input.producer()) > exemptions.release)
    return false;
  // In a small module these tables are half of what LLVM writes, and few inputs have a use for them.
  llvm::SmallVector<BlockId, 2> unread;
  if (!input.mayHave(records::Kind::Attachment) && !input.mayHave(records::Kind::GlobalAttachment))
    unread.push_back(BlockId::MetadataKinds);
  if (!input.mayHave(records::Kind::OperandBundle))
    unread.push_back(BlockId::BundleTags);
  records::Linked output = records::link(written, {.unread = unread});
  return output.problems.empty() && compareRecords(std::move(input), std::move(output.graph), exemptions).empty();
}

void reportLosses(RoundTrip &trip, const Age &age) {
  // B shows what was read only if the writer was faithful.
  const WrittenGraph &written = trip.shared<WrittenGraph>();
  if (const std::string_view why = written.whyUnusable(); !why.empty())
    return trip.skip(why);

  const Pairing &pairing = trip.shared<OriginalPairing>();
  const auto isKnown = [&](const RecordMismatch &mismatch) { return !written.unknown.nodes.contains(mismatch.node); };
  const Cause::Kind cause =
      llvm::any_of(pairing.mismatches, isKnown) ? Cause::Kind::WriterAtFault : Cause::Kind::SameObject;
  const std::vector<Loss> losses = compareRecords(trip.inputRecords().graph, written.graph, trip.exemptions());
  if (!losses.empty() && isBeyondReader(trip))
    return;
  for (const Loss &loss : losses) {
    // A node that the comparer made for its own use stands for no object.
    const void *object = index(loss.out) < pairing.objects.size() ? pairing.objects[index(loss.out)] : nullptr;
    if (!written.unknown.nodes.contains(loss.out) &&
        !trip.reportLazily(
            loss.symptom, [&] { return loss.message; }, {cause, object}, effectOf(loss, age)) &&
        cause == Cause::Kind::WriterAtFault)
      trip.skip("the written records differ from the module, as another finding says");
  }
}

void reportLosses(Exchange &trip, const Age &age) {
  if (!trip.losses().all.empty() && trip.losses().areOfInput && isBeyondReader(trip))
    return;
  for (const Loss &loss : trip.losses().all)
    trip.reportLazily(loss.symptom, [&] { return loss.message; }, {Cause::Kind::ModulesDiffer}, effectOf(loss, age));
}

} // namespace bitwring::oracle
