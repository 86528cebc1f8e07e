// The schema against the linked LLVM: every field is bound, and what the schema lacks is named.
#include "tests/unit/oracle/tampering.h"

#include "oracle/bindings/bindings.h"
#include "oracle/llvm/compat.h"
#include "records/graph/encode.h"
#include "records/graph/link.h"

#include "llvm/IR/Instructions.h"

#include <gmock/gmock.h>

namespace bitwring::oracle {
namespace {

using records::Graph;
using records::Kind;
using records::NodeId;
using records::Operand;
using testing::ElementsAre;
using testing::IsEmpty;

TEST(Bindings, EveryFieldHasARowOrAReason) {
  std::vector<std::string> unbound;
  for (const records::Row &row : records::rows())
    for (const auto &[field, binding] : llvm::zip(row.fields, bindings::bindingsOf(row))) {
      const std::string place = std::string(row.name) + "." + std::string(field.name);
      if (!bindings::whyUnbound(row, field).empty() || binding.whole)
        continue;
      if (!binding.exists())
        unbound.push_back(place);
      for (const records::Part &part : field.parts)
        if (!part.form && part.since <= compat::LinkedRelease &&
            !llvm::is_contained(llvm::make_first_range(binding.parts), part.id))
          unbound.push_back(place + "." + std::string(part.name));
    }
  for (const records::OperatorFlags &flags : records::operatorFlags())
    for (const records::Part &part : flags.parts)
      if (!part.form && std::max(flags.since, part.since) <= compat::LinkedRelease &&
          std::ranges::count(bindings::operatorFlags(), part.id, &bindings::OperatorFlag::id) == 0)
        unbound.emplace_back(part.name);
  EXPECT_THAT(unbound, IsEmpty());
}

constexpr std::string_view Text = R"(
  @g = global i32 1
  define i32 @f(i32 %a) { %x = xor i32 %a, %a  %y = load volatile i32, ptr @g  ret i32 %x }
  !n = !{!0}
  !0 = !DIBasicType(name: "t", flags: DIFlagArtificial))";

/// An LLVM whose writer says more than the schema knows, about the first record of a kind.
Tampering newer(Kind kind, std::function<void(Graph &, NodeId)> change) {
  return {.afterWrite = [kind, change = std::move(change)](std::string &bitcode) {
    Graph graph = records::link(bitcode).graph;
    NodeId found = NodeId::None;
    graph.forEach([&](NodeId node) { found = found == NodeId::None && graph.kind(node) == kind ? node : found; });
    change(graph, found);
    bitcode = records::encode(graph).value();
  }};
}

Report examineWith(Tampering tampering) {
  const TamperingCodec codec(std::move(tampering));
  return examine(Text, {.codec = &codec});
}

void addOperands(Graph &graph, NodeId node) {
  std::vector<Operand> operands(graph.operands(node).begin(), graph.operands(node).end());
  operands.push_back(Operand::makeNumber(Operand::Extra, 1));
  graph.setOperands(node, operands);
}

TEST(SchemaOutOfDate, NamesWhatItLacksAndIsNoFinding) {
  EXPECT_THAT(examine(Text).unknown, IsEmpty());
  const auto addFlag = [](Graph &graph, NodeId node) {
    std::vector<Operand> operands(graph.operands(node).begin(), graph.operands(node).end());
    operands.push_back(Operand::makeNumber(*graph.row(node).fieldIndex(records::FieldId::Flags), 4));
    graph.setOperands(node, operands);
  };
  const std::pair<Tampering, const char *> cases[] = {{newer(Kind::Function, addOperands), "function: more operands"},
                                                      {newer(Kind::Binop, addFlag), "binop: flags, bit 2"}};
  for (const auto &[tampering, named] : cases) {
    const Report report = examineWith(tampering);
    EXPECT_THAT(report.unknown, ElementsAre(named));
    EXPECT_THAT(report.findings, IsEmpty()) << report.findings.front().signature;
  }
}

TEST(SchemaOutOfDate, HidesNoFaultElsewhere) {
  Tampering tampering = newer(Kind::Function, addOperands);
  tampering.afterRead = [](llvm::Module &module) {
    llvm::cast<llvm::LoadInst>(module.getFunction("f")->front().front().getNextNode())->setVolatile(false);
  };
  EXPECT_THAT(signaturesOf(Text, {"module", "values"}, tampering), ElementsAre("module/LoadInst/volatile"));
}

TEST(Schema, KnowsWhichTypesAnAttributeFits) {
  llvm::LLVMContext context;
  llvm::Type *integer = llvm::Type::getInt32Ty(context), *pointer = llvm::PointerType::get(context, 0);
  using Of = records::AttributeTypes;
  const std::pair<llvm::Type *, std::vector<Of>> samples[] = {
      {llvm::Type::getVoidTy(context), {}},
      {integer, {Of::NotVoid, Of::Integer, Of::IntegerOrVector}},
      {llvm::FixedVectorType::get(integer, 2), {Of::NotVoid, Of::IntegerOrVector}},
      {pointer, {Of::NotVoid, Of::Pointer, Of::PointerOrVector}},
      {llvm::FixedVectorType::get(pointer, 2), {Of::NotVoid, Of::PointerOrVector}},
      {llvm::Type::getFloatTy(context), {Of::NotVoid, Of::Float}}};
  const records::Row &group = records::rowOf(Kind::AttributeGroup);
  for (const records::Enumerator &key : group.fields[*group.fieldIndex(records::FieldId::Key)].values) {
    const llvm::Attribute::AttrKind kind = llvm::Attribute::getAttrKindFromName(key.name);
    const Of fits = records::typesOfAttribute(key.value);
    for (const auto &[type, classes] : samples)
      EXPECT_TRUE(kind == llvm::Attribute::None || compat::incompatibleAttributes(type).contains(kind) !=
                                                       (fits == Of::Any || llvm::is_contained(classes, fits)))
          << key.name << " on a type of id " << type->getTypeID();
  }
}

} // namespace
} // namespace bitwring::oracle
