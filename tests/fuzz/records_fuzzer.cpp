// Fuzzes our own decoder, graph, lint, diff and text form. An input is bitcode or its text form.
#include "records/diff/diff.h"
#include "records/graph/encode.h"
#include "records/lint/dialect_rules.h"
#include "records/random.h"
#include "records/text/text.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t *data, std::size_t size, std::size_t maxSize);

using namespace bitwring::records;

namespace {

void require(bool holds, const char *property) {
  if (holds)
    return;
  std::fprintf(stderr, "ASSERTION FAILED: %s\n", property);
  std::abort();
}

void checkStreamAndText(std::string_view bytes) {
  const Decoded decoded = decode(bytes);
  const std::string encoded = encode(decoded.stream);
  const Dumped dumped = dump(bytes);
  require(dumped.fault.has_value() == decoded.fault.has_value(), "dump reports the decoder's fault");
  if (decoded.fault || decoded.firstIrregularBit)
    return;
  require(encoded == bytes, "decode then encode gives the same bytes");
  require(assemble(dumped.text).bytes == bytes, "dump then asm gives the same bytes");
}

void checkGraph(std::string_view bytes) {
  const Linked linked = link(bytes);
  const bool sound = wellFormed(linked);
  const LintReport report = lint(bytes);
  require(sound || report.summaryOnly || !report.errors.empty() ||
              std::ranges::count(report.warnings, "dangling-id", &Diagnostic::rule) != 0,
          "lint explains what is not well-formed");
  const std::optional<std::string> encoded = encode(linked.graph);
  const Linked again = link(encoded.value_or(""));
  const std::vector<Difference> differences = diff(linked.graph, again.graph);
  // A wrong length makes other blocks part of the module, and wellFormed does not look at lengths.
  if (!sound || !report.errors.empty() || !report.damage.empty())
    return;
  require(encoded.has_value(), "a well-formed graph can be encoded");
  require(rules::formatErrors(lint(*encoded).errors).empty(), "encoding keeps a module well-formed");
  require(differences.empty(), "encoding keeps what a module defines");
  require(encode(again.graph) == encoded, "encoding reaches a fixed point");
}

void editRecord(Stream &stream, Random &random) {
  std::vector<Entry> &entries = stream.entries;
  const std::size_t at = random.below(entries.size());
  const Entry other = entries[random.below(entries.size())];
  Entry &entry = entries[at];
  const std::span<const std::uint64_t> old = stream.operands(entry);
  std::vector<std::uint64_t> operands(old.begin(), old.end());
  const unsigned choice = random.below(10);
  if (choice == 0) {
    entries.erase(entries.begin() + at);
  } else if (choice == 1) {
    entries.insert(entries.begin() + at, other);
  } else if (choice == 2) {
    entry.code = random.below(entry.type == Entry::Type::Record ? 70 : 28);
  } else if (entry.type == Entry::Type::Record) {
    if (choice == 3 || operands.empty())
      operands.resize(random.below(operands.size() + 3), at % 4);
    else {
      std::uint64_t &operand = operands[random.below(operands.size())];
      const std::array<std::uint64_t, 5> values = {operand + 1, operand - 1, random.below(40),
                                                   operand ^ 1ULL << random.below(64), ~0ULL >> random.below(64)};
      operand = values[random.below(values.size())];
    }
    stream.setOperands(entry, operands);
  }
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data, std::size_t size) {
  std::string_view bytes(reinterpret_cast<const char *>(data), size);
  Assembled assembled;
  if (isTextForm(bytes)) {
    assembled = assemble(bytes);
    bytes = assembled.bytes;
  }
  checkStreamAndText(bytes);
  checkGraph(bytes);
  return 0;
}

/// Nearly every change to the bytes stops in the decoder, so most go to the records or to their text.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t *data, std::size_t size, std::size_t maxSize,
                                               unsigned seed) {
  Random random(seed);
  const std::string_view bytes(reinterpret_cast<const char *>(data), size);
  Stream stream = decode(bytes).stream;
  const unsigned choice = random.below(16);
  if (choice < 2 || stream.entries.size() < 8)
    return LLVMFuzzerMutate(data, size, maxSize);
  for (unsigned edits = 1 + random.below(3); edits != 0; --edits)
    editRecord(stream, random);
  const std::string mutant = choice == 2 ? dump(bytes, {.brief = random.below(2) == 0}).text : encode(stream);
  const std::size_t kept = mutant.copy(reinterpret_cast<char *>(data), maxSize);
  return choice == 2 ? LLVMFuzzerMutate(data, kept, maxSize) : kept;
}
