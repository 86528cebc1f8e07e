// One predicate for each screen.
#include "oracle/known/screens.h"

#include "oracle/llvm/compat.h"
#include "records/edits/facts.h"
#include "records/graph/describe.h"
#include "records/graph/integers.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

#include <algorithm>
#include <bit>
#include <map>
#include <set>

namespace bitwring::oracle {
namespace {

using records::FieldId;
using records::Graph;
using records::Kind;
using records::NodeId;

/// Whether some node of these kinds has the shape.
template <bool (*Shape)(const Graph &, NodeId), Kind... Kinds> bool any(const Graph &graph) {
  bool found = false;
  (graph.forEachOf(Kinds, [&](NodeId node) { found = found || Shape(graph, node); }), ...);
  return found;
}

// A call counts as virtual only beside a type test or a checked load.
bool isVirtualWithoutArguments(const Graph &graph, NodeId call) {
  return !graph.find(call, FieldId::Arguments) &&
         graph.row(graph.linkOf(call, FieldId::Callee)).is(records::trait::Instruction) &&
         std::ranges::any_of(graph.children(graph.module()), [&](NodeId global) {
           const std::string_view name =
               graph.kind(global) == Kind::Function ? graph.textOf(global, FieldId::Name) : "";
           return name.starts_with("llvm.type.") || name.starts_with("llvm.public.type.");
         });
}

// Otherwise than by a direct call.
bool isReferenced(const Graph &graph, NodeId global) {
  bool referenced = false;
  graph.forEach([&](NodeId user) {
    if (graph.row(user).is(records::trait::Annotation))
      return;
    for (const records::Operand &operand : graph.operands(user))
      referenced |= operand.node() == global && graph.field(user, operand).id != FieldId::Callee;
  });
  return referenced;
}

// The summary reader takes the name as a C string.
bool isEmptyName(const Graph &graph, NodeId name) {
  const std::string_view text = graph.textOf(name, FieldId::Text);
  return text.empty() || text.front() == '\0';
}

bool hasUnknownDebugFlags(const Graph &graph) {
  bool found = false;
  graph.forEach([&](NodeId node) {
    if (graph.row(node).is(records::trait::Node))
      for (const records::Operand &operand : graph.operands(node))
        if (const records::Field &field = graph.field(node, operand);
            field.role == records::Role::Flags && (field.id == FieldId::Flags || field.id == FieldId::SpFlags))
          found |= std::bit_width(operand.number()) > std::bit_width(field.bitsIn(compat::LinkedRelease));
  });
  return found;
}

bool wrapsToken(const Graph &graph, NodeId value) {
  return graph.kind(graph.linkOf(value, FieldId::Type)) == Kind::TypeToken &&
         graph.kind(graph.linkOf(value, FieldId::Value)) == Kind::ConstNull;
}

bool listsSubprogramsLater(const Graph &graph, NodeId unit) {
  const records::Operand *list = graph.find(unit, FieldId::Subprograms);
  return list != nullptr && list->forward();
}

template <FieldId Field> bool namesValueLater(const Graph &graph, NodeId node) {
  const records::Operand *value = graph.find(node, Field);
  return value != nullptr && value->forward() && graph.kind(value->node()) == Kind::MdValue;
}

// The reader makes a definition distinct, whatever its record says.
bool isUniquedWithFunction(const Graph &graph, NodeId subprogram) {
  const NodeId function = graph.linkOf(graph.linkOf(subprogram, FieldId::Function), FieldId::Value);
  return graph.kind(function) == Kind::Function && !isDeclaration(graph, function) && !graph.isDistinct(subprogram) &&
         graph.numberOf(subprogram, FieldId::IsDefinition) == 0;
}

bool namesWideValue(const Graph &graph, NodeId variable) {
  const NodeId value = graph.linkOf(graph.linkOf(variable, FieldId::Variable), FieldId::Value);
  return graph.kind(value) == Kind::ConstWideInteger &&
         records::wideInteger(graph.operands(value), records::scalarBits(graph, graph.type(value))).size() > 1;
}

// It takes a second import of the same entity, and hashes that collide, which no shape can tell.
bool importsBeforeFile(const Graph &graph, NodeId import) {
  const records::Operand *file = graph.find(import, FieldId::File);
  return file != nullptr && file->forward();
}

// The pointer's type makes the record one operand longer, and the reader takes that for the next optional field.
bool isShortWithPointerLater(const Graph &graph, NodeId exchange) {
  const records::Operand *pointer = graph.find(exchange, FieldId::Pointer);
  return pointer != nullptr && pointer->forward() && !graph.find(exchange, FieldId::Weak);
}

// The reader's list of users grows while it walks it, if a second one is waiting when the first has users of its own.
bool mayChainBlockAddresses(const Graph &graph) {
  std::set<NodeId> owners;
  unsigned bodies = 0;
  graph.forEach([&](NodeId node) {
    bodies += graph.kind(node) == Kind::FunctionBlock;
    if (graph.kind(node) == Kind::ConstBlockAddress)
      owners.insert(graph.linkOf(node, FieldId::Function));
  });
  return owners.size() > 1 && bodies > 2;
}

// Before LLVM 3.9 a type could be named by its identifier, and the reader looks that up.
bool identifiesType(const Graph &graph, NodeId string) {
  bool found = false;
  graph.forEach([&](NodeId node) {
    found |= graph.kind(node) == Kind::DICompositeType && graph.linkOf(node, FieldId::Identifier) == string;
  });
  return found;
}

// The writer takes bounds as they are, and an import may be of more than the schema says.
bool failsCast(const Graph &graph, const records::Field &field, NodeId target) {
  using namespace records::trait;
  const records::Row &row = graph.row(target);
  if (field.wants == 0 || field.unused || (field.wants & ValueAsMetadata) != 0 || row.is(field.wants))
    return false;
  if (row.is(String) && (field.wants & (Scope | DebugType)) != 0)
    return !identifiesType(graph, target);
  return field.id != FieldId::Entity || !(row.is(LocalVariable) || row.kind == Kind::DIImportedEntity);
}

bool hasFieldOfWrongKind(const Graph &graph) {
  bool found = false;
  graph.forEach([&](NodeId node) {
    if (graph.row(node).is(records::trait::Node))
      for (const records::Operand &operand : graph.operands(node))
        found |= operand.isLink() && failsCast(graph, graph.field(node, operand), operand.node());
  });
  return found;
}

/// Without an index, the importer reads all of a block once it meets a node, but it does not know these kinds for
/// nodes.
bool isUnlistedByImporter(records::Kind kind) {
  return kind == records::Kind::DISubrangeType || kind == records::Kind::DIFixedPointType;
}

/// Some rewrite could leave such a node alone in a block.
bool hasUnlistedNode(const Graph &graph) {
  bool found = false;
  graph.forEach([&](NodeId node) { found |= isUnlistedByImporter(graph.kind(node)); });
  return found;
}

/// The reader follows the annotations before it notes that the type is distinct, so on demand it may load the type
/// twice.
bool hasTypeAsAnnotations(const Graph &graph, NodeId type) {
  return graph.kind(graph.linkOf(type, FieldId::Annotations)) == Kind::DIDerivedType;
}

/// With assertions on, the importer dies if a value that a distinct node is waiting for has meanwhile been loaded for
/// another node. Whether it has depends on the ids. Any two values of one type count as one, as they may be once
/// written.
bool mayLoadValueTwice(const Graph &graph) {
  struct Users {
    NodeId first = NodeId::None;
    bool several = false, distinct = false;
  };
  std::map<NodeId, Users> byType;
  graph.forEach([&](NodeId node) {
    if (!graph.row(node).is(records::trait::Node))
      return;
    for (const records::Operand &operand : graph.operands(node))
      if (graph.kind(operand.node()) == Kind::MdValue) {
        Users &users = byType.try_emplace(graph.type(graph.type(graph.linkOf(operand.node(), FieldId::Value))), node)
                           .first->second;
        users.several |= users.first != node;
        users.distinct |= graph.isDistinct(node);
      }
  });
  return std::ranges::any_of(byType, [](const auto &entry) { return entry.second.several && entry.second.distinct; });
}

/// A template parameter's flag is read as a reference to the first metadata, which is harmless if that is one of the
/// module's strings. The writer puts a string there for certain if a named node holds one.
bool mayMisreadDefaulted(const Graph &graph) {
  const auto isString = [&](const records::Operand &operand) {
    return graph.row(operand.node()).is(records::trait::String);
  };
  bool defaulted = false, strings = false;
  graph.forEach([&](NodeId node) {
    const Kind kind = graph.kind(node);
    if (kind == Kind::DITemplateTypeParameter || kind == Kind::DITemplateValueParameter)
      defaulted |= graph.numberOf(node, FieldId::Defaulted) != 0;
    if (kind == Kind::MdNamed)
      for (const records::Operand &named : graph.operands(node))
        strings |= std::ranges::any_of(graph.operands(named.node()), isString);
  });
  return defaulted && !strings;
}

/// The constant is freed twice, after which anything in the process may die.
bool mayWrapToken(std::string_view text) {
  return llvm::any_of(llvm::split(text, '\n'), [](llvm::StringRef line) {
    return (line.contains("token none") || line.contains("token zeroinitializer")) &&
           (line.contains('!') || line.contains("metadata") || line.contains("#dbg"));
  });
}

/// The parser leaves a freed block in its function. It takes an instruction
/// whose result is a label, and only these three name a label beside a result of another type.
bool mayYieldLabel(std::string_view text) {
  return llvm::any_of(llvm::split(text, '\n'), [](llvm::StringRef line) {
    const llvm::StringRef instruction = line.split(" = ").second;
    return line.ltrim().starts_with("%") && instruction.contains(" label") && !instruction.starts_with("invoke ") &&
           !instruction.starts_with("callbr ") && !instruction.starts_with("catchswitch ");
  });
}

std::string_view calleeOf(const Graph &graph, NodeId call) {
  const NodeId callee = graph.linkOf(call, FieldId::Callee);
  return graph.kind(callee) == Kind::Function ? nameOfGlobal(graph, callee) : "";
}

bool hasWidePredicate(const Graph &graph, NodeId call) {
  static const llvm::Regex Comparison(R"(^llvm\.x86\.(xop\.vpcomu?[bwdq]$|avx512\.mask\.u?cmp\.[bwdq]\.))");
  const std::span<const records::Operand> arguments = graph.operandsOf(call, FieldId::Arguments);
  return arguments.size() > 2 && static_cast<std::uint64_t>(integerValue(graph, arguments[2].node()).value_or(0)) > 7 &&
         Comparison.match(calleeOf(graph, call));
}

bool callsOldBf16Twice(const Graph &graph) {
  std::set<NodeId> called;
  bool isTwice = false;
  graph.forEachOf(Kind::Call, [&](NodeId node) {
    const llvm::StringRef name = isInteger(graph, graph.type(node)) ? calleeOf(graph, node) : "";
    if (name.starts_with("llvm.nvvm.") && name.contains(".bf16"))
      isTwice |= !called.insert(graph.linkOf(node, FieldId::Callee)).second;
  });
  return isTwice;
}

bool setsTupleTwice(const Graph &graph) {
  unsigned calls = 0;
  graph.forEachOf(Kind::Call,
                  [&](NodeId node) { calls += calleeOf(graph, node).starts_with("llvm.aarch64.sve.tuple.set"); });
  return calls > 1;
}

bool endsCoroutineWithoutResult(const Graph &graph, NodeId call) {
  return calleeOf(graph, call) == "llvm.coro.end" && graph.operandsOf(call, FieldId::Arguments).size() == 2 &&
         !isInteger(graph, graph.type(call));
}

bool isBundleOnShortAtomic(const Graph &graph, NodeId bundle) {
  const auto rest = graph.children(graph.parent(bundle)).subspan(graph.position(bundle));
  const auto call = std::ranges::find_if(rest, [&](NodeId node) { return graph.kind(node) != Kind::OperandBundle; });
  return call != rest.end() && graph.operandsOf(*call, FieldId::Arguments).size() < 5 &&
         calleeOf(graph, *call).starts_with("llvm.amdgcn.");
}

bool mayBundleArcCall(std::string_view text) {
  static const llvm::Regex Call(R"(@(objc_|clang\.arc\.use).*\[ *")", llvm::Regex::Newline);
  return llvm::StringRef(text).contains("clang.arc.") && Call.match(text);
}

bool holds(const Graph &graph, NodeId constant, llvm::function_ref<bool(const Graph &, NodeId)> isWanted) {
  std::set<NodeId> seen;
  for (std::vector<NodeId> waiting = {constant}; !waiting.empty();) {
    const NodeId node = waiting.back();
    waiting.pop_back();
    if (isWanted(graph, node))
      return true;
    if (blockOf(graph.kind(node)) == records::BlockId::Constants && seen.insert(node).second)
      for (const records::Operand &operand : graph.operands(node))
        waiting.push_back(operand.node());
  }
  return false;
}

bool isGlobal(const Graph &graph, NodeId node) { return graph.row(node).is(records::trait::Global); }

bool hasDataWithGlobal(const Graph &graph, NodeId function) {
  return std::ranges::any_of(std::array{FieldId::Prefix, FieldId::Prologue},
                             [&](FieldId field) { return holds(graph, graph.linkOf(function, field), isGlobal); });
}

// A variable also goes to the second half for the sake of its comdat, or of what it is associated with.
bool hasBlockAddressInSecondHalf(const Graph &graph, NodeId variable) {
  const auto isAddress = [](const Graph &in, NodeId node) { return in.kind(node) == Kind::ConstBlockAddress; };
  return holds(graph, graph.linkOf(variable, FieldId::Initializer), isAddress) &&
         (graph.linkOf(variable, FieldId::Comdat) != NodeId::None ||
          std::ranges::any_of(graph.children(graph.child(graph.module(), Kind::MetadataBlock)), [&](NodeId node) {
            return graph.kind(node) == Kind::GlobalAttachment && graph.linkAt(node, 0) == variable;
          }));
}

/// Some function, by its body or its own data, holds the address of a block of another.
bool holdsForeignAddress(const Graph &graph) {
  bool found = false;
  if (graph.mayHave(Kind::ConstBlockAddress))
    graph.forEach([&](NodeId node) {
      const bool isFunction = graph.kind(node) == Kind::Function;
      if (found ||
          (!isFunction && !graph.row(node).is(records::trait::Instruction) && graph.kind(node) != Kind::OperandBundle))
        return;
      const NodeId user = isFunction ? node : graph.linkOf(graph.enclosingBody(node), FieldId::Function);
      const auto isForeign = [&](const Graph &in, NodeId part) {
        return in.kind(part) == Kind::ConstBlockAddress && in.linkOf(part, FieldId::Function) != user;
      };
      found = std::ranges::any_of(graph.operands(node), [&](const records::Operand &operand) {
        return holds(graph, operand.node(), isForeign);
      });
    });
  return found;
}

/// Members of an identified type are told apart by name alone, and what one holds through uniqued nodes may need
/// mapping.
bool hasGlobalBehindMember(const Graph &graph) {
  constexpr std::uint64_t MemberTag = 0x0D;
  std::vector<NodeId> waiting;
  for (const Kind kind : {Kind::DIDerivedType, Kind::DISubprogram})
    graph.forEachOf(kind, [&](NodeId member) {
      if (graph.linkOf(graph.linkOf(member, FieldId::Scope), FieldId::Identifier) != NodeId::None &&
          (kind == Kind::DISubprogram || graph.numberOf(member, FieldId::Tag) == MemberTag))
        waiting.push_back(member);
    });
  for (std::set<NodeId> seen; !waiting.empty();) {
    const NodeId node = waiting.back();
    waiting.pop_back();
    if (graph.kind(node) == Kind::MdValue && holds(graph, graph.linkOf(node, FieldId::Value), isGlobal))
      return true;
    if (graph.row(node).is(records::trait::Node) && !graph.isDistinct(node) && seen.insert(node).second)
      for (const records::Operand &operand : graph.operands(node))
        waiting.push_back(operand.node());
  }
  return false;
}

bool mayCrossHalves(const Graph &graph, NodeId ifunc) {
  const auto isLocal = [&](NodeId global) {
    return records::isAnyOf(enumeratorOf(graph, global, FieldId::Linkage), {"internal", "private"});
  };
  return isLocal(ifunc) || isLocal(graph.linkOf(ifunc, FieldId::Resolver)) || isReferenced(graph, ifunc);
}

// A unit is named after the definitions that it alone can have.
bool isUnifiedWithoutName(const Graph &graph, NodeId string) {
  return graph.textOf(string, FieldId::Text) == "UnifiedLTO" &&
         std::ranges::none_of(graph.children(graph.module()), [&](NodeId node) {
           return records::isAnyOf(graph.kind(node), {Kind::GlobalVariable, Kind::Function}) &&
                  !isDeclaration(graph, node) && !isReserved(graph, node) &&
                  enumeratorOf(graph, node, FieldId::Linkage) == "external" &&
                  graph.linkOf(node, FieldId::Comdat) == NodeId::None;
         });
}

bool assignsWithoutAddress(const Graph &graph, NodeId assignment) {
  return graph.kind(graph.linkOf(assignment, FieldId::Address)) != Kind::MdValue;
}

bool wrapsStandIn(const Graph &graph, NodeId value) {
  return holds(graph, graph.linkOf(value, FieldId::Value), [](const Graph &in, NodeId node) {
    return records::isAnyOf(in.kind(node), {Kind::ConstNoCfi, Kind::ConstDsoLocalEquivalent, Kind::ConstBlockAddress});
  });
}

bool wrapsAppendingVariable(const Graph &graph, NodeId value) {
  return holds(graph, graph.linkOf(value, FieldId::Value), [](const Graph &in, NodeId node) {
    return in.kind(node) == Kind::GlobalVariable && enumeratorOf(in, node, FieldId::Linkage) == "appending";
  });
}

bool holdsAggregate(const Graph &graph, NodeId type) {
  return std::ranges::any_of(graph.operands(type), [&](const records::Operand &part) {
    return records::isAnyOf(graph.kind(part.node()),
                            {Kind::TypeNamedStruct, Kind::TypeOpaque, Kind::TypeStruct, Kind::TypeArray});
  });
}

bool mayLackSize(const Graph &graph, NodeId type) {
  return records::isAnyOf(graph.kind(type), {Kind::TypeOpaque, Kind::TypeTarget, Kind::TypeLabel, Kind::TypeToken}) ||
         (graph.kind(type) == Kind::TypeVector && graph.numberAt(type, 2) != 0);
}

// Under these conventions of x86, a symbol's name ends with the size of the parameters.
bool hasSizeInName(const Graph &graph, NodeId function) {
  constexpr std::uint64_t StdCall = 64, FastCall = 65, VectorCall = 80;
  return records::isAnyOf(graph.numberOf(function, FieldId::CallingConvention), {StdCall, FastCall, VectorCall});
}

bool namesUnsizedParameter(const Graph &graph, NodeId function) {
  const auto isOrHoldsUnsized = [&](const records::Operand &type) {
    return mayLackSize(graph, type.node()) ||
           (graph.kind(type.node()) != Kind::TypeTypedPointer &&
            std::ranges::any_of(graph.operands(type.node()),
                                [&](const records::Operand &part) { return mayLackSize(graph, part.node()); }));
  };
  return hasSizeInName(graph, function) &&
         std::ranges::any_of(graph.operandsOf(graph.linkOf(function, FieldId::Type), FieldId::Parameters),
                             isOrHoldsUnsized);
}

bool isAddressOfEntry(const Graph &graph, NodeId address) {
  const NodeId block = graph.linkOf(address, FieldId::Block);
  return block != NodeId::None && graph.number(block) == 0;
}

/// Two uniqued types may prove equal only when what they refer to has been read, and one is the scope of a member.
bool hasTwinScopes(const Graph &graph) {
  const auto identifierOf = [&](NodeId type) {
    return graph.textOf(graph.linkOf(type, FieldId::Identifier), FieldId::Text);
  };
  std::set<std::tuple<std::string_view, std::string_view, std::uint64_t, std::uint32_t>> seen;
  std::set<std::string_view> twinned;
  graph.forEachOf(Kind::DICompositeType, [&](NodeId type) {
    if (!graph.isDistinct(type) && graph.linkOf(type, FieldId::Identifier) != NodeId::None &&
        !seen.emplace(identifierOf(type), graph.textOf(graph.linkOf(type, FieldId::Name), FieldId::Text),
                      graph.numberOf(type, FieldId::Tag), graph.numberOf(type, FieldId::Line))
             .second)
      twinned.insert(identifierOf(type));
  });
  bool found = false;
  for (const Kind kind : {Kind::DIDerivedType, Kind::DISubprogram})
    if (!twinned.empty())
      graph.forEachOf(kind, [&](NodeId member) {
        const NodeId scope = graph.linkOf(member, FieldId::Scope);
        found |= !graph.isDistinct(member) &&
                 twinned.contains(graph.kind(scope) == Kind::DICompositeType ? identifierOf(scope)
                                                                             : graph.textOf(scope, FieldId::Text));
      });
  return found;
}

bool mayHaveTwinScopes(std::string_view text) {
  std::set<llvm::StringRef> identifiers;
  return llvm::any_of(llvm::split(text, '\n'), [&](llvm::StringRef line) {
    const llvm::StringRef identifier = line.split("identifier: \"").second.split('"').first;
    return !identifier.empty() && !line.contains("= distinct ") && !identifiers.insert(identifier).second;
  });
}

bool hasZeroSignature(const Graph &graph, NodeId type) {
  constexpr std::uint64_t PtrAuthTag = 0x4300;
  return graph.numberOf(type, FieldId::Tag) == PtrAuthTag && !graph.isDistinct(type) &&
         graph.numberOf(type, FieldId::PtrAuth) == 0;
}

bool isArcFunctionAsOperand(const Graph &graph, NodeId function) {
  const std::string_view name = nameOfGlobal(graph, function);
  return (name.starts_with("objc_") || name == "clang.arc.use") && isReferenced(graph, function);
}

bool always(const Graph & /*graph*/, NodeId /*node*/) { return true; }

bool takesNamedStruct(const Graph &graph, NodeId function) {
  return std::ranges::any_of(graph.operands(function), [&](const records::Operand &type) {
    return graph.kind(type.node()) == Kind::TypeNamedStruct;
  });
}

constexpr Screen Screens[] = {
    {"old-cmpxchg-before-pointer", AllOfLlvm, any<isShortWithPointerLater, Kind::CmpXchgOld>},
    {"old-variable-before-value", AllOfLlvm, any<namesValueLater<FieldId::Variable>, Kind::DIGlobalVariable>},
    {"old-subprogram-before-function", AllOfLlvm, any<namesValueLater<FieldId::Function>, Kind::DISubprogram>},
    {"old-declaration-with-function", AllOfLlvm, any<isUniquedWithFunction, Kind::DISubprogram>},
    {"wide-variable-value", AllOfLlvm, any<namesWideValue, Kind::DIGlobalVariable>},
    {"unit-before-subprograms", AllOfLlvm, any<listsSubprogramsLater, Kind::DICompileUnit>},
    {"import-before-file", AllOfLlvm, any<importsBeforeFile, Kind::DIImportedEntity>},
    {"unknown-debug-flags", AllOfLlvm, hasUnknownDebugFlags},
    {"field-of-wrong-kind", AllOfLlvm, hasFieldOfWrongKind},
    {"wrapped-token", AllOfLlvm, any<wrapsToken, Kind::MdValue>, mayWrapToken},
    {"label-as-result", AllOfLlvm, nullptr, mayYieldLabel},
    {"wide-x86-predicate", AllOfLlvm, any<hasWidePredicate, Kind::Call>},
    {"bf16-called-twice", AllOfLlvm, callsOldBf16Twice},
    {"tuple-set-called-twice", AllOfLlvm, setsTupleTwice},
    {"coro-end-without-result", AllOfLlvm, any<endsCoroutineWithoutResult, Kind::Call>},
    {"bundle-on-short-atomic", AllOfLlvm, any<isBundleOnShortAtomic, Kind::OperandBundle>},
    {"arc-function-as-operand", AllOfLlvm, any<isArcFunctionAsOperand, Kind::Function>},
    {"unsized-parameter", AllOfLlvm, any<namesUnsizedParameter, Kind::Function>},
    {"address-of-entry", AllOfLlvm, any<isAddressOfEntry, Kind::ConstBlockAddress>},
    {"twin-identified-types", AllOfLlvm, hasTwinScopes, mayHaveTwinScopes},
    {"arc-call-with-bundle", AllOfLlvm, nullptr, mayBundleArcCall},
    {"zero-signature", "encodings", any<hasZeroSignature, Kind::DIDerivedType>},
    {"chained-block-addresses", "lazy", mayChainBlockAddresses},
    {"value-of-several-nodes", Importing, mayLoadValueTwice},
    {"defaulted-without-strings", Importing, mayMisreadDefaulted},
    {"type-as-annotations", Importing, any<hasTypeAsAnnotations, Kind::DIDerivedType>},
    {"unlisted-node", Importing, hasUnlistedNode},
    {"empty-source-name", "summary", any<isEmptyName, Kind::SourceFilename>},
    {"referenced-ifunc", "summary", any<isReferenced, Kind::IFunc>},
    {"virtual-call-without-arguments", Analysis, any<isVirtualWithoutArguments, Kind::Call, Kind::Invoke>},
    {"function-data-with-global", "split", any<hasDataWithGlobal, Kind::Function>},
    {"block-address-in-typed-table", "split", any<hasBlockAddressInSecondHalf, Kind::GlobalVariable>},
    {"ifunc-between-halves", "split", any<mayCrossHalves, Kind::IFunc>},
    {"unified-without-name", "split", any<isUnifiedWithoutName, Kind::MdString>},
    {"struct-in-target-type", "link", any<holdsAggregate, Kind::TypeTarget>},
    {"assignment-without-address", "link", any<assignsWithoutAddress, Kind::DebugAssign>},
    {"stand-in-in-metadata", "link", any<wrapsStandIn, Kind::MdValue>},
    {"foreign-block-address", "link", holdsForeignAddress},
    {"global-behind-member", "link", hasGlobalBehindMember},
    {"list-in-metadata", "link", any<wrapsAppendingVariable, Kind::MdValue>},
    {"signed-pointer", Copying, any<always, Kind::ConstPtrAuth>},
    {"any-metadata-block", "split-blocks", any<always, Kind::MetadataBlock>},
    {"constant-with-fixed-operand", "shuffle-constants",
     any<always, Kind::ConstGepOld, Kind::ConstInboundsGep, Kind::ConstGepInRangeOld, Kind::ConstShuffle,
         Kind::ConstShuffleEx>},
    {"named-struct-in-signature", "shuffle-types", any<takesNamedStruct, Kind::TypeFunction, Kind::TypeFunctionOld>},
};

} // namespace

std::span<const Screen> screens() { return Screens; }

bool hasOnlyUnlistedNodes(const Graph &graph) {
  bool unlisted = false, other = false;
  for (const NodeId node : graph.children(graph.child(graph.module(), Kind::MetadataBlock)))
    if (graph.row(node).is(records::trait::Node))
      (isUnlistedByImporter(graph.kind(node)) ? unlisted : other) = true;
  return unlisted && !other;
}

} // namespace bitwring::oracle
