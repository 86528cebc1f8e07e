// Follows a module's blocks, keeping track of what they define and of the ids that wait for a definition.
#include "records/graph/linker.h"

#include "records/graph/describe.h"
#include "records/graph/recognise.h"

#include <algorithm>

namespace bitwring::records {
namespace {

bool hasBlobField(const Row &row) { return !row.fields.empty() && row.fields.back().coding == Coding::Blob; }

} // namespace

bool Linked::ok() const { return std::ranges::none_of(problems, &Problem::isError); }

Linked link(std::string_view file, const LinkOptions &options) {
  Linked linked;
  Linker(linked, options).run(file);
  return linked;
}

void Linker::run(std::string_view file) {
  const ModuleList found = options.modules ? ModuleList() : findModules(file);
  const ModuleList &list = options.modules ? *options.modules : found;
  std::optional<Fault> fault = list.fault;
  if (options.module < list.modules.size()) {
    const ModuleExtent &module = list.modules[options.module];
    if (const Unwrapped inside = unwrap(file, file); inside.bitcode.data() != file.data() && list.oneStream)
      graph.layout.wrapper = wrapperAround(file, inside.bitcode);
    // Above what real files need, so that the vectors never move. Pages that stay untouched cost nothing.
    graph.nodes.reserve(module.blocks.size() / 4);
    graph.pool.reserve(module.blocks.size());
    graph.characters.reserve(module.strings.size() + module.blocks.size());
    graph.characters = module.strings;
    stringTableSize = module.strings.size();
    impliedNodesLeft = limits::decodedItems(module.blocks.size()) / 4;
    nameBytesLeft = limits::decodedItems(module.blocks.size() + stringTableSize);
    open.push_back({graph.root(), BlockId::File});

    graph.dialect = dialectOf(file, module.blocks);
    Cursor cursor(file, module.blocks);
    // For each open block, the bits that should be left at its end.
    std::vector<std::uint64_t> ends;
    for (Entry entry; cursor.next(entry, raw); raw.clear()) {
      bit = entry.bit;
      bitsLeft = cursor.bitsLeft();
      if (entry.type == Entry::Type::Record) {
        readRecord(entry.code, entry.hasBlob ? std::optional(cursor.blob()) : std::nullopt);
      } else if (entry.type == Entry::Type::EnterBlock &&
                 std::ranges::count(options.unread, BlockId(entry.code)) != 0) {
        cursor.skipBlock();
      } else if (entry.type == Entry::Type::EnterBlock) {
        ends.push_back(bitsLeft - 32 * raw[0]);
        enterBlock(entry.code);
      } else if (entry.type == Entry::Type::EndBlock) {
        const bool isUnknown = open.back().id == BlockId::Unknown;
        leaveBlock();
        // Inside a function, a reader skips only what it does not know.
        result.hasWrongLength |= ends.back() != bitsLeft && (!body || isUnknown);
        ends.pop_back();
      }
    }
    if (cursor.fault())
      fault = cursor.fault();
  }
  // Behind a block of the wrong length, what `findModules` took for a module may be none.
  if (!fault && graph.module() == NodeId::None)
    result.problems.push_back({.rule = "no-module", .message = "the file has no module block"});
  if (!fault)
    return;
  // What the missing part would have defined is no further problem.
  const std::size_t before = result.problems.size();
  const NodeId stoppedIn = open.empty() ? NodeId::None : open.back().node;
  while (open.size() > 1)
    leaveBlock();
  result.problems.resize(before);
  std::erase_if(result.problems,
                [&](const Problem &problem) { return stringTableSize == 0 && problem.rule == "bad-text"; });
  result.problems.push_back({.rule = "stream", .bit = fault->bit, .node = stoppedIn, .message = fault->message});
}

void Linker::report(std::string_view rule, NodeId node, const Field *field, std::string message, bool isError) {
  if (++(isError ? errors : warnings) <= options.mostProblems)
    result.problems.push_back({rule, isError, graph.bit(node), node, &graph.row(node), field, std::move(message)});
}

void Linker::reportHere(std::string_view rule, const Field *field, std::string message, bool isError) {
  if (++(isError ? errors : warnings) <= options.mostProblems)
    result.problems.push_back(
        {rule, isError, bit, row->is(trait::Derived) ? open.back().node : current, row, field, std::move(message)});
}

NodeId Linker::addNode(const Row &nodeRow, std::initializer_list<Operand> operands, NodeId type) {
  const NodeId node = graph.add(nodeRow, operands, type);
  graph.nodes.back().bit = bit;
  return node;
}

void Linker::place(NodeId node) {
  graph.nodes[index(node)].parent = open.back().node;
  graph.blocks[graph.at(open.back().node).number].push_back(node);
}

void Linker::define(NodeId node, Space space) {
  std::uint64_t id = defined(space).size();
  defined(space).push_back(node);
  if (space == Space::AttributeGroup || space == Space::MetadataKind) {
    id = graph.numberAt(node, 0);
    if (!(space == Space::AttributeGroup ? groupsById : kindsById).emplace(id, node).second)
      reportHere("duplicate-id", row->fields.data(),
                 "an earlier " + std::string(name(space)) + " has id " + std::to_string(id));
  }
  graph.nodes[index(node)].number = id;
}

NodeId Linker::lookUp(Space space, std::uint64_t id) {
  if (space != Space::AttributeGroup && space != Space::MetadataKind) [[likely]]
    return id < defined(space).size() ? defined(space)[id] : NodeId::None;
  const auto &byId = space == Space::AttributeGroup ? groupsById : kindsById;
  const auto found = byId.find(id);
  return found == byId.end() ? NodeId::None : found->second;
}

void Linker::resolve(std::size_t first, std::optional<Space> only) {
  const auto resolveOne = [&](const Pending &use) {
    if (only && use.space != *only)
      return false;
    Operand &operand = graph.pool[use.operand];
    const NodeId target = lookUp(use.space, use.id);
    const Field *field = &graph.field(use.node, operand);
    // Before LLVM 3.3 the kinds came after the bodies, which a reader leaves until last.
    if (target == NodeId::None && body && use.space == Space::MetadataKind)
      return false;
    if (target == NodeId::None) {
      report("dangling-id", use.node, field,
             std::string(name(use.space)) + " " + std::to_string(use.id) + " is not among the " +
                 std::to_string(defined(use.space).size()) + " defined");
      return true;
    }
    operand.setLink(target);
    operand.markForward();
    if (use.statedType != NodeId::None && graph.type(target) != NodeId::None &&
        !sameType(graph, use.statedType, graph.type(target)))
      report("forward-type", use.node, field,
             "value " + std::to_string(use.id) + " is used as " + describeType(graph, use.statedType) +
                 " and later defined as " + describeType(graph, graph.type(target)));
    return true;
  };
  pending.erase(std::remove_if(pending.begin() + first, pending.end(), resolveOne), pending.end());
}

void Linker::resolveForeignBlocks() {
  for (const Pending &use : foreignBlocks) {
    Operand &operand = graph.pool[use.operand];
    const std::vector<NodeId> &blocks = blocksOfFunction[graph.pool[use.operand - 1].node()];
    if (use.id >= blocks.size()) {
      report("dangling-id", use.node, &graph.field(use.node, operand),
             "basic block " + std::to_string(use.id) + " is not among the function's " + std::to_string(blocks.size()));
      continue;
    }
    operand.setLink(blocks[use.id]);
    if (graph.bit(blocks[use.id]) > graph.bit(use.node))
      operand.markForward();
  }
}

void Linker::enterBlock(std::uint32_t id) {
  const Row *blockRow = findBlockRow(graph.dialect, id);
  const bool known = blockRow && belongsIn(blockOf(blockRow->kind), open.back().id);
  if (open.back().node == NodeId::None || (known && blockRow->is(trait::Derived)))
    return open.push_back({NodeId::None, known ? blockOf(blockRow->kind) : BlockId::Unknown});

  const NodeId node = known ? addNode(*blockRow) : addNode(rowOf(Kind::UnknownBlock), {Operand::makeNumber(0, id)});
  if (!known && open.back().id != BlockId::Unknown)
    report("unknown-block", node, nullptr, "block " + std::to_string(id) + " means nothing here", false);
  place(node);
  open.push_back({node, blockOf(graph.kind(node))});
  if (open.back().id == BlockId::Constants)
    constantType.reset();
  if (open.back().id == BlockId::Function)
    enterBody(node);
}

void Linker::leaveBlock() {
  const auto [node, id] = open.back();
  if (heldName && id == BlockId::Metadata)
    report("misplaced-record", node, nullptr, "the block ends after a name that no named record follows");
  heldName.reset();
  if (id == BlockId::Function && node != NodeId::None)
    leaveBody();
  else if (id == BlockId::Types && node != NodeId::None)
    leaveTypes(node);
  else if (id == BlockId::Module)
    leaveModule(node);
  else if (id == BlockId::ValueSymbols && !body && version >= 2 && graph.children(node).empty())
    graph.remove(node);
  open.pop_back();
}

void Linker::enterBody(NodeId node) {
  const NodeId function = bodiesSeen < functionsWithBodies.size() ? functionsWithBodies[bodiesSeen] : NodeId::None;
  ++bodiesSeen;
  if (function == NodeId::None)
    report("body-count", node, nullptr,
           "only " + std::to_string(functionsWithBodies.size()) + " function records so far promise a body");
  const Operand link = Operand::makeLink(0, function);
  graph.setOperands(node, {&link, 1});
  body = Body{node, defined(Space::Value).size(), defined(Space::Metadata).size(), pending.size()};

  const NodeId type = graph.linkOf(function, FieldId::Type);
  const std::size_t count = signatureOf(graph, type) ? signatureOf(graph, type)->parameters.size() : 0;
  // A small file can give one long parameter list to many bodies.
  if (count > impliedNodesLeft)
    return report("stream", node, nullptr, "the functions have more arguments than the limit for a file of this size");
  impliedNodesLeft -= count;
  for (std::size_t i = 0; i < count; ++i) {
    const NodeId argument = addNode(rowOf(Kind::Argument), {}, signatureOf(graph, type)->parameters[i].node());
    place(argument);
    define(argument, Space::Value);
  }
}

void Linker::leaveBody() {
  std::vector<NodeId> &blocks = defined(Space::Block);
  const std::size_t ended = body->placedBlocks - (body->inBasicBlock ? 1 : 0);
  if (ended != blocks.size() || blocks.empty())
    report("block-count", body->node, nullptr,
           "it declares " + std::to_string(blocks.size()) + " basic blocks, and terminators end " +
               std::to_string(ended) + (body->inBasicBlock ? " with instructions left over" : ""));
  for (std::size_t i = body->placedBlocks; i < blocks.size(); ++i)
    place(blocks[i]);
  resolve(body->modulePending);
  if (const NodeId function = graph.linkAt(body->node, 0); function != NodeId::None)
    blocksOfFunction[function] = blocks;
  blocks.clear();
  defined(Space::Instruction).clear();
  defined(Space::Value).resize(body->moduleValues);
  const std::size_t metadataTaken = defined(Space::Metadata).size();
  defined(Space::Metadata).resize(body->moduleMetadata);
  if (!isGivenBack(graph.dialect, Space::Metadata))
    defined(Space::Metadata).resize(metadataTaken);
  body.reset();
}

void Linker::leaveTypes(NodeId block) {
  // A second table is an error, and need not be searched for what waits on it until the module ends.
  if (typeTables++ == 0)
    resolve(0, Space::Type);
  std::size_t count = 0;
  const std::vector<NodeId> sorted =
      hasOldTypeTable(graph.dialect) ? sortTypes(graph, block).types : std::vector<NodeId>();
  for (const NodeId type : sorted.empty() ? graph.children(block) : sorted) {
    if (graph.row(type).defines == Space::Type) {
      types.note(type);
      ++count;
    }
  }
  if (statedTypeCount.value_or(0) != count)
    report("type-count", block, nullptr,
           "it announces " + std::to_string(statedTypeCount.value_or(0)) + " types and holds " + std::to_string(count));
  statedTypeCount.reset();
}

void Linker::leaveModule(NodeId module) {
  resolve(0);
  resolveForeignBlocks();
  foreignBlocks.clear();
  if (bodiesSeen < functionsWithBodies.size())
    report("body-count", module, nullptr,
           std::to_string(functionsWithBodies.size()) + " function records promise a body, and " +
               std::to_string(bodiesSeen) + " bodies follow");
}

const Row &Linker::chooseRow(std::uint32_t code) {
  const BlockId block = open.back().id;
  if (const Row *found = findRow(graph.dialect, block, code, raw)) [[likely]]
    return *found;
  if (block == BlockId::Constants)
    return rowOf(Kind::UnknownConstant);
  if (block == BlockId::Types)
    return rowOf(Kind::UnknownType);
  return rowOf(block == BlockId::Metadata && newerThanSchema ? Kind::UnknownMetadata : Kind::UnknownRecord);
}

void Linker::readRecord(std::uint32_t code, std::optional<std::string_view> blob) {
  const OpenBlock block = open.back();
  if (block.node == NodeId::None && !options.onRecord)
    return;
  const std::size_t written = raw.size();
  // Outside metadata, a reader takes a blob's bytes for more operands.
  if (blob && block.id != BlockId::Metadata && findRow(graph.dialect, block.id, code, raw) &&
      !hasBlobField(chooseRow(code))) [[unlikely]]
    for (const char byte : *blob)
      raw.push_back(static_cast<unsigned char>(byte));
  row = &chooseRow(code);
  const std::uint32_t valuesBefore = nextValue();
  current = addNode(*row);

  const bool unknown = codeOf(row->kind) == codeOf(Kind::UnknownRecord);
  if (unknown) [[unlikely]] {
    raw.insert(raw.begin(), code);
    if (block.id != BlockId::Unknown && block.node != NodeId::None)
      reportHere("unknown-record", nullptr, "the schema has no code " + std::to_string(code) + " in this block", false);
  }
  if (block.id == BlockId::Metadata && heldName.has_value() != (row->kind == Kind::MdNamed)) [[unlikely]] {
    reportHere("misplaced-record", nullptr, "a name record and a named record must come as a pair");
    heldName.reset();
  }
  readOperands(blob.value_or(std::string_view()));

  const Row &fileRow = *row;
  NodeId node = current;
  if (block.node == NodeId::None || (row->is(trait::Derived) && !absorb(node))) {
    node = NodeId::None;
  } else {
    if (block.id == BlockId::Function)
      placeInBasicBlock(node);
    place(node);
    if (row->defines == Space::Value)
      graph.setType(node, typeOfValue(node));
    if (row->defines != Space::None && (row->defines != Space::Value || graph.isValue(node)))
      define(node, row->defines);
    else if (row->kind == Kind::MdNamed && spaceTaken(graph.dialect, *row) == Space::Metadata)
      defined(Space::Metadata).push_back(NodeId::None);
    noteFacts(node);
  }
  if (options.onRecord) {
    slots.resize(raw.size(), {&extraField()});
    options.onRecord({bit, fileRow, std::span(slots).subspan(unknown ? 1 : 0, written), node, valuesBefore});
  }
}

NodeId Linker::typeOfValue(NodeId node) {
  if (open.back().id == BlockId::Constants)
    return constantType ? *constantType : types.integer(32);
  if (const auto signature = signatureOf(graph, calleeType))
    return signature->result;
  return types.resultType(node, [this](std::size_t position) { return typeOfOperand(position); });
}

void Linker::placeInBasicBlock(NodeId node) {
  if (row->is(trait::Trailer) && defined(Space::Instruction).empty())
    reportHere("misplaced-record", nullptr, "it belongs to the instruction before it, and there is none");
  if (!row->is(trait::Instruction) && row->kind != Kind::OperandBundle)
    return;
  if (!body->inBasicBlock) {
    const NodeId mark = lookUp(Space::Block, body->placedBlocks++);
    if (mark != NodeId::None) {
      graph.nodes[index(mark)].bit = bit;
      place(mark);
    }
  }
  body->inBasicBlock = !row->is(trait::Terminator);
  if (row->is(trait::Instruction))
    defined(Space::Instruction).push_back(node);
}

void Linker::noteFacts(NodeId node) {
  switch (row->kind) {
  case Kind::Version:
    version = graph.numberAt(node, 0);
    break;
  case Kind::SummaryVersion:
    summaryVersion = graph.numberAt(node, 0);
    break;
  case Kind::Producer:
    newerThanSchema = releaseOfProducer(graph.textOf(node, FieldId::Text)) > NewestRelease;
    break;
  case Kind::DataLayout:
    types.noteDataLayout(graph.textOf(node, FieldId::Text));
    break;
  case Kind::Function:
    if (graph.numberOf(node, FieldId::Declaration, 1) == 0)
      functionsWithBodies.push_back(node);
    break;
  default:
    break;
  }
}

bool Linker::absorb(NodeId node) {
  // Nothing may wait on a node that is about to be dropped.
  for (; pending.size() > firstPending; pending.pop_back())
    reportHere("dangling-id", row->fields.data(),
               std::string(name(pending.back().space)) + " " + std::to_string(pending.back().id) +
                   " is not among the " + std::to_string(defined(pending.back().space).size()) + " defined");
  const std::size_t count = graph.operands(node).size();
  const Operand none = Operand::makeNumber(0, 0);
  const Operand first = count > 0 ? graph.operands(node)[0] : none,
                last = count > 0 ? graph.operands(node).back() : none;
  if (row->kind == Kind::FunctionEntry && !graph.text(last).empty()) {
    Operand text = last;
    text.setField(1);
    row = &rowOf(Kind::ValueName);
    graph.setRow(node, *row);
    graph.setOperands(node, std::array{first, text});
    return true;
  }
  graph.pool.resize(graph.nodes.back().first, none);
  graph.nodes.pop_back();

  switch (row->kind) {
  case Kind::SetType:
    constantType = first.node();
    break;
  case Kind::TypeCount:
    statedTypeCount = first.number();
    break;
  case Kind::TypeName:
    if (heldName)
      reportHere("stray-name", nullptr, "no struct took the name before it, so a reader joins the two", false);
    [[fallthrough]];
  case Kind::MdName:
    heldName = first;
    break;
  case Kind::DeclareBlocks:
    declareBlocks(first.number());
    break;
  case Kind::MdStrings:
    if (last.is() == Operand::Is::Text && currentBlob.data() != nullptr)
      addStrings(raw[0], raw[1], last);
    break;
  case Kind::SymbolTableOffset:
    graph.layout.functionOffsets = true;
    break;
  case Kind::MdIndexOffset:
    graph.layout.metadataIndex = true;
    break;
  case Kind::Hash:
    graph.layout.hash = true;
    break;
  default:
    break;
  }
  return false;
}

void Linker::addStrings(std::uint64_t count, std::uint64_t offset, Operand blob) {
  const std::string_view bytes = graph.text(blob);
  if (count == 0 || offset > bytes.size())
    return reportHere("bad-text", nullptr,
                      std::to_string(count) + " strings from offset " + std::to_string(offset) + " of a blob of " +
                          std::to_string(bytes.size()) + " bytes");
  const std::size_t origin = bytes.data() - graph.characters.data();
  const Row &stringRow = rowOf(Kind::MdString);
  BitReader lengths(bytes.substr(0, offset));
  for (std::uint64_t i = 0; i < count; ++i) {
    const std::uint64_t length = lengths.vbr(6);
    if (lengths.overran() || length > bytes.size() - offset)
      return reportHere("bad-text", nullptr,
                        "the blob ends before string " + std::to_string(i) + " of " + std::to_string(count) + " does");
    const NodeId string = addNode(stringRow, {Graph::textAt(0, origin + offset, length)});
    place(string);
    define(string, Space::Metadata);
    offset += length;
  }
}

void Linker::declareBlocks(std::uint64_t count) {
  if (!defined(Space::Block).empty() || body->placedBlocks != 0)
    return reportHere("misplaced-record", nullptr,
                      "a function declares its basic blocks once, before its first instruction");
  if (count > bitsLeft / 2 || count > impliedNodesLeft)
    return reportHere("block-count", row->fields.data(),
                      "the rest of the file cannot hold " + std::to_string(count) + " basic blocks");
  impliedNodesLeft -= count;
  const Row &blockRow = rowOf(Kind::BasicBlock);
  for (std::uint64_t i = 0; i < count; ++i)
    define(addNode(blockRow), Space::Block);
}

} // namespace bitwring::records
