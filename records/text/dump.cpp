// Bytes to text. Linking tells what each operand is. Each line is read back as it is written, and a record that its
// named form would not give again is written as plain numbers, so the text is exact whatever the file holds.
#include "records/bitstream/bits.h"
#include "records/bitstream/modules.h"
#include "records/graph/link.h"
#include "records/text/fields.h"
#include "records/text/labels.h"
#include "records/text/packing.h"

#include <algorithm>
#include <deque>

namespace bitwring::records {
namespace text {
namespace {

using Operands = std::span<const std::uint64_t>;

std::string listOf(Operands numbers) {
  std::string text = "[";
  for (const std::uint64_t number : numbers)
    text.append(text.size() == 1 ? "" : " ").append(numberText(number));
  return text + "]";
}

/// What linking made of one module's records.
class LinkedModule {
public:
  struct Record {
    std::uint64_t bit;
    const Row *row;
    NodeId node;
    std::size_t firstSlot;
  };
  /// A Slot in less room.
  struct Place {
    std::uint8_t field;
    Space space;
    Coding coding;
  };

  LinkedModule() = default;
  LinkedModule(std::string_view file, const ModuleList &list, std::size_t module) {
    const auto note = [&](const LinkedRecord &record) {
      records.push_back({record.bit, &record.row, record.node, slots.size()});
      for (const Slot &slot : record.slots) {
        const bool extra = slot.field == &extraField();
        slots.push_back({extra ? Operand::Extra : static_cast<std::uint8_t>(slot.field - record.row.fields.data()),
                         slot.space, slot.coding});
      }
    };
    graph = link(file, {.module = module, .onRecord = note, .modules = &list}).graph;
    for (const NodeId node : graph.children(graph.module()))
      if (graph.kind(node) == Kind::FunctionBlock)
        bodies[graph.bit(node)] = node;
  }

  const Record *recordAt(std::uint64_t bit) const {
    const auto found = std::ranges::lower_bound(records, bit, {}, &Record::bit);
    return found != records.end() && found->bit == bit ? &*found : nullptr;
  }

  Graph graph;
  std::vector<Record> records;
  std::vector<Place> slots;
  std::unordered_map<std::uint64_t, NodeId> bodies;
};

class Dumper final : Surroundings {
public:
  Dumper(std::string_view bytes, const DumpOptions &dumpOptions, bool keepTable)
      : file(bytes), options(dumpOptions), decoded(decode(bytes)), stream(decoded.stream), entries(stream.entries),
        nameBudget(limits::decodedItems(bytes.size())), keepsTable(keepTable || !options.brief) {}

  /// Some record was written as numbers, which may point into the string table.
  bool needsTable = false;

  Dumped run() {
    out.append(Declaration).append(" ").append(Version).append("\n");
    if (stream.wrapper)
      out += "wrapper" + spellWrapper(*stream.wrapper) + "\n";
    const ModuleList list = findModules(file);
    const std::vector<ModuleExtent> &modules = list.modules;
    std::size_t nextModule = 0;
    for (std::size_t i = 1; i < entries.size(); ++i) {
      if (nextModule < modules.size() && modules[nextModule].blocks.data() == file.data() + entries[i].bit / 8)
        module = LinkedModule(file, list, nextModule++);
      if (i > tableEntry)
        findStringTable(i);
      i = dumpTopLevel(i);
    }
    if (decoded.fault)
      out += "; error: bit " + std::to_string(decoded.fault->bit) + ": " + decoded.fault->message + "\n";
    return {std::move(out), decoded.fault, decoded.firstIrregularBit};
  }

private:
  /// Returns the index of its last entry.
  std::size_t dumpTopLevel(std::size_t first) {
    entry = &entries[first];
    if (entry->type != Entry::Type::EnterBlock) {
      printing = true;
      if (entry->type == Entry::Type::Magic)
        print("magic");
      else if (!options.brief)
        print("padding " + quote(stream.blob(*entry)));
      return first;
    }
    const std::size_t last = stream.endOfBlock(first);
    numbering = {};
    labels.clear();
    labeller.reset();
    if (entry->code == static_cast<std::uint32_t>(BlockId::Module))
      labeller.emplace(module.graph);
    for (const bool second : {false, true}) {
      printing = second;
      labelsUsed = 0;
      for (std::size_t i = first; i <= last && i < entries.size(); ++i)
        i = dumpEntry(i);
      while (depth != 0)
        leaveBlock();
      numbering.rewind();
    }
    return last;
  }

  /// The table that `asm` will put the coming names in: the next, unless another file begins first.
  void findStringTable(std::size_t from) {
    names = {};
    table.reset();
    std::vector<std::uint32_t> open;
    for (tableEntry = from; tableEntry < entries.size() && entries[tableEntry].type != Entry::Type::Magic;
         ++tableEntry) {
      const Entry &candidate = entries[tableEntry];
      if (candidate.type == Entry::Type::EnterBlock)
        open.push_back(candidate.code);
      else if (candidate.type == Entry::Type::EndBlock)
        open.pop_back();
      else if (open.size() == 1 && open[0] == static_cast<std::uint32_t>(BlockId::StringTable) && candidate.hasBlob &&
               candidate.code == codeOf(Kind::StringTable) && candidate.count == 0)
        return void(table = stream.blob(candidate));
    }
  }

  std::size_t dumpEntry(std::size_t i) {
    entry = &entries[i];
    if (entry->type == Entry::Type::EnterBlock)
      return enterBlock(i);
    if (entry->type == Entry::Type::EndBlock)
      leaveBlock();
    else if (entry->type == Entry::Type::Record)
      dumpRecord();
    else if (printing && !options.brief)
      print("abbrev" + spellAbbrev(stream.abbrev(*entry)));
    return i;
  }

  void print(std::string_view text, std::string_view comment = {}, std::size_t outdent = 0) {
    if (!printing)
      return;
    out.append(2 * depth - outdent, ' ').append(text);
    if (!comment.empty() || options.positions)
      out += " ;";
    if (!comment.empty())
      out.append(" ").append(comment);
    if (options.positions)
      out += " bit " + std::to_string(entry->bit);
    out += '\n';
  }

  std::string_view label(NodeId node, Space space, std::optional<std::uint64_t> statedId = {}) {
    if (!printing)
      labels.push_back(labeller->label(node, space, statedId.value_or(numbering.next(space))));
    return labels[labelsUsed++];
  }

  static std::string labelled(std::string_view name) { return name.empty() ? "" : std::string(name) + " = "; }

  std::string mark() const {
    const bool plain = entry->type == Entry::Type::Record && entry->abbrev == Unabbreviated;
    return plain || options.brief ? "" : " <" + std::to_string(entry->abbrev) + ">";
  }

  std::size_t enterBlock(std::size_t i) {
    const Row *row = findBlockRow(numbering.dialect(), entry->code);
    if (row && (!belongsIn(blockOf(row->kind), numbering.block()) ||
                numberInFile(numbering.dialect(), row->kind) != entry->code))
      row = nullptr;
    const Kind kind = row ? row->kind : Kind::UnknownBlock;
    if (options.brief && row && row->is(trait::Derived) && (kind != Kind::StringTableBlock || !keepsTable))
      return std::min(stream.endOfBlock(i), entries.size() - 1);
    numbering.enter(blockOf(kind), module.graph.dialect);

    std::string text = row ? std::string(row->name) : "block " + std::to_string(entry->code);
    if (kind == Kind::ModuleBlock && module.graph.dialect != Dialect::Modern)
      text.append(" dialect=").append(name(module.graph.dialect));
    if (kind == Kind::FunctionBlock && printing && numbering.function())
      text.append(" ").append(numbering.find(Space::Value, *numbering.function())->label);
    if (kind == Kind::SymbolTableBlock && printing && !decoded.fault) {
      checksum = checksum ? checksum : checksumOfSymbols(stream);
      text += " describes=" + hexText(*checksum);
    }
    if (entry->pinned && !options.brief)
      text += " length=" + numberText(stream.operands(*entry)[0]);
    print(text + mark() + " {");
    ++depth;
    if (kind == Kind::FunctionBlock)
      enterBody();
    return i;
  }

  void enterBody() {
    basicBlocks.clear();
    blockLabelled = false;
    const auto body = module.bodies.find(entry->bit);
    for (const NodeId node : module.graph.children(body == module.bodies.end() ? NodeId::None : body->second)) {
      if (module.graph.kind(node) == Kind::BasicBlock)
        basicBlocks.push_back(node);
      if (module.graph.kind(node) != Kind::Argument)
        continue;
      const std::string_view name = label(node, Space::Value);
      print(labelled(name) + "argument");
      numbering.count(module.graph.row(node), {}, name);
    }
  }

  void leaveBlock() {
    if (numbering.block() == BlockId::Function)
      labeller->leaveBody();
    numbering.leave();
    --depth;
    print("}");
  }

  void labelBasicBlock(const Row &row) {
    if (!blockLabelled) {
      const std::uint64_t id = numbering.next(Space::Block);
      const std::string_view name = label(id < basicBlocks.size() ? basicBlocks[id] : NodeId::None, Space::Block);
      print(std::string(name) + ":", {}, 2);
      numbering.labelBasicBlock(name);
    }
    blockLabelled = !row.is(trait::Terminator);
  }

  void dumpRecord() {
    operands = stream.operands(*entry);
    const LinkedModule::Record *linked = module.recordAt(entry->bit);
    const NodeId node = linked ? linked->node : NodeId::None;
    const Row &row = linked && linked->row->kind == Kind::UnknownMetadata && numbering.block() == BlockId::Metadata
                         ? *linked->row
                         : numbering.rowFor(entry->code, operands);
    if (row.kind == Kind::MdStrings && entry->hasBlob && dumpStrings())
      return;
    if (row.is(trait::Instruction) || row.kind == Kind::OperandBundle)
      labelBasicBlock(row);

    std::string_view name;
    const bool statesId = !row.fields.empty() && row.fields[0].role == Role::OwnId && !operands.empty();
    if (row.defines != Space::None && (!isCall(row) || module.graph.isValue(node)))
      name = label(node, row.defines, statesId ? std::optional(operands[0]) : std::nullopt);
    else if (row.is(trait::Instruction) && labeller->isAttachedTo(node))
      name = label(node, Space::Instruction);
    if (printing) {
      const std::size_t namesBefore = names.count();
      if (const auto text = namedForm(row, linked)) {
        print(labelled(name) + *text + mark());
      } else {
        names.keepFirst(namesBefore);
        needsTable = true;
        print(labelled(name) + "record " + std::to_string(entry->code) + " " + listOf(operands) +
                  (entry->hasBlob ? " " + quote(stream.blob(*entry)) : "") + mark(),
              codeOf(row.kind) == codeOf(Kind::UnknownRecord) ? "" : row.name);
      }
    }
    numbering.count(row, operands, name);
  }

  bool dumpStrings() {
    const std::vector<std::string> strings = unpackStrings(operands, stream.blob(*entry));
    for (const std::string &string : strings) {
      const std::string_view name = label(NodeId::None, Space::Metadata);
      if (printing)
        print(labelled(name) + "string " + quote(string) + (&string == strings.data() ? mark() : ""));
      numbering.count(rowOf(Kind::MdString), {}, name);
    }
    return !strings.empty();
  }

  std::optional<std::string> namedForm(const Row &row, const LinkedModule::Record *linked) {
    if (numberInFile(numbering.dialect(), row.kind) != entry->code)
      return std::nullopt;
    if (row.kind == Kind::StringTable) {
      if (entry != entries.data() + tableEntry)
        return std::nullopt;
      return std::string(row.name) + " " + quote(table->substr(names.packed().size()));
    }
    if (!operands.empty() && (!linked || linked->row != &row))
      return std::nullopt;
    slots = operands.empty() ? std::span<const LinkedModule::Place>()
                             : std::span(module.slots).subspan(linked->firstSlot, operands.size());
    const bool computed = !entry->pinned && isRecomputed(row);
    std::string text = std::string(row.name) + spellFields(row, computed);

    Errors errors;
    parse(text, line, errors);
    readFields(line, row, numbering, *this, record, errors);
    const bool same = computed || (std::ranges::equal(record.operands, operands) && record.pinned >= entry->pinned);
    if (errors || !same || record.blob.has_value() != entry->hasBlob)
      return std::nullopt;
    return text;
  }

  bool isRecomputed(const Row &row) const {
    if (row.kind != Kind::FunctionEntry)
      return row.kind != Kind::MdStrings &&
             std::ranges::any_of(row.fields, [&](const Field &field) { return isComputed(row, field); });
    // LLVM 3.8 to 4 gave offsets to aliases too, which nothing computes.
    return operands.size() >= 2 && numbering.find(Space::Block, std::uint64_t{0}, operands[0]) &&
           std::ranges::all_of(operands.subspan(2), [](std::uint64_t character) { return character <= 0xFF; });
  }

  std::string spellFields(const Row &row, bool computed) {
    std::string text;
    std::size_t at = 0;
    const auto isAt = [&](std::size_t field) { return at < slots.size() && slots[at].field == field; };
    for (std::size_t i = 0; i < row.fields.size(); i += std::max<std::size_t>(row.fields[i].group, 1)) {
      const Field &field = row.fields[i];
      const std::string key = hasSoleField(row) ? " " : " " + std::string(field.name) + "=";
      if (computed && isComputed(row, field)) {
        while (isAt(i))
          ++at;
      } else if (field.group > 1) {
        while (isAt(i)) {
          std::string round;
          for (std::size_t member = i; member < i + field.group; ++member)
            if (isAt(member))
              round += " " + std::string(row.fields[member].name) + "=" + spellValue(row.fields[member], at);
          text += " (" + round.substr(1) + ")";
        }
      } else if (field.group == 1) {
        std::string list;
        while (isAt(i))
          list.append(list.empty() ? "" : " ").append(spellValue(field, at));
        if (!list.empty() || (hasSoleField(row) && !options.brief))
          text.append(key).append("[").append(list).append("]");
      } else if (field.coding == Coding::Blob && entry->hasBlob) {
        text += key + quote(stream.blob(*entry));
      } else if (isAt(i)) {
        const std::size_t start = at;
        const std::string value = spellValue(field, at);
        if (!isLeftOut(row, field, operands.subspan(start, at - start), at == slots.size()))
          text += key + value;
      } else if (field.coding == Coding::Rest && hasSoleField(row)) {
        text += " \"\"";
      }
    }
    return at == slots.size() ? text : text + " extra=" + listOf(operands.subspan(at));
  }

  bool isLeftOut(const Row &row, const Field &field, Operands value, bool last) const {
    if (field.role == Role::Count)
      return true;
    if (isTotal(row))
      return value[0] == numbering.total();
    // The last field tells where the record ends.
    return options.brief && !hasSoleField(row) && hasDefault(field) && value.back() == 0 && !(last && field.optional) &&
           field.role != Role::OwnId && field.role != Role::Offset &&
           field.condition.test != Condition::Test::Remaining &&
           (field.role != Role::Text || (field.coding == Coding::StringTable && !keepsTable)) &&
           !(field.role == Role::Enum && field.enforced);
  }

  /// Of the field whose operands begin at `at`, which moves past them.
  std::string spellValue(const Field &field, std::size_t &at) {
    if (field.role == Role::Id)
      return spellId(field, at);
    if (field.role != Role::Text && field.coding == Coding::Plain)
      return spell(field, operands[at++]);
    const std::size_t start = at, most = field.coding == Coding::StringTable ? 2 : slots.size();
    while (at < slots.size() && at - start < most && slots[at].field == slots[start].field)
      ++at;
    const Operands run = operands.subspan(start, at - start);
    if (field.role != Role::Text)
      return listOf(run);
    if (field.coding == Coding::StringTable)
      return spellName(run);
    const Operands characters = field.coding == Coding::Sized       ? run.subspan(1)
                                : field.coding == Coding::ZeroEnded ? run.first(run.size() - 1)
                                                                    : run;
    if (std::ranges::any_of(characters, [](std::uint64_t character) { return character > 0xFF; }))
      return listOf(run);
    return quote(std::string(characters.begin(), characters.end()));
  }

  std::string spellName(Operands run) {
    if (!table || run.size() != 2 || run[0] > table->size() || run[1] > table->size() - run[0] || run[1] > nameBudget) {
      needsTable = true;
      return listOf(run);
    }
    nameBudget -= run[1];
    const std::string name(table->substr(run[0], run[1]));
    if (names.offsetFor(name) != run[0])
      return quote(name) + (keepsTable ? "@" + std::to_string(run[0]) : "");
    names.place(name);
    return quote(name);
  }

  std::string spellId(const Field &field, std::size_t &at) {
    if (slots[at].space == Space::None && field.coding == Coding::BundleInput)
      ++at;
    const std::uint64_t operand = operands[at];
    const LinkedModule::Place slot = slots[at++];
    const bool typed = slot.space != Space::Type && at < slots.size() && slots[at].field == slot.field &&
                       slots[at].space == Space::Type;
    if (operand == 0 &&
        (slot.coding == Coding::PlusOne || (slot.coding == Coding::ByType && slot.space == Space::None)))
      return "none";

    std::uint64_t id = slot.coding == Coding::PlusOne ? operand - 1 : operand;
    if (slot.coding == Coding::Relative || slot.coding == Coding::RelativeSigned)
      id = static_cast<std::uint32_t>(numbering.next(Space::Value) -
                                      (slot.coding == Coding::Relative ? operand : unpackSigned(operand)));
    const Definition *target = numbering.find(
        slot.space, id, field.coding == Coding::ForeignBlock ? std::optional(operands[at - 2]) : std::nullopt);
    std::string text = target && operandFor(id, slot.coding, numbering) == operand ? std::string(target->label)
                                                                                   : std::to_string(operand);
    if (typed) {
      const Definition *type = numbering.find(Space::Type, operands[at]);
      text += ":" + (type ? std::string(type->label) : std::to_string(operands[at]));
      ++at;
    }
    return text;
  }

  // For reading a line back. A forward reference's type is always written, and a name's offset checked as it is spelt.
  std::uint64_t placeName(std::string name, std::optional<std::uint64_t>, std::size_t position) override {
    return position + 1 < operands.size() && operands[position + 1] == name.size() ? operands[position] : ~0ULL;
  }
  std::uint64_t typeOf(const Definition &, std::string_view) override { return ~0ULL; }
  bool isVariadic(std::size_t) override { return false; }

  std::string_view file;
  const DumpOptions &options;
  const Decoded decoded;
  const Stream &stream;
  const std::vector<Entry> &entries;
  std::string out;
  std::optional<std::uint32_t> checksum;

  std::optional<std::string_view> table;
  std::size_t tableEntry = 0;
  NamePacker names;
  /// Many records can name one long stretch of the table.
  std::size_t nameBudget;
  bool keepsTable;

  // The top-level block.
  LinkedModule module;
  Numbering numbering;
  std::optional<Labeller> labeller;
  /// In the order of their definitions.
  std::deque<std::string> labels;
  std::size_t labelsUsed = 0, depth = 0;
  bool printing = false, blockLabelled = false;
  std::vector<NodeId> basicBlocks;

  // The entry.
  const Entry *entry = nullptr;
  Operands operands;
  std::span<const LinkedModule::Place> slots;
  Line line;
  RecordData record;
};

} // namespace
} // namespace text

Dumped dump(std::string_view file, const DumpOptions &options) {
  text::Dumper dumper(file, options, false);
  Dumped dumped = dumper.run();
  return options.brief && dumper.needsTable ? text::Dumper(file, options, true).run() : dumped;
}

} // namespace bitwring::records
