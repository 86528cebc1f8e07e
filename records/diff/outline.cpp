// Gathers what a module says about each node, and puts nodes into words.
#include "records/diff/outline.h"

#include "records/graph/describe.h"
#include "records/graph/types.h"
#include "records/text/fields.h"

#include <algorithm>

namespace bitwring::records::diffing {
namespace {

constexpr std::size_t MaxExcerpt = 100;

std::string printable(std::string_view words) {
  std::string result;
  for (const char character : words) {
    const std::string escaped = text::quote({&character, 1});
    result += character == '"' ? "\"" : escaped.substr(1, escaped.size() - 2);
  }
  return result;
}

/// Tables count only through what uses them, and the version only tells how ids are written.
bool standsAlone(const Row &row) {
  if (isBlock(row.kind))
    return row.kind == Kind::SummaryBlock || row.kind == Kind::FullLtoSummaryBlock ||
           row.kind == Kind::ModulePathsBlock;
  return row.defines == Space::None && row.kind != Kind::Version && row.kind != Kind::MetadataValuesUnused;
}

/// Nothing tells what an unknown record means or what uses it, so it counts wherever it is. One that is compared as
/// part of a body or a summary needs no second place, and an unknown block is made to be passed over.
bool isUnplaced(const Graph &graph, NodeId node) {
  const Row &block = graph.row(graph.parent(node));
  return codeOf(graph.kind(node)) == codeOf(Kind::UnknownRecord) && !isBlock(graph.kind(node)) &&
         block.kind != Kind::UnknownBlock && block.kind != Kind::FunctionBlock && !standsAlone(block);
}

} // namespace

std::string excerpt(std::string_view text, std::size_t focus) {
  const std::size_t start = text.size() > MaxExcerpt && focus > MaxExcerpt / 2 ? focus - MaxExcerpt / 2 : 0;
  return (start != 0 ? "..." : "") + text::quote(text.substr(std::min(start, text.size()), MaxExcerpt)) +
         (start + MaxExcerpt < text.size() ? "..." : "");
}

std::string_view familyOf(const Row &row) {
  return row.kind == Kind::MdDistinctTuple ? rowOf(Kind::MdTuple).name : row.name.substr(0, row.name.find("_old"));
}

Outline::Outline(const Graph &subject) : graph(subject), ranks(subject.size()), ordinals(subject.size()) {
  std::uint32_t next = 0;
  graph.forEach([&](NodeId node) {
    ranks[index(node)] = ++next;
    note(node);
  });
  symbols.erase(NodeId::None);
  notes.erase(NodeId::None);
}

void Outline::note(NodeId node) {
  const Row &row = graph.row(node);
  if (row.is(trait::Global)) {
    ordinals[index(node)] = globals.size();
    globals.push_back(node);
  } else if (row.kind == Kind::MdNamed) {
    namedMetadata.push_back(node);
  } else if (row.kind == Kind::ValueName || row.kind == Kind::BasicBlockName || row.kind == Kind::TypeNameEntry) {
    symbols[graph.linkAt(node, 0)] = graph.textOf(node, FieldId::Name);
  } else if (row.kind == Kind::Attachment || row.kind == Kind::GlobalAttachment) {
    noteAttachments(node);
  } else if (row.kind == Kind::FunctionBlock) {
    noteBody(node);
  } else if (row.kind == Kind::UseList || row.kind == Kind::BasicBlockUseList) {
    useLists.push_back(node);
  } else if ((graph.kind(graph.parent(node)) == Kind::ModuleBlock && standsAlone(row)) || isUnplaced(graph, node)) {
    others[row.kind].push_back(node);
  }
}

void Outline::noteBody(NodeId body) {
  notes[graph.linkAt(body, 0)].body = body;
  NodeId instruction = NodeId::None, location = NodeId::None;
  std::uint32_t instructions = 0, arguments = 0, blocks = 0;
  for (const NodeId node : graph.children(body)) {
    const Row &row = graph.row(node);
    ordinals[index(node)] = row.kind == Kind::Argument     ? arguments++
                            : row.kind == Kind::BasicBlock ? blocks++
                            : row.is(trait::Instruction)   ? instructions++
                                                           : instructions - (row.is(trait::Trailer) ? 1 : 0);
    if (row.is(trait::Instruction))
      instruction = node;
    else if (row.kind == Kind::DebugLoc || row.kind == Kind::DebugLocAgain)
      notes[instruction].location = location = row.kind == Kind::DebugLoc ? node : location;
    else if (row.is(trait::Trailer))
      notes[instruction].debugRecords.push_back(node);
  }
}

void Outline::noteAttachments(NodeId record) {
  const std::size_t count = graph.operands(record).size(), first = count % 2;
  const NodeId subject = first == 1 ? graph.linkAt(record, 0) : graph.linkAt(graph.enclosingBody(record), 0);
  for (std::size_t i = first; i + 1 < count; i += 2)
    notes[subject].attachments.emplace(graph.textOf(graph.linkAt(record, i), FieldId::Name),
                                       graph.linkAt(record, i + 1));
}

std::string_view Outline::nameOf(NodeId node) const {
  if (const auto symbol = symbols.find(node); symbol != symbols.end())
    return symbol->second;
  const std::string_view name = graph.textOf(node, FieldId::Name);
  return name.empty() ? graph.textOf(node, FieldId::OldName) : name;
}

const Outline::Notes &Outline::notesOn(NodeId node) const {
  static const Notes Nothing;
  const auto found = notes.find(node);
  return found == notes.end() ? Nothing : found->second;
}

std::vector<NodeId> Outline::codeOf(NodeId body) const {
  std::vector<NodeId> code;
  for (const NodeId node : graph.children(body))
    if (const Row &row = graph.row(node); !isBlock(row.kind) && !row.is(trait::Trailer | trait::Annotation))
      code.push_back(node);
  return code;
}

std::map<AttributeKey, std::string> Outline::attributesOf(NodeId list) const {
  std::map<AttributeKey, std::string> attributes;
  const auto entries = graph.operands(list);
  for (std::size_t i = 0; graph.kind(list) == Kind::AttributeListOld && i + 1 < entries.size(); i += 2)
    attributes[{entries[i].number(), "bits"}] = text::hexText(entries[i + 1].number());
  for (const Operand &entry : entries) {
    const NodeId group = entry.node();
    std::string *value = nullptr;
    for (const Operand &operand : graph.operands(group)) {
      const Field &field = graph.field(group, operand);
      const std::string words =
          operand.is() == Operand::Is::Text ? text::quote(graph.text(operand)) : describe(field, operand);
      if (field.id == FieldId::Key || field.id == FieldId::Name)
        value = &(attributes[{graph.numberOf(group, FieldId::Slot), words}] = "");
      else if (value && field.id != FieldId::Form)
        value->append(value->empty() ? "" : " ").append(words);
    }
  }
  return attributes;
}

std::string Outline::describeConstant(NodeId constant) const {
  const Row &row = graph.row(constant);
  const std::string type = printable(describeType(graph, graph.type(constant))) + " ";
  if (const auto value = integerValue(graph, constant); value && graph.kind(graph.type(constant)) == Kind::TypeInteger)
    return type + std::to_string(*value);
  if (row.kind == Kind::ConstFloat)
    return type + text::hexText(graph.numberAt(constant, 0));
  const std::string_view characters = graph.textOf(constant, FieldId::Text);
  return type + (characters.empty() ? std::string(row.name) : excerpt(characters));
}

std::string Outline::describe(NodeId node) const {
  const Row &row = graph.row(node);
  const std::string rowName(row.name);
  if (node == NodeId::None)
    return "nothing";
  if (row.defines == Space::Type)
    return nameOf(node).empty() ? printable(describeType(graph, node)) : "type " + excerpt(nameOf(node));
  if (row.is(trait::Global))
    return rowName + " " + (nameOf(node).empty() ? std::to_string(ordinals[index(node)]) : excerpt(nameOf(node)));
  if (row.kind == Kind::Argument || row.kind == Kind::BasicBlock)
    return rowName + " " + std::to_string(ordinals[index(node)]);
  if (row.is(trait::Instruction))
    return "instruction " + std::to_string(ordinals[index(node)]) + " (" + rowName + ")";
  if (blockOf(row.kind) == BlockId::Constants && !isBlock(row.kind))
    return describeConstant(node);
  if (row.is(trait::String))
    return excerpt(graph.textOf(node, FieldId::Text));
  if (row.kind == Kind::MdValue && graph.row(graph.linkAt(node, 1)).defines == Space::Value)
    return describe(graph.linkAt(node, 1));
  // Debug information keeps its names in strings of their own.
  std::string_view name = nameOf(node);
  for (const NodeId holder : {graph.linkOf(node, FieldId::Name), node})
    name = name.empty() ? graph.textOf(holder, FieldId::Text) : name;
  const std::string number = row.defines == Space::Metadata ? " !" + std::to_string(graph.number(node)) : "";
  return (graph.isDistinct(node) && row.kind != Kind::MdDistinctTuple ? "distinct " : "") + rowName + number +
         (name.empty() ? "" : " " + excerpt(name));
}

std::string Outline::describe(const Field &field, const Operand &operand) const {
  if (operand.is() == Operand::Is::Text)
    return excerpt(graph.text(operand));
  if (operand.is() != Operand::Is::Number)
    return describe(operand.node());
  return (field.role == Role::Id ? "id " : "") + text::spell(field, operand.number());
}

std::string Outline::place(NodeId node) const {
  const NodeId body = graph.enclosingBody(node);
  const Row &row = graph.row(node);
  if (row.kind == Kind::MdNamed)
    return "named metadata " + excerpt(nameOf(node));
  if (row.is(trait::Global))
    return describe(node);
  if (body == NodeId::None)
    return "the module";
  std::string function = describe(graph.linkAt(body, 0));
  if (graph.parent(node) != body || isBlock(row.kind))
    return function;
  const bool own = row.kind == Kind::Argument || row.kind == Kind::BasicBlock;
  return function + ", " + std::string(own ? row.name : "instruction") + " " + std::to_string(ordinals[index(node)]);
}

} // namespace bitwring::records::diffing
