// Mutators that change what one record says without changing what it refers to: numbers, flags, strings and form.
#include "fuzzers/mutators/mutation.h"
#include "records/bitstream/bits.h"
#include "records/edits/copy.h"

namespace bitwring::mutators {
namespace {

/// Changing one of these would change the node's type or its role, and so break its users.
bool isStructural(Kind kind, std::string_view name) {
  return isAnyOf<std::string_view>(name, {"addressSpace", "declaration", "indices", "clauseKinds", "marker", "musttail",
                                          "swifterror", "bitWidth", "definition", "checksumkind", "unwind"}) ||
         (name == "isDefinition" && kind == Kind::DISubprogram) || (name == "opcode" && kind == Kind::ConstCast);
}

/// The users of a pinned global rely on these.
bool isReliedOn(std::string_view name) {
  return isAnyOf<std::string_view>(
      name, {"linkage", "threadLocal", "flags", "callingConvention", "unnamedAddr", "dllStorage"});
}

bool isSettable(Mutation &m, NodeId node, const Field &field) {
  const Kind kind = m.graph.kind(node);
  if (!isAnyOf(field.role, {Role::Number, Role::Signed, Role::Enum, Role::Flags}) || field.coding != Coding::Plain ||
      field.unused || field.max == 0 || field.since > m.release() || isStructural(kind, field.name))
    return false;
  if (field.optional && field.name == "flags" && field.role == Role::Number)
    return operatorFlagsOf(m, node) != 0;
  if (field.condition.test != Condition::Test::Always && field.name != "fastMath" && !m.graph.find(node, field.name))
    return false;
  if (field.name == "moreBits" && !m.graph.find(node, field.name))
    return false;
  return m.guardOf(node) != Guard::Pinned || (m.graph.row(node).is(trait::Global) && !isReliedOn(field.name));
}

bool hasFields(Mutation &m, NodeId node) {
  const Row &row = m.graph.row(node);
  const bool isEditable = row.is(trait::Instruction | trait::Constant | trait::Node | trait::Trailer) ||
                          row.kind == Kind::Comdat || isAssembly(m.graph, node);
  return isEditable && codeOf(row.kind) < 0xF0 && !isReserved(m.graph, node) &&
         std::ranges::any_of(row.fields, [&](const Field &field) { return isSettable(m, node, field); });
}

std::uint64_t chooseFlags(Mutation &m, Kind kind, const Field &field, std::uint64_t old) {
  const Part part = m.random.pick(field.parts);
  if (part.form || isStructural(kind, part.name))
    return old;
  const std::uint64_t bits = part.width == 1 ? ~old : chooseNumber(m.random, part.mask() >> part.shift) << part.shift;
  return (old & ~part.mask()) | (bits & part.mask());
}

std::uint64_t chooseFor(Mutation &m, NodeId node, const Field &field, std::uint64_t old) {
  const Kind kind = m.graph.kind(node);
  if (field.role == Role::Enum) {
    const Enumerator enumerator = m.random.pick(field.values);
    return m.writes(enumerator) ? enumerator.value : old;
  }
  if (field.role == Role::Flags)
    return chooseFlags(m, kind, field, old);
  if (field.name == "tag" && !tagsOf(kind).empty())
    return m.random.pick(tagsOf(kind));
  if (field.name == "flags" || field.max == 1)
    return field.max == 1 ? old == 0 : m.random.below(256);
  if (field.name == "thisAdjustment" || field.name == "factor")
    return static_cast<std::int32_t>(chooseNumber(m.random, 0xFFFFFFFF));
  return chooseNumber(m.random, field.name == "coroSuspendIdx" ? 0xFFFFFFFF : field.max);
}

/// Replaces the numbers of a constant, an expression or an enumerator, which must agree with each other and the type.
bool refill(Mutation &m, NodeId node) {
  Graph &graph = m.graph;
  Givens givens;
  if (graph.kind(node) == Kind::DIExpression) {
    givens = m.chooseExpression();
    givens.emplace_back("header", graph.numberAt(node, 0) | 6);
  } else if (graph.kind(node) == Kind::DIEnumerator) {
    const std::uint64_t width = m.random.pick({1, 8, 32, 63, 64, 65, 128, 129});
    givens = {{"header", graph.numberAt(node, 0)}, {"bitWidth", width}, {"name", graph.linkOf(node, "name")}};
    for (const std::uint64_t word : m.chooseWords(width))
      givens.emplace_back("value", word);
  } else {
    const NodeId other = m.chooseConstant(graph.type(node));
    if (!graph.row(other).is(trait::Constant) || std::ranges::any_of(graph.operands(other), &Operand::isLink) ||
        graph.row(other).is(trait::Global))
      return false;
    return m.tryEdit(node, [&] { m.remake(node, graph.row(other), m.givensOf(other)); });
  }
  return m.tryEdit(node, [&] { m.remake(node, graph.row(node), givens); });
}

/// A string whose bytes neither the reader nor the verifier interprets.
bool isFreeText(Mutation &m, NodeId node, std::size_t position) {
  const Graph &graph = m.graph;
  const Operand &operand = graph.operands(node)[position];
  const Row &row = graph.row(node);
  if (operand.is() != Operand::Is::Text || m.guardOf(node) == Guard::Pinned ||
      graph.field(node, operand).name == "constraints")
    return false;
  if (row.kind == Kind::ValueName)
    return !graph.text(operand).starts_with("llvm.");
  // The others are names that may mean something to LLVM, unless they are ours.
  if (isAnyOf(row.defines, {Space::MetadataKind, Space::BundleTag, Space::AttributeGroup}) ||
      row.kind == Kind::TypeTarget)
    return graph.text(operand).starts_with('_');
  return !isAnyOf(row.kind, {Kind::Producer, Kind::Triple, Kind::DataLayout, Kind::ModuleAsm}) &&
         codeOf(row.kind) != 0xFE && !(row.kind == Kind::SyncScope && graph.position(node) < 2);
}

/// The older rows that can say what the node does.
bool isOlderForm(Mutation &m, NodeId node, const Row &older) {
  const Graph &graph = m.graph;
  const Row &row = graph.row(node);
  if (older.until >= row.until || blockOf(older.kind) != blockOf(row.kind) ||
      isAnyOf(row.kind, {Kind::Switch, Kind::Alias, Kind::AttributeList, Kind::LandingPad}))
    return false;
  if (older.kind != row.kind && !older.name.starts_with(std::string(row.name) + "_old"))
    return false;
  if (older.name.ends_with("_untyped") && !m.hasTypedPointers())
    return false;
  if (older.kind == Kind::SelectOld)
    return graph.kind(graph.type(graph.linkOf(node, "condition"))) != Kind::TypeVector;
  if (row.kind == Kind::DISubrange || row.kind == Kind::DIEnumerator)
    return true;
  // An older instruction or constant takes a type from what its pointer points to.
  const bool needsPointee = row.defines == Space::Value || row.is(trait::Instruction);
  return !needsPointee || m.hasTypedPointers() || older.kind == Kind::CompareOld || older.kind == Kind::ConstGepOld;
}

} // namespace

bool Mutation::varyField(NodeId node) {
  const Row &row = graph.row(node);
  std::vector<const Field *> fields;
  for (const Field &field : row.fields)
    if (isSettable(*this, node, field))
      fields.insert(fields.end(), 1 + field.parts.size() / 4, &field);
  const Field *field = random.pick(fields);
  if (field == nullptr)
    return false;
  if (field->group != 0 || (row.is(trait::Constant) && std::ranges::none_of(graph.operands(node), &Operand::isLink)))
    return refill(*this, node);

  const std::uint64_t value = chooseFor(*this, node, *field, graph.numberOf(node, field->name));
  return tryEdit(node, [&] {
    // A field with a condition is there only once an earlier one says so.
    if (field->condition.test == Condition::Test::BitsSet) {
      const std::string_view earlier = row.fields[field->condition.field].name;
      set(node, {earlier, graph.numberOf(node, earlier) | field->condition.value});
    }
    set(node, {field->name, value});
  });
}

bool setField(Mutation &m) {
  const NodeId node = m.pick([&](NodeId candidate) { return hasFields(m, candidate); });
  for (int tries = 0; tries < 6 && node != None; ++tries)
    if (m.varyField(node))
      return true;
  return false;
}

bool flipDistinct(Mutation &m) {
  Graph &graph = m.graph;
  const NodeId node = m.pick([&](NodeId candidate) {
    return graph.row(candidate).is(trait::Node) && m.guardOf(candidate) != Guard::Pinned &&
           (isAnyOf(graph.kind(candidate), {Kind::MdTuple, Kind::MdDistinctTuple}) || graph.find(candidate, "header"));
  });
  return node != None && m.tryEdit(node, [&] {
    if (graph.row(node).is(trait::Tuple))
      graph.setRow(node, rowOf(graph.isDistinct(node) ? Kind::MdTuple : Kind::MdDistinctTuple));
    else
      m.set(node, {"header", graph.numberOf(node, "header") ^ 1});
  });
}

bool editString(Mutation &m) {
  Graph &graph = m.graph;
  const auto [node, position] = m.pickOperand([&](NodeId user, std::size_t i) { return isFreeText(m, user, i); });
  if (node == None)
    return false;
  const Operand old = graph.operands(node)[position];
  const Row &row = graph.row(node);
  const bool namesValue =
      isAnyOf(row.kind, {Kind::ValueName, Kind::BasicBlockName}) || (row.is(trait::Global) && position == 0);
  const bool isKey = row.kind == Kind::AttributeGroup && graph.field(node, old).name == "name";
  std::string text = varyText(m.random, graph.text(old), !namesValue && row.kind != Kind::AttributeGroup);
  // A constant's length is part of its type.
  if (row.is(trait::Constant) && !row.is(trait::Global))
    text.resize(graph.text(old).size(), '\0');
  else if (row.kind == Kind::ValueName || row.kind == Kind::BasicBlockName)
    text.resize(std::min<std::size_t>(text.size(), 1000));

  const bool mayBeEmpty =
      (row.is(trait::String) && m.isFree(node)) || isAssembly(graph, node) ||
      isAnyOf(row.kind, {Kind::TypeNamedStruct, Kind::TypeOpaque, Kind::BundleTag, Kind::SourceFilename}) ||
      graph.field(node, old).name == "partition";
  if (text == graph.text(old) || (text.empty() && !mayBeEmpty) || (isKey && !text.starts_with('_')) ||
      (row.kind == Kind::ConstCString && text.find('\0') != std::string::npos) ||
      isNameTaken(graph, row.kind, text, graph.enclosingBody(node)))
    return false;
  const Operand fresh = graph.addText(old.field(), text);
  graph.operands(node)[position] = fresh;
  return true;
}

bool ageRecord(Mutation &m) {
  Graph &graph = m.graph;
  const NodeId node = m.pick([&](NodeId candidate) {
    return graph.row(candidate).is(trait::Instruction | trait::Constant | trait::Node | trait::Trailer) &&
           m.isFree(candidate) && !graph.operands(candidate).empty() && !graph.row(candidate).is(trait::Tuple);
  });
  if (node == None)
    return false;
  std::vector<const Row *> forms;
  for (const Row &row : rows())
    if (isOlderForm(m, node, row))
      forms.push_back(&row);

  if (forms.empty() || m.random.oneIn(4)) {
    // Cut it off where some release's record ended.
    const auto since = [&](const Operand &operand) { return graph.field(node, operand).since; };
    const std::span<const Operand> operands = graph.operands(node);
    const Release release = since(operands[m.random.below(operands.size())]);
    const auto end = std::ranges::find(operands, release, since);
    const auto isTypeless = [&](const Operand &operand) {
      return graph.field(node, operand).name != "addressSpace" || operand.number() == 0;
    };
    if (release == OldestRelease || !std::all_of(end, operands.end(), isTypeless) ||
        !m.tryEdit(node, [&] { graph.setOperands(node, {operands.begin(), end}); }))
      return false;
    // A reader that misjudges the length loses the last field, which shows only if that holds something.
    if (const Field &last = graph.field(node, graph.operands(node).back());
        isSettable(m, node, last) && last.group == 0 && graph.numberOf(node, last.name) == 0)
      m.tryEdit(node, [&] { m.set(node, {last.name, chooseFor(m, node, last, 0)}); });
    return true;
  }

  const Row &older = *m.random.pick(forms);
  Givens givens = m.givensOf(node);
  std::erase_if(givens, [&](const Given &given) {
    const auto field = older.fieldIndex(given.field);
    return !field ||
           (older.fields[*field].role == Role::Id) !=
               (given.operand.isLink() || given.operand.is() == Operand::Is::Null) ||
           (given.field == "value" && older.kind == Kind::DIEnumerator);
  });
  for (Given &given : givens)
    if (given.field == "header")
      given.operand.setNumber(
          (given.operand.number() & (older.kind == Kind::DIEnumerator || older.kind == Kind::DINamespace ? 3 : 1)) |
          older.selector.value);
  if (older.kind == Kind::DISubprogram && !graph.find(node, "isDefinition"))
    givens.emplace_back("isDefinition", partOf(graph, node, "spFlags", "definition"));
  const NodeId unit = graph.linkOf(node, "unit");
  if (!m.tryEdit(node, [&] { m.remake(node, older, givens); }))
    return false;
  // Before a subprogram named its unit, the unit listed its subprograms.
  if (unit != None && !graph.find(node, "unit") && m.hoist(node)) {
    Givens listed = m.givensOf(graph.linkOf(unit, "subprograms"));
    listed.emplace_back("operands", node);
    m.set(unit, {"subprograms", m.place(m.make(Kind::MdTuple, listed))});
    m.place(unit);
  }
  return true;
}

} // namespace bitwring::mutators
