// Text to bytes. The lines are read once to gather the labels and again to write the records. The result is then
// linked, to check what only types can tell, and read once more if a forward reference needs its type.
#include "records/bitstream/abbrevs.h"
#include "records/bitstream/modules.h"
#include "records/graph/link.h"
#include "records/graph/types.h"
#include "records/text/fields.h"
#include "records/text/packing.h"

#include <algorithm>
#include <bit>
#include <map>

namespace bitwring::records {
namespace text {
namespace {

constexpr std::uint16_t DefaultAbbrevWidth = 4;
/// A forward reference's type may follow from another's, and each round settles one link of such a chain.
constexpr int MaxRounds = 6;

/// Null if the block has no such row. For BlockId::File, the rows of blocks.
const Row *rowNamed(BlockId block, std::string_view name) {
  static const auto byName = [] {
    std::map<std::pair<BlockId, std::string_view>, const Row *> all;
    for (const Row &row : rows())
      if (codeOf(row.kind) != codeOf(Kind::UnknownRecord) && row.kind != Kind::File && row.kind != Kind::UnknownBlock)
        all.emplace(std::pair(isBlock(row.kind) ? BlockId::File : blockOf(row.kind), row.name), &row);
    return all;
  }();
  const auto found = byName.find({block == BlockId::FullLtoSummary ? BlockId::Summary : block, name});
  return found == byName.end() ? nullptr : found->second;
}

bool isValueLabel(std::string_view label) { return label.starts_with('%') || label.starts_with('@'); }

class Assembler final : Surroundings {
public:
  explicit Assembler(std::string_view input) : source(input) {}

  Assembled run() {
    readAll();
    if (const std::string_view twice = numbering.rewind(); !twice.empty())
      errors.add(twice, cited(twice) + " is defined twice");
    std::string bytes;
    for (int round = 1; !errors; ++round) {
      readAll();
      numbering.rewind();
      if (errors)
        break;
      bytes = encode(stream);
      const Facts used = facts;
      Errors misnumbered;
      learnFrom(bytes, misnumbered);
      if (!usedFacts || facts == used || round == MaxRounds) {
        errors = misnumbered;
        for (const auto &[use, value] : untypedUses)
          if (!facts.types.contains(value) || facts != used)
            errors.add(use, "cannot tell the type of " + cited(use) + ", which is defined later: write " +
                                cited(std::string(use) + ":$TYPE"));
        break;
      }
    }
    if (errors)
      return {.error = errors.locate(source)};
    return {.bytes = std::move(bytes)};
  }

private:
  /// What linking has told. Values go by where the text defines their labels, and calls by where it names them.
  struct Facts {
    std::map<const char *, std::uint64_t> types, fixedArguments;
    bool operator==(const Facts &) const = default;
  };

  /// A line that defines a value, makes a call or opens a body.
  struct Claim {
    std::size_t entry;
    std::string_view name, label;
    std::size_t arguments = 0;
  };

  struct OpenBlock {
    std::size_t entry;
    std::string_view name;
  };

  struct StatedName {
    std::size_t entry, position;
    std::string name;
  };

  void readAll() {
    stream = {};
    abbrevs = {};
    claims.clear();
    untypedUses.clear();
    symbolTables.clear();
    bool declared = false;
    for (std::string_view rest = source; !rest.empty() && !errors;) {
      parse(takeLine(rest), line, errors);
      if (line.is == Line::Is::Blank || (errors && declared))
        continue;
      if (declared)
        readLine();
      else
        readDeclaration();
      declared = true;
    }
    if (!declared)
      errors.add(source, "the text is empty: it should begin with 'bitwring-text 1'");
    if (!open.empty())
      errors.add(open.back().name, "this block is never closed with '}'");
    if (errors)
      return;
    supplyStringTable();
    dropStaleSymbols();
  }

  void readDeclaration() {
    if (line.name != Declaration || line.terms.size() != 1 || errors) {
      errors = {};
      return errors.add(line.name,
                        "not bitwring's text form, which begins with 'bitwring-text 1': found " + cited(line.name));
    }
    if (line.terms[0].text != Version)
      errors.add(line.terms[0].text, "this is version " + cited(line.terms[0].text) +
                                         " of the text form, and this bitwring reads version 1");
    put(Stream::magic());
  }

  void readLine() {
    const bool isString = line.is == Line::Is::Item && numbering.block() == BlockId::Metadata && line.name == "string";
    if (!isString || !line.mark.empty())
      flushStrings();
    if (line.is == Line::Is::Open)
      return enterBlock();
    if (line.is == Line::Is::Close)
      return open.empty() ? errors.add(line.name, "no block is open") : leaveBlock();
    if (line.is == Line::Is::BasicBlock)
      return labelBasicBlock();
    if (open.empty())
      return readTopLevel();
    if (line.name == "abbrev")
      return checkLabel(rowOf(Kind::UnknownRecord)), defineAbbrev(readAbbrev(line, errors));
    if (line.name == "record")
      return readRawRecord();
    const Row *row = rowNamed(numbering.block(), line.name);
    if (!row || row->kind == Kind::BasicBlock)
      return errors.add(line.name, cited(open.back().name) + " has no record " + cited(line.name) +
                                       (rowNamed(BlockId::File, line.name) ? "; a block's line ends with '{'" : ""));
    checkLabel(*row);
    if (isString)
      return readString(*row);
    readFields(line, *row, numbering, *this, record, errors);
    if (row->kind == Kind::Argument)
      return readArgument(*row);
    const std::optional<std::uint32_t> code = numberInFile(numbering.dialect(), row->kind);
    if (!code)
      return errors.add(line.name,
                        "the " + std::string(name(numbering.dialect())) + " dialect has no " + cited(line.name));
    if (row->kind == Kind::StringTable && record.blob)
      record.blob = finishStringTable(*record.blob);
    putRecord(*code, abbrevId());
    if (row->defines == Space::Value)
      claims.push_back({stream.entries.size() - 1, line.name, line.label});
    numbering.count(*row, record.operands, line.label);
  }

  void readTopLevel() {
    checkLabel(rowOf(Kind::UnknownRecord));
    if (line.name == "wrapper" && stream.entries.size() == 1 && !stream.wrapper) {
      stream.wrapper = readWrapper(line, errors);
    } else if (line.name == "magic" && line.terms.empty()) {
      supplyStringTable();
      put(Stream::magic());
    } else if (line.name == "padding" && line.terms.size() == 1) {
      put(stream.padding(errors.string(line.terms[0])));
    } else {
      errors.add(line.name,
                 "expected a block such as 'module {', 'magic', 'padding \"BYTES\"' or, first of all, 'wrapper'");
    }
  }

  void checkLabel(const Row &row) {
    if (line.label.empty() || (row.is(trait::Instruction) && line.label[0] == '#'))
      return;
    const Space space = row.defines == Space::None && row.is(trait::Instruction) ? Space::Instruction : row.defines;
    if (space == Space::None)
      errors.add(line.label, cited(line.name) + " defines nothing, so it takes no label");
    else if (space == Space::Value ? !isValueLabel(line.label) : line.label[0] != sigilOf(space))
      errors.add(line.label, "the label of " + cited(line.name) + " begins with '" + sigilOf(space) + "'");
  }

  void labelBasicBlock() {
    if (numbering.block() != BlockId::Function || line.label[0] != sigilOf(Space::Block))
      errors.add(line.label, "only a basic block's label, in a body, ends with ':'; it begins with '^'");
    else if (numbering.inBasicBlock())
      errors.add(line.label, "the basic block before this one has no terminator");
    numbering.labelBasicBlock(line.label);
  }

  void readArgument(const Row &row) {
    if (stream.entries.size() != open.back().entry + 1)
      return errors.add(line.name, "arguments come first in a body");
    ++claims.back().arguments;
    numbering.count(row, {}, line.label);
  }

  void readRawRecord() {
    record = {.pinned = true};
    std::optional<std::uint32_t> code;
    for (const Term &term : line.top()) {
      if (term.key.empty() && !code)
        code = errors.number(term, UINT32_MAX);
      else if (term.key.empty() && term.is == Term::Is::List && record.operands.empty() && !record.blob)
        for (const Term &operand : Terms::within(term))
          record.operands.push_back(errors.number(operand));
      else if (term.key.empty() && term.is == Term::Is::String && !record.blob)
        record.blob = errors.string(term);
      else
        errors.add(term.text, "expected: record CODE [NUMBER ...] \"BLOB\"");
    }
    if (!code)
      return errors.add(line.name, "'record' needs a code");
    const Row *row = &numbering.rowFor(*code, record.operands);
    // Whether unknown metadata takes an id depends on the release that reads it, so the label decides.
    if (row->kind == Kind::UnknownRecord && numbering.block() == BlockId::Metadata && !line.label.empty())
      row = &rowOf(Kind::UnknownMetadata);
    checkLabel(*row);
    putRecord(*code, abbrevId());
    numbering.count(*row, record.operands, line.label);
  }

  void readString(const Row &row) {
    if (line.terms.size() != 1 || !(line.terms[0].key.empty() || line.terms[0].key == row.fields[0].name))
      return errors.add(line.name, "expected: string \"TEXT\"");
    if (strings.empty())
      stringsAbbrev = abbrevId();
    strings.push_back(errors.string(line.terms[0]));
    numbering.count(row, {}, line.label);
  }

  void flushStrings() {
    if (strings.empty())
      return;
    PackedStrings packed = packStrings(strings);
    record = {{strings.size(), packed.offset}, std::move(packed.blob)};
    strings.clear();
    putRecord(codeOf(Kind::MdStrings), stringsAbbrev);
  }

  void put(const Entry &entry) { stream.entries.push_back(entry); }
  std::uint16_t abbrevId() { return line.mark.empty() ? Unabbreviated : errors.number(line.mark, UINT16_MAX); }

  void defineAbbrev(const Abbrev &abbrev) {
    put(stream.defineAbbrev(abbrev));
    abbrevs.define(abbrev);
  }

  void putRecord(std::uint32_t code, std::uint16_t abbrev) {
    const AbbrevScopes::Defined *named = abbrev >= FirstAbbrevId ? abbrevs.find(abbrev) : nullptr;
    if (record.blob && !(named && fits(named->ops, code, record.operands, true))) {
      Abbrev ops(record.operands.size() + 2, {Encoding::Vbr, 6});
      ops.front() = {Encoding::Literal, code};
      ops.back() = {Encoding::Blob};
      abbrev = FirstAbbrevId + abbrevs.count();
      defineAbbrev(ops);
    }
    if (std::uint16_t &width = stream.entries[open.back().entry].abbrev; record.blob)
      width = std::max<int>(width, std::bit_width(abbrev));
    put(stream.record(code, record.operands, abbrev, record.blob));
    stream.entries.back().pinned = record.pinned;
    abbrevs.noteRecord(code, record.operands);
  }

  void enterBlock() {
    checkLabel(rowOf(Kind::UnknownRecord));
    const Row *row = rowNamed(BlockId::File, line.name);
    std::optional<std::uint32_t> id = row ? numberInFile(numbering.dialect(), row->kind) : std::nullopt;
    std::optional<std::uint64_t> length;
    std::optional<Dialect> dialect = Dialect::Modern;
    const Term *function = nullptr;
    const Kind kind = row ? row->kind : Kind::UnknownBlock;
    if (!row && line.name != "block")
      return errors.add(line.name, "there is no block called " + cited(line.name));
    for (const Term &term : line.top()) {
      if (term.key == "length")
        length = errors.number(term, UINT32_MAX);
      else if (term.key.empty() && !row && !id)
        id = errors.number(term, UINT32_MAX);
      else if (term.key.empty() && kind == Kind::FunctionBlock && !function)
        function = &term;
      else if (term.key == "describes" && kind == Kind::SymbolTableBlock)
        symbolTables.emplace_back(stream.entries.size(), errors.number(term));
      else if (term.key != "dialect" || kind != Kind::ModuleBlock)
        errors.add(term.text, "unexpected " + cited(term.key.empty() ? term.text : term.key));
      else if (dialect = dialectNamed(term.text); !dialect)
        errors.add(term.text, "the dialects are 2.7, 2.9, 3.0, 3.2 and modern");
    }
    if (!id)
      errors.add(line.name,
                 row ? "the " + std::string(name(numbering.dialect())) + " dialect has no " + cited(line.name)
                     : "'block' needs an id");
    else if (row && !belongsIn(blockOf(kind), numbering.block()))
      errors.add(line.name, "readers ignore " + cited(line.name) + " here; to keep it, write 'block " +
                                std::to_string(*id) + " {' and its records as numbers");
    else if (open.size() == limits::Nesting)
      errors.add(line.name, "blocks nest more than " + std::to_string(limits::Nesting) + " deep");
    const std::uint16_t width = line.mark.empty() ? DefaultAbbrevWidth : errors.number(line.mark, MaxWidth);
    if (errors)
      return;
    if (kind == Kind::FunctionBlock)
      claims.push_back({stream.entries.size(), line.name});
    enter(*id, width, length, line.name);
    numbering.enter(blockOf(kind), *dialect);
    if (function && numbering.hasLabels())
      checkFunction(function->text);
  }

  void enter(std::uint32_t id, std::uint16_t width, std::optional<std::uint64_t> length, std::string_view name) {
    open.push_back({stream.entries.size(), name});
    put(stream.enterBlock(id, width, length.value_or(0)));
    stream.entries.back().pinned = length.has_value();
    abbrevs.enter(id, width);
  }

  void leave() {
    put(Stream::endBlock());
    open.pop_back();
    abbrevs.leave();
  }

  void leaveBlock() {
    leave();
    numbering.leave();
  }

  void checkFunction(std::string_view label) {
    const std::optional<std::uint64_t> due = numbering.function();
    const Definition *named = numbering.find(Space::Value, label);
    const Definition *dueLabel = due ? numbering.find(Space::Value, *due) : nullptr;
    if (!named)
      errors.add(label, "no function is labelled " + cited(label));
    else if (!due)
      errors.add(label, "every function with declaration=0 already has its body");
    else if (named->id != *due)
      errors.add(label, "bodies come in the order of their functions' records, and this one would belong to " +
                            (dueLabel ? cited(dueLabel->label) : "value " + std::to_string(*due)));
  }

  std::uint64_t placeName(std::string name, std::optional<std::uint64_t> statedOffset, std::size_t position) override {
    if (!statedOffset)
      return names.place(name);
    statedNames.push_back({stream.entries.size(), position, std::move(name)});
    return *statedOffset;
  }

  /// A name that is no longer at the offset stated for it goes to the end.
  std::string finishStringTable(std::string_view rest) {
    std::string table = names.packed() + std::string(rest);
    for (const auto &[entry, position, name] : statedNames) {
      std::uint64_t &offset = stream.operands(stream.entries[entry])[position];
      if (offset > table.size() || table.compare(offset, name.size(), name) != 0) {
        offset = table.size();
        table += name;
      }
    }
    names = {};
    statedNames.clear();
    return table;
  }

  void supplyStringTable() {
    if (names.count() == 0 && statedNames.empty())
      return;
    record = {.blob = finishStringTable({})};
    enter(static_cast<std::uint32_t>(BlockId::StringTable), DefaultAbbrevWidth, {}, {});
    putRecord(codeOf(Kind::StringTable), Unabbreviated);
    leave();
  }

  /// A linker trusts a symbol table that it finds, and makes its own when there is none.
  void dropStaleSymbols() {
    const std::uint32_t checksum = symbolTables.empty() ? 0 : checksumOfSymbols(stream);
    // Empty padding writes nothing, and keeps the other entries where the claims expect them.
    for (const auto &[entry, described] : symbolTables)
      if (described != checksum)
        std::fill(stream.entries.begin() + entry, stream.entries.begin() + stream.endOfBlock(entry) + 1,
                  stream.padding({}));
  }

  std::uint64_t typeOf(const Definition &value, std::string_view use) override {
    usedFacts = true;
    untypedUses.emplace_back(use, value.label.data());
    const auto found = facts.types.find(value.label.data());
    return found == facts.types.end() ? 0 : found->second;
  }

  bool isVariadic(std::size_t argument) override {
    usedFacts = true;
    const auto found = facts.fixedArguments.find(line.name.data());
    return found != facts.fixedArguments.end() && argument >= found->second;
  }

  void learnFrom(std::string_view bytes, Errors &misnumbered) {
    facts = {};
    std::vector<std::uint64_t> bits;
    for (const Entry &entry : decode(bytes).stream.entries)
      if (entry.type != Entry::Type::Padding)
        bits.push_back(entry.bit);
    std::map<std::uint64_t, const Claim *> claimAt;
    auto claim = claims.begin();
    for (std::size_t i = 0, decoded = 0; claim != claims.end() && decoded < bits.size(); ++i) {
      if (claim->entry == i)
        claimAt.emplace_hint(claimAt.end(), bits[decoded], &*claim++);
      decoded += stream.entries[i].type == Entry::Type::Padding ? 0 : 1;
    }
    const ModuleList list = findModules(bytes);
    for (std::size_t module = 0; module < list.modules.size(); ++module) {
      const Graph graph = link(bytes, {.module = module, .modules = &list}).graph;
      graph.forEach([&](NodeId node) {
        const Kind kind = graph.kind(node);
        if (kind == Kind::Argument || (kind != Kind::FunctionBlock && graph.row(node).defines != Space::Value))
          return;
        if (const auto found = claimAt.find(graph.bit(node)); found != claimAt.end())
          learn(graph, node, *found->second, misnumbered);
      });
    }
  }

  void learn(const Graph &graph, NodeId node, const Claim &claim, Errors &misnumbered) {
    if (graph.kind(node) == Kind::FunctionBlock) {
      const auto isArgument = [&](NodeId child) { return graph.kind(child) == Kind::Argument; };
      const std::size_t wanted = std::ranges::count_if(graph.children(node), isArgument);
      if (wanted != claim.arguments && signatureOf(graph, graph.linkOf(graph.linkAt(node, 0), FieldId::Type)))
        misnumbered.add(claim.name, "the function's type has " + std::to_string(wanted) +
                                        " parameters, and the body has " + std::to_string(claim.arguments) +
                                        " 'argument' lines");
      return;
    }
    if (const std::uint32_t type = graph.number(graph.type(node)); usedFacts && type != Graph::NoNumber)
      facts.types[claim.label.data()] = type;
    const auto signature = isCall(graph.row(node)) ? calleeSignature(graph, node) : std::nullopt;
    if (signature && signature->variadic && usedFacts)
      facts.fixedArguments[claim.name.data()] = signature->parameters.size();
    if (signature && graph.isValue(node) != isValueLabel(claim.label))
      misnumbered.add(claim.name, graph.isValue(node) ? "the callee returns a value, so the line needs a '%' label"
                                                      : "the callee returns nothing, so the line takes no '%' label");
  }

  std::string_view source;
  Errors errors;
  Numbering numbering;
  Facts facts;
  bool usedFacts = false;

  // Of one reading.
  Stream stream;
  AbbrevScopes abbrevs;
  std::vector<OpenBlock> open;
  std::vector<Claim> claims;
  std::vector<std::pair<std::string_view, const char *>> untypedUses;
  /// The entry that opens each, and the checksum of what it describes.
  std::vector<std::pair<std::size_t, std::uint64_t>> symbolTables;
  NamePacker names;
  std::vector<StatedName> statedNames;
  std::vector<std::string> strings;
  std::uint16_t stringsAbbrev = Unabbreviated;

  Line line;
  RecordData record;
};

} // namespace
} // namespace text

Assembled assemble(std::string_view text) { return text::Assembler(text.empty() ? "" : text).run(); }

} // namespace bitwring::records
