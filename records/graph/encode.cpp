// Writes a graph's blocks and records in order, with the derived records that they need.
#include "records/graph/encode.h"

#include "records/bitstream/bits.h"
#include "records/graph/record_writer.h"

#include <algorithm>
#include <bit>

namespace bitwring::records {
namespace {

class Encoder {
public:
  Encoder(const Graph &subject, Encoded &out) : graph(subject), result(out), stream(out.stream), writer(subject) {}

  void run() {
    stream.wrapper = graph.layout.wrapper;
    stream.reserve(graph.size() + 32, 8 * graph.size());
    put(Stream::magic());
    numberModule();
    for (const NodeId block : graph.children(graph.root()))
      writeNode(block);
    writeLateTypes();
    if (writer.version() >= 2) {
      enter(BlockId::StringTable);
      putWithBlob(codeOf(Kind::StringTable), {}, writer.strings());
      leave();
    }
  }

private:
  struct OpenBlock {
    std::size_t entry;
    std::uint16_t nextAbbrev = FirstAbbrevId;
  };

  void numberModule() {
    const NodeId module = graph.module();
    bool symbolsComeLast = true;
    for (const NodeId node : graph.children(module)) {
      if (graph.kind(node) == Kind::FunctionBlock) {
        symbolsComeLast &= symbolBlocks == 0;
        writer.numberBasicBlocks(node);
        bodies.push_back(node);
        continue;
      }
      writer.number(node);
      graph.forEach([&](NodeId inner) { writer.number(inner); }, node);
      if (graph.row(node).is(trait::Global))
        globalsRenumbered |= writer.idOf(node) != graph.number(node);
      metadataBlocks += graph.kind(node) == Kind::MetadataBlock ? 1 : 0;
      symbolBlocks += graph.kind(node) == Kind::ValueSymbolsBlock ? 1 : 0;
    }
    const auto functionId = [&](NodeId body) { return writer.idOf(graph.linkAt(body, 0)); };
    std::erase_if(bodies, [&](NodeId body) { return functionId(body) == Graph::NoNumber; });
    std::ranges::sort(bodies, {}, [&](NodeId body) { return std::pair(functionId(body), body); });
    // With a string table the offsets have a block to themselves. Without one they join the names, which must
    // then follow the bodies.
    withOffsets = graph.layout.functionOffsets && symbolsComeLast &&
                  graph.child(module, Kind::Version) != NodeId::None && symbolBlocks == (writer.version() >= 2 ? 0 : 1);
  }

  void put(const Entry &entry) { stream.entries.push_back(entry); }
  void put(Kind kind, std::initializer_list<std::uint64_t> operands, std::uint16_t abbrev = Unabbreviated) {
    put(stream.record(codeOf(kind), operands, abbrev));
  }

  std::uint16_t define(std::span<const AbbrevOp> abbrev) {
    put(stream.defineAbbrev(abbrev));
    std::uint16_t &width = stream.entries[open.back().entry].abbrev;
    width = std::max<int>(width, std::bit_width(open.back().nextAbbrev));
    return open.back().nextAbbrev++;
  }

  void putWithBlob(std::uint32_t code, std::span<const std::uint64_t> operands, std::string_view blob) {
    Abbrev abbrev(operands.size() + 2, {Encoding::Vbr, 6});
    abbrev.front() = {Encoding::Literal, code};
    abbrev.back() = {Encoding::Blob};
    put(stream.record(code, operands, define(abbrev), blob));
  }

  /// Of fixed width, so that filling it in moves nothing.
  void putPlaceholder(Kind kind, std::size_t words) {
    Abbrev abbrev(words + 1, {Encoding::Fixed, 32});
    abbrev.front() = {Encoding::Literal, codeOf(kind)};
    put(stream.record(codeOf(kind), std::vector<std::uint64_t>(words), define(abbrev)));
  }

  void enter(BlockId id) {
    open.push_back({stream.entries.size()});
    put(stream.enterBlock(static_cast<std::uint32_t>(id), 2));
  }

  void leave() {
    put(Stream::endBlock());
    open.pop_back();
  }

  /// An offset counts words, so what it points to must follow the end of a block. An empty use-list block says nothing.
  void alignForOffset() {
    if (!withOffsets || stream.entries.back().type == Entry::Type::EndBlock)
      return;
    enter(BlockId::UseLists);
    leave();
  }

  void writeNode(NodeId node) {
    const Kind kind = graph.kind(node);
    if (!isBlock(kind))
      return writeRecord(node);
    if (kind == Kind::FunctionBlock) {
      if (bodiesWritten < bodies.size())
        writeBody(bodies[bodiesWritten++]);
      return;
    }
    // A summary has ids in places that the schema cannot follow.
    if ((kind == Kind::SummaryBlock || kind == Kind::FullLtoSummaryBlock) && globalsRenumbered)
      return;
    const bool inModule = graph.kind(graph.parent(node)) == Kind::ModuleBlock;
    if (kind == Kind::ValueSymbolsBlock && inModule)
      alignForOffset();
    const auto id = kind == Kind::UnknownBlock ? std::optional<std::uint32_t>(graph.numberAt(node, 0))
                                               : numberInFile(graph.dialect, kind);
    if (!id)
      return noteStray(node);
    enter(static_cast<BlockId>(*id));
    if (kind == Kind::ModuleBlock)
      writeModule(node);
    else if (kind == Kind::TypesBlock)
      writeTypes(node);
    else if (kind == Kind::ConstantsBlock)
      writeConstants(node);
    else if (kind == Kind::MetadataBlock)
      writeMetadata(node, inModule && metadataBlocks == 1 && graph.layout.metadataIndex);
    else
      writeChildren(node);
    leave();
  }

  void writeChildren(NodeId block) {
    for (const NodeId node : graph.children(block))
      writeNode(node);
  }

  void writeModule(NodeId module) {
    std::vector<NodeId> nodes(graph.children(module).begin(), graph.children(module).end());
    // From LLVM 3.8, names that follow the bodies come with offsets. Without those, a reader would meet the names of
    // intrinsics too late.
    const auto first = [&](Kind kind) {
      return std::ranges::find(nodes, kind, [&](NodeId node) { return graph.kind(node); });
    };
    if (const auto body = first(Kind::FunctionBlock), names = first(Kind::ValueSymbolsBlock);
        !withOffsets && writer.version() < 2 && !graph.producer().empty() && body < names && names != nodes.end())
      std::rotate(body, names, names + 1);
    for (const NodeId node : nodes) {
      writeNode(node);
      if (withOffsets && graph.kind(node) == Kind::Version)
        putPlaceholder(Kind::SymbolTableOffset, 1);
    }
    if (withOffsets && symbolBlocks == 0) {
      alignForOffset();
      enter(BlockId::ValueSymbols);
      for (const NodeId body : bodies)
        put(Kind::FunctionEntry, {writer.idOf(graph.linkAt(body, 0)), 0});
      leave();
    }
    if (graph.layout.hash)
      put(Kind::Hash, {0, 0, 0, 0, 0});
  }

  void writeBody(NodeId body) {
    alignForOffset();
    enter(BlockId::Function);
    if (const std::uint32_t blocks = writer.enterBody(body); blocks != 0)
      put(Kind::DeclareBlocks, {blocks});
    writeChildren(body);
    writer.leaveBody(body);
    leave();
  }

  void writeTypes(NodeId block) {
    typeCountEntry = stream.entries.size();
    const auto isType = [&](NodeId node) { return graph.row(node).defines == Space::Type; };
    put(Kind::TypeCount, {static_cast<std::uint64_t>(std::ranges::count_if(graph.children(block), isType))});
    writeChildren(block);
    endOfTypes = stream.entries.size();
  }

  void writeLateTypes() {
    const std::size_t first = stream.entries.size();
    // Writing one may add more.
    for (std::size_t i = 0; i < writer.lateTypes().size(); ++i)
      writeRecord(writer.lateTypes()[i]);
    if (first == stream.entries.size())
      return;
    if (endOfTypes == 0)
      return noteStray(writer.lateTypes().front());
    stream.operands(stream.entries[typeCountEntry])[0] += writer.lateTypes().size();
    std::rotate(stream.entries.begin() + endOfTypes, stream.entries.begin() + first, stream.entries.end());
  }

  void writeConstants(NodeId block) {
    NodeId type = NodeId::None;
    for (const NodeId node : graph.children(block)) {
      if (graph.type(node) != NodeId::None && graph.type(node) != type) {
        type = graph.type(node);
        put(Kind::SetType, {writer.typeId(type)});
      }
      writeNode(node);
    }
  }

  /// An index needs the strings first and in one record, then all that takes an id, then all that does not.
  void writeMetadata(NodeId block, bool wantsIndex) {
    const auto nodes = graph.children(block);
    const auto stage = [&](NodeId node) {
      return graph.kind(node) == Kind::MdString ? 0 : graph.row(node).defines == Space::Metadata ? 1 : 2;
    };
    const bool indexed =
        wantsIndex && std::ranges::is_sorted(nodes, {}, stage) && graph.child(block, Kind::MdStringOld) == NodeId::None;
    for (auto first = nodes.begin(); first != nodes.end();) {
      const int current = stage(*first);
      const std::span run(first, std::find_if(first, nodes.end(), [&](NodeId node) { return stage(node) != current; }));
      first += run.size();
      if (current == 0) {
        writeStrings(run);
        continue;
      }
      if (indexed && current == 1)
        putPlaceholder(Kind::MdIndexOffset, 2);
      for (const NodeId node : run)
        writeNode(node);
      if (indexed && current == 1)
        put(Kind::MdIndex, {});
    }
  }

  void writeStrings(std::span<const NodeId> strings) {
    BitWriter lengths;
    std::string characters;
    for (const NodeId string : strings) {
      const std::string_view text = graph.textOf(string, FieldId::Text);
      lengths.vbr(text.size(), 6);
      characters += text;
    }
    const std::string head = lengths.take();
    putWithBlob(codeOf(Kind::MdStrings), std::array<std::uint64_t, 2>{strings.size(), head.size()}, head + characters);
  }

  void writeRecord(NodeId node) {
    const Row &row = graph.row(node);
    if (row.kind == Kind::Argument || row.kind == Kind::BasicBlock)
      return writer.passed(node);
    const bool written = writer.write(node);
    writer.passed(node);
    if (!written)
      return row.is(trait::Annotation) ? void() : noteStray(node);

    if (const auto name = writer.nameRecord(); name && (!name->empty() || row.kind == Kind::MdNamed)) {
      const std::vector<std::uint64_t> characters(reinterpret_cast<const unsigned char *>(name->data()),
                                                  reinterpret_cast<const unsigned char *>(name->data()) + name->size());
      put(stream.record(codeOf(row.kind == Kind::MdNamed ? Kind::MdName : Kind::TypeName), characters));
    }
    std::span<const std::uint64_t> operands = writer.operands();
    std::uint32_t code = codeOf(row.kind);
    if (code == codeOf(Kind::UnknownRecord) && !operands.empty()) {
      code = operands[0];
      operands = operands.subspan(1);
    } else if (const auto number = numberInFile(graph.dialect, row.kind)) {
      code = *number;
    } else {
      return noteStray(node);
    }
    if (writer.blob())
      return putWithBlob(code, operands, *writer.blob());
    if (row.kind == Kind::ValueName && withOffsets && open.size() == 2 && hasBody(graph.linkAt(node, 0))) {
      std::vector<std::uint64_t> withOffset(operands.begin(), operands.end());
      withOffset.insert(withOffset.begin() + 1, 0);
      return put(stream.record(codeOf(Kind::FunctionEntry), withOffset));
    }
    put(stream.record(code, operands));
  }

  bool hasBody(NodeId value) const {
    return graph.kind(value) == Kind::Function && graph.numberOf(value, FieldId::Declaration, 1) == 0;
  }

  void noteStray(NodeId node) {
    if (result.stray == NodeId::None)
      result.stray = node;
  }

  const Graph &graph;
  Encoded &result;
  Stream &stream;
  RecordWriter writer;
  std::vector<OpenBlock> open;
  std::vector<NodeId> bodies;
  std::size_t bodiesWritten = 0, metadataBlocks = 0, symbolBlocks = 0, typeCountEntry = 0, endOfTypes = 0;
  bool withOffsets = false, globalsRenumbered = false;
};

} // namespace

Encoded toStream(const Graph &graph) {
  Encoded encoded;
  Encoder(graph, encoded).run();
  return encoded;
}

std::optional<std::string> encode(const Graph &graph) {
  const Encoded encoded = toStream(graph);
  return encoded.stray == NodeId::None ? std::optional(encode(encoded.stream)) : std::nullopt;
}

} // namespace bitwring::records
