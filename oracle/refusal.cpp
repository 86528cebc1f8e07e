// Bisects a module's entries for the one that the reader refuses.
#include "oracle/refusal.h"

#include "records/bitstream/modules.h"
#include "records/lint/lint.h"
#include "records/schema/schema.h"

#include <algorithm>

namespace bitwring::oracle {
namespace {

using records::BlockId;
using records::Entry;

struct Stop {
  const Entry *entry;
  /// The entry that opens its block.
  const Entry *block;
};

/// The entries that an eager reader meets, in the order in which it does.
std::vector<Stop> stopsOf(const records::Stream &stream) {
  std::vector<Stop> stops;
  std::vector<const Entry *> open;
  for (const Entry &entry : stream.entries) {
    const auto isAt = [&](std::size_t depth, BlockId id) {
      return open.size() > depth && BlockId(open[depth]->code) == id;
    };
    // The module's symbols are read out of turn, and the others apart or never.
    if (entry.type != Entry::Type::DefineAbbrev && isAt(0, BlockId::Module) && !isAt(1, BlockId::ValueSymbols) &&
        !isAt(1, BlockId::BlockInfo) && !isAt(1, BlockId::Summary) && !isAt(1, BlockId::FullLtoSummary))
      stops.push_back({&entry, open.back()});
    if (entry.type == Entry::Type::EnterBlock)
      open.push_back(&entry);
    else if (entry.type == Entry::Type::EndBlock)
      open.pop_back();
  }
  return stops;
}

/// Makes the entry begin the definition of an abbreviation with no operands, which is an error in any block.
std::string spoil(std::string_view bitcode, const Stop &stop) {
  constexpr unsigned DefineAbbrev = 2, CountBits = 5;
  std::string spoilt(bitcode);
  for (unsigned offset = 0; offset < stop.block->abbrev + CountBits; ++offset)
    if (const std::uint64_t bit = stop.entry->bit + offset; bit / 8 < spoilt.size()) {
      const unsigned mask = 1U << bit % 8, value = std::uint64_t{DefineAbbrev} >> offset & 1;
      spoilt[bit / 8] = static_cast<char>((spoilt[bit / 8] & ~mask) | value * mask);
    }
  return spoilt;
}

std::string nameOf(const records::Stream &stream, const Stop &stop) {
  const Entry &entry = *stop.entry;
  const records::Row *row =
      entry.type == Entry::Type::Record
          ? records::findRow(BlockId(stop.block->code), entry.code, stream.operands(entry))
          : records::findBlockRow((entry.type == Entry::Type::EndBlock ? *stop.block : entry).code);
  return (entry.type == Entry::Type::EndBlock ? "end-of-" : "") + std::string(row ? row->name : "unknown");
}

} // namespace

std::optional<RefusedRecord> findRefusedRecord(llvm::function_ref<Answer(std::string_view)> read,
                                               std::string_view bitcode, const Answer &failure) {
  const records::Decoded decoded = records::decode(bitcode);
  if (decoded.fault)
    return std::nullopt;
  const std::vector<Stop> stops = stopsOf(decoded.stream);
  const auto comesFirst = [&](const Stop &stop) {
    const Answer answer = read(spoil(bitcode, stop));
    return answer.ending != failure.ending || symptomOf(answer) != symptomOf(failure);
  };

  // With assertions on, an error inside a metadata block can abort. So the search enters only the one that has the
  // refusal, where the reader was seen to survive.
  std::vector<const Stop *> outer;
  for (const Stop &stop : stops)
    if (BlockId(stop.block->code) != BlockId::Metadata)
      outer.push_back(&stop);
  const auto past = std::ranges::partition_point(outer, [&](const Stop *stop) { return comesFirst(*stop); });
  if (past == outer.begin() || past == outer.end())
    return std::nullopt;
  const Stop &culprit = *(std::partition_point(past[-1] + 1, *past, comesFirst) - 1);
  return RefusedRecord{nameOf(decoded.stream, culprit), culprit.entry->bit};
}

std::string symptomOf(const Answer &failure) {
  if (failure.died())
    return failure.symptom;
  return std::string(name(failure.effect())) + "/" + symptomOf(failure.message);
}

std::string placeOfDeath(Trip &trip, std::string_view bitcode, const Answer &death) {
  const Implementation *subject = trip.parties().subject;
  if (death.ending != support::Ending::Crashed || death.stage != "read" || !subject || !subject->has(offer::IsLlvm) ||
      !records::startsLikeBitcode(bitcode))
    return {};
  const std::optional<RefusedRecord> record =
      findRefusedRecord([&](std::string_view spoilt) { return trip.ask(spoilt, {}); }, bitcode, death);
  return record ? record->name : "";
}

bool witnessReadsSummary(const Parties &parties, std::string_view bitcode) {
  const Implementation *witness = parties.from ? parties.from : parties.baseline;
  if (!witness && parties.findWitness)
    witness =
        parties.findWitness(records::releaseOfProducer(records::producerOf(bitcode)).value_or(records::NewestRelease));
  return witness && witness->has(offer::Summarises) &&
         witness->take(bitcode, {.step = Request::Step::ReadSummary, .print = true}).succeeded();
}

std::string damagedSummary(std::string_view how) {
  return "the summary that came with the file is damaged: " + std::string(how);
}

std::string whyNotOwed(std::string_view bitcode, std::optional<records::Release> reader) {
  if (!reader || !records::startsLikeBitcode(bitcode))
    return {};
  const records::LintReport report = records::lint(bitcode);
  if (std::max(report.oldest, records::releaseOfProducer(report.producer).value_or(report.oldest)) > *reader)
    return "the file is newer than a reader of LLVM " + reader->text();
  // LLVM promises to read all since 3.0. Where a later release does not, that is its fault.
  for (const records::Obstacle &obstacle : report.obstacles)
    if (obstacle.until < *reader && (obstacle.until.major <= 3 || obstacle.isWithdrawn))
      return "the file is for no reader after LLVM " + obstacle.until.text() +
             (obstacle.isWithdrawn ? ", because of " + obstacle.what : "");
  return {};
}

} // namespace bitwring::oracle
