// The table is a header and arrays of 32-bit words. A text is an offset into the string table and a size, and an array
// is an offset into the table and a count.
#include "records/bitstream/symbol_table.h"

#include <algorithm>

namespace bitwring::records {
namespace {

constexpr std::uint32_t NewestVersion = 3, NoComdat = ~0U;
constexpr std::uint64_t Word = 4;

/// Places in the header, in words.
enum Header : std::uint8_t {
  Version = 0,
  Producer = 1,
  Modules = 3,
  Comdats = 5,
  Symbols = 7,
  Details = 9,
  Triple = 11,
  SourceFile = 13,
  LinkerOptions = 15,
  Libraries = 17,
  End = 19,
};
constexpr std::uint64_t ModuleWords = 3, SymbolWords = 6, DetailWords = 6, TextWords = 2;

class Reader {
public:
  explicit Reader(const ModuleExtent &served) : module(served) {}

  /// Zero past the end.
  std::uint32_t word(std::uint64_t offset) const {
    std::uint32_t value = 0;
    for (std::uint64_t byte = 0; byte < Word && offset + Word <= module.symbols.size(); ++byte)
      value |= std::uint32_t{static_cast<std::uint8_t>(module.symbols[offset + byte])} << 8 * byte;
    return value;
  }
  std::uint32_t version() const { return word(Version); }
  bool listsModule() const {
    return !module.strings.empty() && module.symbols.size() >= (version() < 2 ? Libraries : End) * Word &&
           version() != 0 && version() <= NewestVersion && count(Modules) == module.sharers;
  }

  SymbolTable read() {
    table.producer = text(Producer * Word, "the producer");
    table.triple = text(Triple * Word, "the triple");
    table.sourceFile = text(SourceFile * Word, "the source file's name");
    text(LinkerOptions * Word, "the linker's options");
    for (std::uint32_t i = 0; version() >= 2 && i < count(Libraries) && table.fault.empty(); ++i)
      text(element(Libraries, TextWords, i, "library"), "a library's name");
    // A linker reads every comdat's name, whether or not a symbol is in it.
    for (std::uint32_t i = 0; i < count(Comdats) && table.fault.empty(); ++i)
      text(comdat(i), "a comdat's name");
    const std::uint64_t own = element(Modules, ModuleWords, module.place, "module");
    std::uint32_t details = word(own + 2 * Word);
    if (word(own) > word(own + Word))
      fail("the module's symbols end before they begin");
    for (std::uint32_t i = word(own); i < word(own + Word) && table.fault.empty(); ++i)
      table.symbols.push_back(symbol(element(Symbols, SymbolWords, i, "symbol"), details));
    return std::move(table);
  }

private:
  std::uint32_t count(Header array) const { return word((array + 1) * Word); }

  void fail(std::string why) {
    if (table.fault.empty())
      table.fault = std::move(why);
  }

  std::string_view text(std::uint64_t at, std::string_view what) {
    if (std::uint64_t{word(at)} + word(at + Word) <= module.strings.size())
      return module.strings.substr(word(at), word(at + Word));
    fail(std::string(what) + " lies outside the string table");
    return {};
  }

  std::uint64_t element(Header array, std::uint64_t words, std::uint32_t place, std::string_view what) {
    const std::uint64_t offset = word(array * Word) + place * words * Word;
    if (place >= count(array) || offset + words * Word > module.symbols.size())
      fail(std::string(what) + " " + std::to_string(place) + " lies outside the table");
    return offset;
  }

  std::uint64_t comdat(std::uint32_t place) { return element(Comdats, TextWords + (version() >= 3), place, "comdat"); }

  Symbol symbol(std::uint64_t at, std::uint32_t &details) {
    Symbol one = {text(at, "a symbol's name"), text(at + 2 * Word, "a symbol's name"), word(at + 5 * Word)};
    if (const std::uint32_t place = word(at + 4 * Word); place != NoComdat) {
      one.comdat = text(comdat(place), "a comdat's name");
      if (version() >= 3)
        one.selection = word(comdat(place) + TextWords * Word);
    }
    if ((one.flags & Symbol::HasDetails) != 0) {
      const std::uint64_t more = element(Details, DetailWords, details++, "set of details");
      one.commonAlignment = word(more + Word);
      text(more + 2 * Word, "a weak symbol's fallback");
      one.section = text(more + 4 * Word, "a section's name");
    }
    return one;
  }

  const ModuleExtent &module;
  SymbolTable table;
};

} // namespace

std::optional<SymbolTable> readSymbolTable(const ModuleExtent &module) {
  Reader reader(module);
  return reader.listsModule() ? std::optional(reader.read()) : std::nullopt;
}

std::vector<std::string> diffSymbolTables(const ModuleExtent &first, const ModuleExtent &second) {
  const std::optional<SymbolTable> a = readSymbolTable(first), b = readSymbolTable(second);
  std::vector<std::string> lines;
  const auto compare = [&](const std::string &what, std::string_view inFirst, std::string_view inSecond) {
    if (inFirst != inSecond)
      lines.push_back("symbol table" + what + ": " + std::string(inFirst) + " -> " + std::string(inSecond));
  };
  const auto stateOf = [](const std::optional<SymbolTable> &table) {
    return table && !table->fault.empty() ? "damaged (" + table->fault + ")" : "usable";
  };
  compare("", stateOf(a), stateOf(b));
  if (!lines.empty() || !a || !b || a->producer != b->producer)
    return lines;
  compare(", triple", a->triple, b->triple);
  compare(", source file", a->sourceFile, b->sourceFile);
  compare(", number of symbols", std::to_string(a->symbols.size()), std::to_string(b->symbols.size()));
  for (std::size_t i = 0; i < std::min(a->symbols.size(), b->symbols.size()); ++i) {
    const Symbol &one = a->symbols[i], &other = b->symbols[i];
    const auto of = [&](const char *field) { return ", symbol \"" + std::string(one.name) + "\", " + field; };
    compare(of("name"), one.name, other.name);
    compare(of("global"), one.irName, other.irName);
    compare(of("flags"), std::to_string(one.flags), std::to_string(other.flags));
    compare(of("comdat"), one.comdat.value_or("none"), other.comdat.value_or("none"));
    compare(of("comdat kind"), std::to_string(one.selection.value_or(0)), std::to_string(other.selection.value_or(0)));
    compare(of("section"), one.section, other.section);
    compare(of("alignment"), std::to_string(one.commonAlignment), std::to_string(other.commonAlignment));
  }
  return lines;
}

std::string ownSymbolTable(const ModuleExtent &module) {
  const Reader reader(module);
  if (!reader.listsModule())
    return {};
  std::string block(module.symbolTableBlock);
  const std::size_t modules = module.symbols.data() - module.symbolTableBlock.data() + Modules * Word;
  const std::uint64_t offset = reader.word(Modules * Word) + module.place * ModuleWords * Word;
  const std::uint64_t range = std::uint64_t{1} << 32 | static_cast<std::uint32_t>(offset);
  for (std::size_t byte = 0; byte < 2 * Word; ++byte)
    block[modules + byte] = static_cast<char>(range >> 8 * byte);
  return block;
}

} // namespace bitwring::records
