// Finds the modules of a bitcode file without decoding them.
#include "records/bitstream/modules.h"

#include "records/bitstream/cursor.h"
#include "records/bitstream/symbol_table.h"
#include "records/schema/kind.h"

namespace bitwring::records {
namespace {

class Scan {
public:
  Scan(std::string_view whole, std::string_view bitcode, ModuleList &out)
      : file(whole), cursor(whole, bitcode), list(out) {}

  void run() {
    std::optional<std::size_t> identification;
    // A stream that follows another, for as long as it has had no module.
    std::optional<std::uint64_t> barren;
    bool begun = false;
    while (next()) {
      const std::size_t start = entry.bit / 8;
      if (entry.type == Entry::Type::Magic) {
        if (barren)
          break;
        list.oneStream &= !begun;
        if (!list.oneStream)
          barren = entry.bit;
        begun = true;
        unserved = list.modules.size();
        symbolTableBlock = symbols = {};
      }
      if (entry.type != Entry::Type::EnterBlock)
        continue;
      const auto block = static_cast<BlockId>(entry.code);
      if (block == BlockId::StringTable) {
        readStringTable(start);
      } else if (block == BlockId::SymbolTable) {
        symbols = readBlob(Kind::SymbolTable);
        symbolTableBlock = upToHere(start);
      } else {
        cursor.skipBlock();
        if (block == BlockId::Module) {
          list.modules.push_back({upToHere(identification.value_or(start))});
          barren.reset();
        }
      }
      identification = block == BlockId::Identification ? std::optional(start) : std::nullopt;
    }
    if (cursor.fault())
      list.fault = cursor.fault();
    else if (barren && !list.fault)
      list.fault = Fault{*barren, "another file begins here, and is cut off before its module", Fault::Why::NoModule};
  }

private:
  bool next() {
    operands.clear();
    return cursor.next(entry, operands);
  }

  std::string_view upToHere(std::size_t start) const { return file.substr(start, cursor.bit() / 8 - start); }

  std::string_view readBlob(Kind kind) {
    std::string_view blob;
    while (next() && entry.type != Entry::Type::EndBlock) {
      if (entry.type == Entry::Type::EnterBlock)
        cursor.skipBlock();
      else if (entry.hasBlob && entry.code == codeOf(kind))
        blob = cursor.blob();
    }
    return blob;
  }

  /// A string table serves the modules before it that have none yet, and so does the symbol table before it.
  void readStringTable(std::size_t start) {
    const std::string_view strings = readBlob(Kind::StringTable);
    const std::span<ModuleExtent> served = std::span(list.modules).subspan(unserved);
    for (std::uint32_t place = 0; ModuleExtent & module : served)
      module = {module.blocks,
                upToHere(start),
                strings,
                symbolTableBlock,
                symbols,
                place++,
                static_cast<std::uint32_t>(served.size())};
    unserved = list.modules.size();
    symbolTableBlock = symbols = {};
  }

  std::string_view file;
  Cursor cursor;
  ModuleList &list;
  Entry entry;
  std::vector<std::uint64_t> operands;
  std::size_t unserved = 0;
  std::string_view symbolTableBlock, symbols;
};

} // namespace

std::string producerOf(std::string_view file) {
  if (!startsLikeBitcode(file))
    return {};
  Cursor cursor(file, unwrap(file, file).bitcode);
  Entry entry;
  std::vector<std::uint64_t> operands;
  const bool hasMagic = cursor.next(entry, operands);
  if (!hasMagic || !cursor.next(entry, operands) || BlockId(entry.code) != BlockId::Identification)
    return {};
  for (operands.clear(); cursor.next(entry, operands) && entry.type != Entry::Type::EndBlock; operands.clear())
    if (entry.type == Entry::Type::Record && entry.code == codeOf(Kind::Producer))
      return {operands.begin(), operands.end()};
  return {};
}

bool startsLikeBitcode(std::string_view bytes) {
  return bytes.starts_with(BitcodeMagic) || bytes.starts_with(WrapperMagic);
}

ModuleList findModules(std::string_view file) {
  ModuleList list;
  for (std::string_view rest = file;;) {
    const auto [bitcode, fault] = unwrap(file, rest);
    list.fault = fault;
    if (!bitcode.starts_with(BitcodeMagic)) {
      if (!list.fault)
        list.fault = notBitcode(file, bitcode);
      return list;
    }
    Scan(file, bitcode, list).run();
    // Only a wrapper leaves anything, and after its padding that may be another file.
    rest = file.substr(bitcode.data() + bitcode.size() - file.data());
    rest.remove_prefix(std::min(rest.find_first_not_of('\0'), rest.size()));
    if (list.fault || !startsLikeBitcode(rest))
      return list;
    list.oneStream = false;
  }
}

std::string extractModule(const ModuleExtent &module) {
  return std::string(BitcodeMagic).append(module.blocks).append(ownSymbolTable(module)).append(module.stringTableBlock);
}

} // namespace bitwring::records
