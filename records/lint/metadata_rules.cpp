// What the reader asks of metadata beyond its rows: values, record versions, required operands and module flags.
#include "records/lint/checker.h"

#include <algorithm>

namespace bitwring::records::rules {
namespace {

constexpr unsigned OldMainSubprogram = 21, DebugFlagBits = 30;

bool isLocalValue(const Graph &graph, NodeId metadata) {
  const NodeId value = graph.kind(metadata) == Kind::MdValue ? graph.linkAt(metadata, 1) : NodeId::None;
  return value != NodeId::None && !graph.row(value).is(trait::Constant);
}

/// The integer constant that a metadata value holds.
std::optional<std::int64_t> integerIn(const Checker &check, NodeId operand) {
  const NodeId value = check.graph.kind(operand) == Kind::MdValue ? check.graph.linkAt(operand, 1) : operand;
  return check.isConstantInteger(value) ? integerValue(check.graph, value).value_or(0) : std::optional<std::int64_t>();
}

void checkValue(Checker &check, NodeId node) {
  const At type = check.field(node, FieldId::Type), value = check.field(node, FieldId::Value);
  const Kind kind = check.graph.kind(type.target());
  if (check.expect(kind != Kind::TypeVoid && kind != Kind::TypeMetadata, type, type.target(), "the type of a value"))
    check.expectType(value, type.target());
  if (const Row &row = check.graph.row(value.target());
      blockOf(row.kind) == BlockId::Constants && !row.is(trait::Constant))
    check.error("wrong-kind", value, "is {}, which metadata cannot hold", {value.target()});
}

void checkOldNode(Checker &check, NodeId node) {
  const std::span<const Operand> pairs = check.graph.operands(node);
  for (std::size_t i = 0; i + 1 < pairs.size(); i += 2)
    check.expectType({node, &pairs[i + 1]}, pairs[i].node());
}

void checkNodeOperands(Checker &check, NodeId node) {
  // LLVM asserts that any other string is null rather than empty.
  constexpr FieldId MayBeEmpty[] = {FieldId::Source,       FieldId::Sysroot,     FieldId::Sdk,     FieldId::Identifier,
                                    FieldId::ConfigMacros, FieldId::IncludePath, FieldId::Apinotes};
  const Graph &graph = check.graph;
  for (const Operand &operand : graph.operands(node)) {
    const Row &target = graph.row(operand.node());
    const Field &field = graph.field(node, operand);
    if (target.kind == Kind::DIArgList || isLocalValue(graph, operand.node()))
      check.invalid("local-metadata", {node, &operand}, "is {}, which only an instruction or debug record may use",
                    {operand.node()});
    else if (target.kind == Kind::DIGlobalVariable && graph.linkOf(operand.node(), FieldId::Variable) != NodeId::None &&
             !graph.row(node).is(trait::Tuple) && graph.kind(node) != Kind::DIImportedEntity)
      check.error("debug-info", {node, &operand}, "is {}, which has a value, and so is read as a variable's expression",
                  {operand.node()});
    else if (target.is(trait::String) && field.wants == trait::String &&
             graph.text(graph.operands(operand.node())[0]).empty() &&
             std::ranges::find(MayBeEmpty, field.id) == std::end(MayBeEmpty))
      check.error("bad-text", {node, &operand}, "is {}, an empty string, which must be written as null",
                  {operand.node()});
  }
}

void checkHeader(Checker &check, NodeId node, std::uint64_t newestVersion) {
  const At header = check.field(node, FieldId::Header);
  if (const std::uint64_t version = header.number() >> 1; version > newestVersion && header.number() <= 0xF)
    check.unknown("operand-range", header, "holds version {}, and the newest is {}", {version, newestVersion});
}

void checkAttachment(Checker &check, NodeId attachment) {
  const Graph &graph = check.graph;
  const std::span<const Operand> pairs = check.from(attachment, FieldId::Kinds);
  for (std::size_t i = 0; i + 1 < pairs.size(); i += 2) {
    const std::string_view kind = graph.textOf(pairs[i].node(), FieldId::Name);
    const At at{attachment, &pairs[i + 1]};
    const std::span<const Operand> operands = graph.operands(at.target());
    if (graph.kind(at.target()) != Kind::MdTuple && graph.kind(at.target()) != Kind::MdDistinctTuple)
      continue;
    if (kind == "prof" && operands.empty())
      check.error("attachment", at, "is {}, but 'prof' needs an operand", {at.target()});
    else if (kind == "prof" && !graph.row(operands[0].node()).is(trait::String))
      check.invalid("attachment", at, "is {}, but 'prof' must begin with a string", {at.target()});
    if (kind == "tbaa" && !operands.empty() && operands[0].is() == Operand::Is::Null)
      check.error("attachment", at, "is {}, but 'tbaa' cannot begin with null", {at.target()});
  }
}

/// The reader looks through a listed unit's imports for those of functions, and trusts them.
void checkImports(Checker &check, NodeId unit) {
  const Graph &graph = check.graph;
  const At imports = check.field(unit, FieldId::Imports);
  if (imports.target() == NodeId::None)
    return;
  const auto isImport = [&](const Operand &each) {
    constexpr unsigned MostSteps = 64;
    NodeId scope = graph.linkOf(each.node(), FieldId::Scope);
    const bool isLocal = graph.row(scope).is(trait::LocalScope);
    for (unsigned step = 0;
         step < MostSteps && graph.row(scope).is(trait::LocalScope) && !graph.row(scope).is(trait::Subprogram); ++step)
      scope = graph.linkOf(scope, FieldId::Scope);
    return graph.kind(each.node()) == Kind::DIImportedEntity &&
           (scope == NodeId::None || graph.kind(scope) == Kind::UnknownMetadata ||
            graph.row(scope).is(isLocal ? trait::LocalScope : trait::Scope));
  };
  if (!graph.row(imports.target()).is(trait::Tuple) || !std::ranges::all_of(graph.operands(imports.target()), isImport))
    check.error("wrong-kind", imports, "is {}, where a tuple of imported entities, each in a scope, is needed",
                {imports.target()});
}

/// The reader looks into every listed unit once it has met a global variable of the oldest form.
bool hasOldestVariable(const Graph &graph, NodeId block) {
  return std::ranges::any_of(graph.children(block), [&](NodeId node) {
    return graph.kind(node) == Kind::DIGlobalVariable && graph.numberAt(node, 0) < 2;
  });
}

void checkNamed(Checker &check, NodeId named) {
  const Graph &graph = check.graph;
  const std::string_view name = graph.textOf(named, FieldId::Name);
  const auto onStrayUnit =
      name == "llvm.dbg.cu" && hasOldestVariable(graph, graph.parent(named)) ? &Checker::error : &Checker::warning;
  for (const Operand &operand : check.from(named, FieldId::Operands)) {
    const NodeId node = operand.node();
    if (!graph.row(node).is(trait::Node) || graph.kind(node) == Kind::MdOldNode)
      continue;
    if (name == "llvm.dbg.cu" && graph.row(node).is(trait::Unit))
      checkImports(check, node);
    if (name == "llvm.dbg.cu" && !graph.row(node).is(trait::Unit))
      (check.*onStrayUnit)("debug-info", {named, &operand}, "is {}, where a compile unit is expected", {node});
    if ((name == "llvm.ident" || name == "llvm.commandline") &&
        (graph.operands(node).size() != 1 || !graph.row(graph.linkAt(node, 0)).is(trait::String)))
      check.invalid("attachment", {named, &operand}, "is {}, but '{}' lists tuples of one string", {node, name});
  }
}

void checkModuleFlag(Checker &check, At use) {
  constexpr std::int64_t Max = 7, Behaviours = 8, DebugInfoVersion = 3;
  const Graph &graph = check.graph;
  const NodeId flag = use.target();
  // An old node has each operand's type before it.
  const std::size_t step = graph.kind(flag) == Kind::MdOldNode ? 2 : 1;
  const auto part = [&](std::size_t position) { return graph.linkAt(flag, step * position + step - 1); };
  if (!graph.row(flag).is(trait::Tuple) || graph.operands(flag).size() != 3 * step ||
      !graph.row(part(1)).is(trait::String))
    return check.error("module-flag", use, "{} is not a behaviour, a name and a value", {flag});
  const std::string_view name = graph.textOf(part(1), FieldId::Text);
  if (const std::int64_t behaviour = integerIn(check, part(0)).value_or(0); behaviour < 1 || behaviour > Behaviours)
    check.error("module-flag", {flag, &graph.operands(flag)[step - 1]},
                "the behaviour of \"{}\" is not an integer from 1 to 8", {name});
  if (graph.operands(flag).back().is() == Operand::Is::Null)
    check.invalid("module-flag", {flag, &graph.operands(flag).back()}, "\"{}\" has no value", {name});
  else if (integerIn(check, part(0)) >= Max && part(2) != NodeId::None && !integerIn(check, part(2)))
    check.invalid("module-flag", {flag, &graph.operands(flag).back()},
                  "\"{}\" keeps the least or greatest value, and is no integer", {name});
  check.readerVerifies |= name == "Debug Info Version" && integerIn(check, part(2)) == DebugInfoVersion;
}

} // namespace

void checkMetadata(Checker &check, NodeId node) {
  const Graph &graph = check.graph;
  if (graph.row(node).is(trait::Node))
    checkNodeOperands(check, node);
  if (const At source = check.field(node, FieldId::Source);
      graph.kind(node) == Kind::DIFile && source.operand && source.operand->is() == Operand::Is::Null)
    check.since({16}, source, "a null source");
  switch (graph.kind(node)) {
  case Kind::MdValue:
    return checkValue(check, node);
  case Kind::MdNamed:
    return checkNamed(check, node);
  case Kind::MdOldNode:
    return checkOldNode(check, node);
  case Kind::MdKind:
  case Kind::MdKindOld:
    if (const At name = check.field(node, FieldId::Name); name.operand && graph.text(*name.operand).empty())
      check.error("bad-text", name, "is empty");
    // The reader keeps 32 bits, in a map that reserves the two highest keys.
    if (const At id = check.field(node, FieldId::Id); static_cast<std::uint32_t>(id.number()) >= UINT32_MAX - 1)
      check.error("operand-range", id, "is {}, which the reader cannot hold", {id.number()});
    return;
  case Kind::DIMacro:
  case Kind::DIMacroFile:
    if (const At type = check.field(node, FieldId::Type); type.number() > UINT16_MAX)
      check.error("operand-range", type, "is {}, which does not fit in 16 bits", {type.number()});
    if (const At value = check.field(node, FieldId::Value);
        graph.textOf(value.target(), FieldId::Text).starts_with(' '))
      check.error("bad-text", value, "is {}, which the verifier asserts does not begin with a space", {value.target()});
    return;
  case Kind::Attachment:
    if (graph.operands(node).empty())
      check.error("operand-count", {node}, "has no operands");
    return checkAttachment(check, node);
  case Kind::DIGlobalVariable:
    if (graph.numberAt(node, 0) >> 1 == 1 && !graph.find(node, FieldId::Align))
      check.error("operand-count", {node}, "has version 1, and no alignment");
    return checkHeader(check, node, 2);
  case Kind::DISubrange:
    if (const At count = check.field(node, FieldId::Count);
        graph.kind(count.target()) == Kind::MdValue && !integerIn(check, count.target()))
      check.error("wrong-kind", count, "is {}, a constant that is no integer", {count.target()});
    return checkHeader(check, node, 2);
  case Kind::DIExpression:
    return checkHeader(check, node, 3);
  case Kind::DIAssignID:
    if (!graph.operands(node).empty() && !graph.isDistinct(node))
      check.error("operand-range", check.field(node, FieldId::Header), "is {}, but an assignment id must be distinct",
                  {graph.numberAt(node, 0)});
    return;
  case Kind::DIFile:
    if (graph.operands(node).size() == 4)
      check.error("operand-count", {node}, "has a kind of checksum and no checksum");
    return;
  case Kind::DISubprogram:
    // The reader asserts as it takes the retired bit out.
    if (const At flags = check.field(node, FieldId::Flags);
        (flags.number() >> OldMainSubprogram & 1) != 0 && flags.number() >> DebugFlagBits != 0)
      check.error("operand-range", flags, "is {}, which has bits that mean nothing", {flags.number()});
    // The reader looks at this operand once the node has replaced its own placeholder, which is then freed.
    if (const At function = check.field(node, FieldId::Function); function.target() == node)
      check.error("wrong-kind", function, "is {}, the subprogram itself, where a function is needed", {node});
    if ((graph.numberAt(node, 0) & 6) == 4)
      check.error("operand-range", check.field(node, FieldId::Header), "is {}, but 'hasSpFlags' needs 'hasUnit'",
                  {graph.numberAt(node, 0)});
    return;
  case Kind::DILexicalBlock:
  case Kind::DILexicalBlockFile:
  case Kind::DILocalVariable:
  case Kind::DILabel:
    return check.requirePresent(check.field(node, FieldId::Scope));
  default:
    return;
  }
}

void checkModuleFlags(Checker &check) {
  const Graph &graph = check.graph;
  for (const NodeId block : graph.children(graph.module())) {
    if (graph.kind(block) != Kind::MetadataBlock)
      continue;
    for (const NodeId named : graph.children(block))
      if (graph.kind(named) == Kind::MdNamed && graph.textOf(named, FieldId::Name) == "llvm.module.flags")
        for (const Operand &flag : graph.operands(named))
          if (graph.row(flag.node()).is(trait::Node))
            checkModuleFlag(check, {named, &flag});
  }
}

} // namespace bitwring::records::rules
