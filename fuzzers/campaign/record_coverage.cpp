// Holds a corpus against the schema: which records, fields, flags and enumerators it has never shown.
#include "fuzzers/campaign/corpus_tools.h"

#include "oracle/known.h"
#include "records/bitstream/modules.h"
#include "records/graph/link.h"

#include <set>

namespace bitwring::fuzzers {
namespace {

using namespace records;

struct Seen {
  struct OfField {
    bool set = false;
    std::uint64_t bits = 0;
    std::set<std::uint64_t> values;
  };
  std::uint64_t modules = 0;
  const CorpusEntry *last = nullptr;
  std::vector<OfField> fields;
};

void observe(const CorpusEntry &entry, std::vector<Seen> &seen) {
  const auto count = [&](const Row &row) {
    seen[row.index].modules += std::exchange(seen[row.index].last, &entry) != &entry;
  };
  const Linked linked = link(entry.bytes, {.onRecord = [&](const LinkedRecord &record) { count(record.row); }});
  const Graph &graph = linked.graph;
  graph.forEach([&](NodeId node) {
    const Row &row = graph.row(node);
    count(row);
    for (const Operand &operand : graph.operands(node)) {
      if (operand.field() == Operand::Extra)
        continue;
      Seen::OfField &field = seen[row.index].fields[operand.field()];
      const bool isNumber = operand.is() == Operand::Is::Number;
      field.set |= isNumber ? operand.number() != 0 : operand.isLink() || !graph.text(operand).empty();
      field.bits |= isNumber ? operand.number() : 0;
      if (isNumber && graph.field(node, operand).role == Role::Enum)
        field.values.insert(operand.number());
    }
  });
}

RecordCoverage judge(const Row &row, const Seen &seen, Release release) {
  const Row *block = findBlockRow(static_cast<std::uint64_t>(blockOf(row.kind)));
  RecordCoverage coverage = {std::string(block->name) + "/" + std::string(row.name), row.until < release, seen.modules};
  for (std::size_t index = 0; index < row.fields.size() && !row.is(trait::Derived); ++index) {
    const Field &field = row.fields[index];
    const auto expect = [&](bool shown, std::string_view separator = {}, std::string_view detail = {}) {
      ++coverage.aspects;
      if (!shown)
        coverage.missing.push_back(std::string(field.name).append(separator).append(detail));
    };
    if (field.unused || field.since > release || field.role == Role::Count || field.role == Role::OwnId ||
        field.role == Role::Offset)
      continue;
    for (const Enumerator &value : field.values)
      if (value.since <= release)
        expect(seen.fields[index].values.contains(value.value), "=", value.name);
    for (const Part &part : field.parts)
      if (!part.form)
        expect((seen.fields[index].bits & part.mask()) != 0, ".", part.name);
    if (field.values.empty() && field.parts.empty())
      expect(seen.fields[index].set);
  }
  return coverage;
}

} // namespace

std::vector<RecordCoverage> coverRecords(const std::vector<CorpusEntry> &entries) {
  std::vector<Seen> seen(rows().size());
  for (const Row &row : rows())
    seen[row.index].fields.resize(row.fields.size());
  for (const CorpusEntry &entry : entries)
    if (startsLikeBitcode(entry.bytes))
      observe(entry, seen);

  const Release release = {static_cast<std::uint8_t>(oracle::llvmRelease()), 0};
  std::vector<RecordCoverage> all;
  for (const Row &row : rows())
    if (codeOf(row.kind) < 0xF0 && row.since <= release && blockOf(row.kind) != BlockId::BlockInfo &&
        findBlockRow(static_cast<std::uint64_t>(blockOf(row.kind))))
      all.push_back(judge(row, seen[row.index], release));
  return all;
}

} // namespace bitwring::fuzzers
