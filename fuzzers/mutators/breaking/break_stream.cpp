// Mutators that break one rule of the bitstream or of a record's shape, without regard to what the record means.
#include "fuzzers/mutators/support/choices.h"
#include "fuzzers/mutators/support/damage.h"
#include "fuzzers/mutators/support/list.h"
#include "records/bitstream/cursor.h"
#include "records/schema/schema.h"

#include <algorithm>

namespace bitwring::mutators {
namespace {

using namespace records;
using Type = Entry::Type;

struct Spot {
  std::size_t position;
  std::uint32_t block;
};

/// Each block and code is as likely as any other, as most records of a small file are the names of metadata kinds.
/// One that is aimed at comes first.
template <typename Predicate> std::optional<Spot> pickEntry(Damage &damage, Predicate &&suits) {
  const std::uint64_t salt = damage.random.next();
  std::vector<std::uint32_t> open{static_cast<std::uint32_t>(BlockId::File)};
  std::optional<Spot> chosen;
  std::uint64_t best = 0, seen = 0;
  for (std::size_t i = 0; i < damage.stream.entries.size(); ++i) {
    const Entry &entry = damage.stream.entries[i];
    if (suits(entry)) {
      const Row *row = damage.aim && entry.type == Type::Record
                           ? findRow(BlockId(open.back()), entry.code, damage.stream.operands(entry))
                           : nullptr;
      const std::uint64_t rank =
          row && damage.aim->isAt(*row) ? UINT64_MAX : scramble(salt + (std::uint64_t{open.back()} << 32 | entry.code));
      if (rank > best) {
        best = rank;
        seen = 0;
      }
      if (rank == best && damage.random.oneIn(++seen))
        chosen = {i, open.back()};
    }
    if (entry.type == Type::EnterBlock)
      open.push_back(entry.code);
    else if (entry.type == Type::EndBlock && open.size() > 1)
      open.pop_back();
  }
  return chosen;
}

bool isRecord(const Entry &entry) { return entry.type == Type::Record; }
bool isRecordOrBlock(const Entry &entry) { return isRecord(entry) || entry.type == Type::EnterBlock; }

/// Takes a record, or a block with all that it holds, out of the stream if `cut`.
std::vector<Entry> copyEntries(Stream &stream, std::size_t first, bool cut) {
  const std::size_t last = isRecord(stream.entries[first]) ? first : stream.endOfBlock(first);
  const auto begin = stream.entries.begin() + first;
  const auto end = stream.entries.begin() + std::min(last + 1, stream.entries.size());
  std::vector<Entry> taken(begin, end);
  if (cut)
    stream.entries.erase(begin, end);
  return taken;
}

std::uint64_t offBy(Random &random, std::uint64_t value) {
  return random.oneIn(2) ? chooseNumber(random) : random.oneIn(2) ? value + 1 : value - 1;
}

/// A code that the schema has in the block, or now and then one that it lacks.
std::uint32_t chooseCode(Random &random, std::uint32_t block) {
  std::vector<std::uint32_t> codes;
  for (const Row &row : rows())
    if (static_cast<std::uint32_t>(blockOf(row.kind)) == block && codeOf(row.kind) < 0xF0)
      codes.push_back(codeOf(row.kind));
  return random.oneIn(10) ? random.below(128) : random.pick(codes);
}

} // namespace

bool breakOperand(Damage &damage) {
  const auto spot = pickEntry(damage, [](const Entry &entry) { return isRecord(entry) && entry.count > 0; });
  if (!spot)
    return false;
  Entry &entry = damage.stream.entries[spot->position];
  damage.stream.setOperands(entry, damage.stream.operands(entry));
  std::uint64_t &operand = damage.stream.operands(entry)[damage.random.below(entry.count)];
  operand = offBy(damage.random, operand);
  // Otherwise encoding would put an offset or a hash right again.
  entry.pinned = true;
  return true;
}

bool resizeRecord(Damage &damage) {
  const auto spot = pickEntry(damage, isRecord);
  if (!spot)
    return false;
  Entry &entry = damage.stream.entries[spot->position];
  std::vector<std::uint64_t> operands(damage.stream.operands(entry).begin(), damage.stream.operands(entry).end());
  if (operands.empty() || damage.random.oneIn(3)) {
    const std::size_t position = damage.random.below(operands.size() + 1);
    operands.insert(operands.begin() + position, chooseNumber(damage.random));
  } else {
    operands.resize(damage.random.oneIn(2) ? operands.size() - 1 : damage.random.below(operands.size()));
  }
  damage.stream.setOperands(entry, operands);
  return true;
}

bool recodeEntry(Damage &damage) {
  const auto spot = pickEntry(damage, isRecordOrBlock);
  if (!spot)
    return false;
  Entry &entry = damage.stream.entries[spot->position];
  entry.code = isRecord(entry) ? chooseCode(damage.random, spot->block) : damage.random.below(28);
  return true;
}

bool inventRecord(Damage &damage) {
  const auto spot = pickEntry(damage, isRecord);
  if (!spot)
    return false;
  std::vector<std::uint64_t> operands(damage.random.below(damage.random.oneIn(2) ? 6 : 26));
  for (std::uint64_t &operand : operands)
    operand = damage.random.oneIn(12) ? chooseNumber(damage.random) : damage.random.below(4);
  const Entry record = damage.stream.record(chooseCode(damage.random, spot->block), operands);
  damage.stream.entries.insert(damage.stream.entries.begin() + spot->position + damage.random.below(2), record);
  return true;
}

bool dropEntry(Damage &damage) {
  const auto spot = pickEntry(damage, isRecordOrBlock);
  return spot && !copyEntries(damage.stream, spot->position, true).empty();
}

bool misplaceEntry(Damage &damage) {
  const auto from = pickEntry(damage, isRecordOrBlock);
  if (!from)
    return false;
  const bool cut = damage.random.oneIn(2);
  const std::vector<Entry> taken = copyEntries(damage.stream, from->position, cut);
  std::vector<Entry> &entries = damage.stream.entries;
  const auto far = damage.random.oneIn(2) ? pickEntry(damage, isRecordOrBlock) : std::nullopt;
  const std::size_t to = far ? far->position : from->position + damage.random.below(5) - 2;
  entries.insert(entries.begin() + std::min(std::max<std::size_t>(to, 1), entries.size()), taken.begin(), taken.end());
  return true;
}

bool misstateLength(Damage &damage) {
  const auto spot = pickEntry(damage, [](const Entry &entry) { return entry.type == Type::EnterBlock; });
  if (!spot)
    return false;
  Entry &entry = damage.stream.entries[spot->position];
  const std::uint64_t stated = entry.count > 0 ? damage.stream.operands(entry)[0] : 0;
  entry = damage.stream.enterBlock(entry.code, entry.abbrev, offBy(damage.random, stated) & 0xFFFFFFFF);
  entry.pinned = true;
  return true;
}

bool breakAbbreviation(Damage &damage) {
  Stream &stream = damage.stream;
  const auto spot =
      pickEntry(damage, [](const Entry &entry) { return isRecord(entry) || entry.type == Type::DefineAbbrev; });
  if (!spot)
    return false;
  const bool isNew = isRecord(stream.entries[spot->position]);
  Abbrev ops = isNew ? Abbrev() : stream.abbrev(stream.entries[spot->position]);
  // The file has three bits for an encoding, and so two that mean nothing.
  const AbbrevOp odd = {static_cast<Encoding>(damage.random.below(8)), damage.random.below(40)};
  if (!ops.empty() && damage.random.oneIn(2))
    ops[damage.random.below(ops.size())] = odd;
  else if (!ops.empty() || !damage.random.oneIn(4))
    ops.insert(ops.begin() + damage.random.below(ops.size() + 1), odd);
  const Entry definition = stream.defineAbbrev(ops);
  if (isNew)
    stream.entries.insert(stream.entries.begin() + spot->position, definition);
  else
    stream.entries[spot->position] = definition;
  return true;
}

bool cutBlock(Damage &damage) {
  Stream &stream = damage.stream;
  const auto spot = pickEntry(damage, isRecordOrBlock);
  if (!spot || BlockId(spot->block) == BlockId::File)
    return false;
  // After an empty block, the cut falls between two entries and not within one.
  std::size_t position = spot->position;
  if (constexpr std::uint32_t UnknownBlock = 99; damage.random.oneIn(2)) {
    stream.entries.insert(stream.entries.begin() + position, {stream.enterBlock(UnknownBlock, 2), Stream::endBlock()});
    position += 2;
  }
  stream.wrapper.reset();
  const std::string whole = encode(stream);
  const Decoded placed = decode(whole);
  const std::vector<Entry> &entries = placed.stream.entries;
  if (placed.fault || entries.size() != stream.entries.size())
    return false;

  const std::size_t cut = (entries[position].bit + 31) / 32 * 4;
  BitWriter out;
  out.bytes(std::string_view(whole).substr(0, cut));
  std::size_t resumed = cut;
  for (std::size_t enter = 0; enter < position; ++enter)
    if (entries[enter].type == Type::EnterBlock && placed.stream.endOfBlock(enter) >= position) {
      const std::size_t start = entries[enter + 1].bit / 8;
      out.patchWord(start - 4, (cut - start) / 4);
      resumed = std::max<std::size_t>(resumed, start + 4 * placed.stream.operands(entries[enter])[0]);
    }
  // No tree of entries has a block without an end.
  const std::string bytes = out.take() + whole.substr(std::min(resumed, whole.size()));
  stream.entries = {stream.padding(bytes)};
  return true;
}

bool breakBlob(Damage &damage) {
  const auto spot = pickEntry(damage, [](const Entry &entry) { return isRecord(entry) && entry.hasBlob; });
  if (!spot)
    return false;
  Entry &entry = damage.stream.entries[spot->position];
  std::string blob(damage.stream.blob(entry));
  if (blob.size() < 4 || damage.random.oneIn(3)) {
    blob = varyText(damage.random, blob, true);
  } else {
    // The linker's symbol table is made of 32-bit words.
    const std::size_t position = damage.random.below(blob.size() / 4) * 4;
    const std::uint64_t word = chooseNumber(damage.random, 0xFFFFFFFF);
    for (unsigned i = 0; i < 4; ++i)
      blob[position + i] = static_cast<char>(word >> 8 * i);
  }
  entry = damage.stream.record(entry.code, damage.stream.operands(entry), entry.abbrev, blob);
  return true;
}

bool repeatModule(Damage &damage) {
  std::vector<Entry> &entries = damage.stream.entries;
  if (entries.size() < 2)
    return false;
  // With the magic it is two files in one; without, one file of two modules.
  const std::vector<Entry> copy(entries.begin() + damage.random.below(2), entries.end());
  entries.insert(entries.end(), copy.begin(), copy.end());
  return true;
}

bool breakWrapper(Damage &damage) {
  Wrapper wrapper = damage.random.oneIn(2) ? Wrapper::darwin(7) : Wrapper::android(23, 3800, 0);
  if (damage.random.oneIn(2))
    wrapper.trailer = varyText(damage.random, "BC\xC0\xDE", true);
  else
    wrapper.header.append(damage.random.between(1, 7), '\0');
  damage.stream.wrapper = std::move(wrapper);
  return true;
}

} // namespace bitwring::mutators
