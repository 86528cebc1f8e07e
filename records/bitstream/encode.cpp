// A stream to bytes.
#include "records/bitstream/abbrevs.h"
#include "records/bitstream/cursor.h"
#include "records/bitstream/offsets.h"

namespace bitwring::records {
namespace {

/// Correcting an offset can change the size of its record and so move others. Three passes settle what LLVM writes.
constexpr int MaxPasses = 12;

class Emitter {
public:
  explicit Emitter(const Stream &subject) : stream(subject) {}

  std::string run() {
    bits.reserve(stream.entries.size());
    for (const Entry &entry : stream.entries) {
      bits.push_back(out.position());
      emit(entry);
    }
    while (!open.empty())
      endBlock();
    return out.take();
  }

  /// Where each entry began.
  std::vector<std::uint64_t> bits;
  bool sawOffsets = false;

private:
  enum : unsigned { EndBlockId, EnterBlockId, DefineAbbrevId };

  void emit(const Entry &entry) {
    switch (entry.type) {
    case Entry::Type::Magic:
    case Entry::Type::Padding:
      out.align();
      out.bytes(entry.type == Entry::Type::Magic ? BitcodeMagic : stream.blob(entry));
      break;
    case Entry::Type::EnterBlock:
      enterBlock(entry);
      break;
    case Entry::Type::EndBlock:
      if (!open.empty())
        endBlock();
      break;
    case Entry::Type::DefineAbbrev:
      define(stream.abbrev(entry));
      break;
    case Entry::Type::Record:
      record(entry);
      break;
    }
  }

  void id(std::uint64_t value) { out.fixed(value & ((std::uint64_t{1} << scopes.width()) - 1), scopes.width()); }

  void enterBlock(const Entry &entry) {
    const unsigned width = std::clamp<unsigned>(entry.abbrev, 1, MaxWidth);
    id(EnterBlockId);
    out.vbr(entry.code, 8);
    out.vbr(width, 4);
    out.align();
    open.push_back(entry.pinned ? std::nullopt : std::optional(out.position() / 8));
    out.fixed(entry.count == 0 ? 0 : stream.operands(entry)[0] & UINT32_MAX, 32);
    scopes.enter(entry.code, width);
  }

  void endBlock() {
    id(EndBlockId);
    out.align();
    if (const auto lengthAt = open.back())
      out.patchWord(*lengthAt, (out.position() / 8 - *lengthAt) / 4 - 1);
    open.pop_back();
    scopes.leave();
  }

  void define(Abbrev abbrev) {
    id(DefineAbbrevId);
    out.vbr(abbrev.size(), 5);
    for (const AbbrevOp &op : abbrev) {
      out.fixed(op.encoding == Encoding::Literal ? 1 : 0, 1);
      if (op.encoding == Encoding::Literal) {
        out.vbr(op.value, 8);
        continue;
      }
      out.fixed(static_cast<unsigned>(op.encoding) & 7, 3);
      if (op.encoding == Encoding::Fixed || op.encoding == Encoding::Vbr)
        out.vbr(op.value, 5);
    }
    scopes.define(std::move(abbrev));
  }

  void record(const Entry &entry) {
    const auto operands = stream.operands(entry);
    const std::string_view blob = stream.blob(entry);
    sawOffsets |= !entry.pinned && pointsIntoStream(scopes.block(), entry.code);
    const AbbrevScopes::Defined *abbrev = entry.abbrev >= FirstAbbrevId ? scopes.find(entry.abbrev) : nullptr;
    if (abbrev && std::uint64_t{entry.abbrev} >> scopes.width() == 0 &&
        fits(abbrev->ops, entry.code, operands, entry.hasBlob)) {
      id(entry.abbrev);
      abbreviated(abbrev->ops, entry.code, operands, blob);
    } else {
      id(Unabbreviated);
      out.vbr(entry.code, 6);
      out.vbr(operands.size() + blob.size(), 6);
      for (const std::uint64_t operand : operands)
        out.vbr(operand, 6);
      for (const char byte : blob)
        out.vbr(static_cast<unsigned char>(byte), 6);
    }
    scopes.noteRecord(entry.code, operands);
  }

  void abbreviated(std::span<const AbbrevOp> abbrev, std::uint64_t code, std::span<const std::uint64_t> operands,
                   std::string_view blob) {
    scalar(abbrev[0], code);
    for (const AbbrevOp &op : abbrev.subspan(1)) {
      if (op.encoding == Encoding::Array) {
        out.vbr(operands.size(), 6);
        for (const std::uint64_t operand : operands)
          scalar(abbrev.back(), operand);
        return;
      }
      if (op.encoding == Encoding::Blob) {
        out.vbr(blob.size(), 6);
        out.align();
        out.bytes(blob);
        out.bytes({"\0\0\0", (0 - blob.size()) % 4});
        return;
      }
      scalar(op, operands[0]);
      operands = operands.subspan(1);
    }
  }

  void scalar(const AbbrevOp &op, std::uint64_t value) {
    if (op.encoding == Encoding::Fixed)
      out.fixed(value, op.value);
    else if (op.encoding == Encoding::Vbr && op.value != 0)
      out.vbr(value, op.value);
    else if (op.encoding == Encoding::Char6)
      out.fixed(Char6Alphabet.find(static_cast<char>(value)), 6);
  }

  const Stream &stream;
  BitWriter out;
  AbbrevScopes scopes;
  /// For each open block, the byte at which its length goes, unless that is pinned.
  std::vector<std::optional<std::size_t>> open;
};

std::string encodeBare(const Stream &original) {
  std::optional<Stream> corrected;
  for (int pass = 1;; ++pass) {
    const Stream &stream = corrected ? *corrected : original;
    Emitter emitter(stream);
    std::string bytes = emitter.run();
    if (!emitter.sawOffsets || pass == MaxPasses)
      return bytes;
    auto wrong = findMisstatedOffsets(stream, bytes, [&](std::size_t i) { return emitter.bits[i]; });
    std::erase_if(wrong,
                  [&](const Misstatement &one) { return stream.entries[one.entry].pinned || one.expected.empty(); });
    if (wrong.empty())
      return bytes;
    if (!corrected)
      corrected = original;
    for (const Misstatement &one : wrong)
      corrected->setOperands(corrected->entries[one.entry], one.expected);
  }
}

} // namespace

std::string encode(const Stream &stream) {
  std::string bitcode = encodeBare(stream);
  if (!stream.wrapper)
    return bitcode;
  constexpr std::size_t OffsetWord = 8, SizeWord = 12;
  std::string header = stream.wrapper->header;
  header.resize(std::max(header.size(), SizeWord + 4));
  BitWriter out;
  out.bytes(header);
  out.patchWord(OffsetWord, header.size());
  out.patchWord(SizeWord, bitcode.size());
  out.bytes(bitcode);
  out.bytes(stream.wrapper->trailer);
  std::string file = out.take();
  if (stream.wrapper->padded)
    file.resize((file.size() + Wrapper::PaddedTo - 1) / Wrapper::PaddedTo * Wrapper::PaddedTo);
  return file;
}

} // namespace bitwring::records
