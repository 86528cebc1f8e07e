// The model has two independent parts. A piece's block follows from who reaches it. Its rank follows from a walk over
// the module's references in a fixed order, which finishes operands before their users.
#include "oracle/record_vs_module/order_model.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

#include <array>

namespace bitwring::oracle {
namespace {

using namespace llvm;

class Model {
public:
  MetadataOrder predict(const Module &module) {
    for (const NamedMDNode &named : module.named_metadata())
      for (const MDNode *node : named.operands())
        reach(node);
    for (const GlobalVariable &variable : module.globals())
      reachAttachments(variable);
    for (const Function &function : module) {
      user = function.isDeclaration() ? nullptr : &function;
      reachAttachments(function);
      for (const Instruction &instruction : instructions(function)) {
        reachFrom(instruction);
        rankLocals(instruction);
      }
    }
    user = nullptr;
    for (const GlobalIFunc &ifunc : module.ifuncs())
      reachAttachments(ifunc);
    return std::move(order);
  }

private:
  void reachAttachments(const GlobalObject &object) {
    attachments.clear();
    object.getAllMetadata(attachments);
    for (const auto &[kind, node] : attachments)
      reach(node);
  }

  void reachFrom(const Instruction &instruction) {
    for (const DbgRecord &record : instruction.getDbgRecordRange()) {
      const auto *variable = dyn_cast<DbgVariableRecord>(&record);
      if (variable)
        for (const Metadata *part : std::array<const Metadata *, 3>{
                 variable->getRawLocation(), variable->getRawExpression(), variable->getRawVariable()})
          reach(part);
      else
        reach(cast<DbgLabelRecord>(record).getRawLabel());
      reach(record.getDebugLoc().getAsMDNode());
      if (variable && variable->isDbgAssign())
        for (const Metadata *part : std::array<const Metadata *, 3>{
                 variable->getRawAddress(), variable->getRawAssignID(), variable->getRawAddressExpression()})
          reach(part);
    }
    for (const Value *operand : instruction.operand_values())
      if (const auto *wrapped = dyn_cast<MetadataAsValue>(operand))
        reach(wrapped->getMetadata());
    attachments.clear();
    instruction.getAllMetadataOtherThanDebugLoc(attachments);
    for (const auto &[kind, node] : attachments)
      reach(node);
    // The location itself is a record of the function, and takes no id.
    if (const MDNode *location = instruction.getDebugLoc().getAsMDNode())
      for (const Metadata *operand : location->operands())
        reach(operand);
  }

  /// Unlike other metadata, an instruction's own operands count before those of its debug records.
  void rankLocals(const Instruction &instruction) {
    for (const Value *operand : instruction.operand_values())
      if (const auto *wrapped = dyn_cast<MetadataAsValue>(operand))
        rankLocal(wrapped->getMetadata());
    for (const DbgVariableRecord &variable : filterDbgVars(instruction.getDbgRecordRange())) {
      rankLocal(variable.getRawLocation());
      if (variable.isDbgAssign())
        rankLocal(variable.getRawAddress());
    }
  }

  void rankLocal(const Metadata *metadata) {
    if (isa_and_nonnull<LocalAsMetadata>(metadata)) {
      order.places.try_emplace(metadata, MetadataPlace{user, nextRank++});
    } else if (const auto *list = dyn_cast_or_null<DIArgList>(metadata)) {
      order.argListRanks.try_emplace({user, list}, nextRank++);
      for (const ValueAsMetadata *argument : list->getArgs())
        rankLocal(argument);
    }
  }

  void reach(const Metadata *root) {
    if (const auto *list = dyn_cast_or_null<DIArgList>(root)) {
      for (const ValueAsMetadata *argument : list->getArgs())
        reach(argument);
    } else if (!isa_and_nonnull<LocalAsMetadata>(root)) {
      if (const MDNode *node = discover(root))
        rankFrom(node);
    }
  }

  /// The distinct nodes on the rim of a uniqued subgraph wait until all of it is ranked, and then go last first.
  void rankFrom(const MDNode *root) {
    path.push_back({root, 0});
    while (!path.empty()) {
      auto &[node, position] = path.back();
      if (position < node->getNumOperands()) {
        if (const MDNode *operand = discover(node->getOperand(position++)))
          (operand->isDistinct() && !node->isDistinct() ? rim : path).push_back({operand, 0});
        continue;
      }
      order.places[node].rank = nextRank++;
      path.pop_back();
      if (path.empty() || path.back().first->isDistinct()) {
        path.append(rim);
        rim.clear();
      }
    }
  }

  /// Notes that `user` reaches it, and returns it if it is a node whose operands are still to be walked.
  const MDNode *discover(const Metadata *metadata) {
    if (!metadata)
      return nullptr;
    auto [place, isNew] = order.places.try_emplace(metadata, MetadataPlace{user, nextRank++});
    if (isNew)
      return dyn_cast<MDNode>(metadata);
    if (place->second.owner && place->second.owner != user)
      share(metadata);
    return nullptr;
  }

  /// What a second user reaches moves to the module's block, with all that it reaches in turn.
  void share(const Metadata *root) {
    SmallVector<const Metadata *> pending{root};
    while (!pending.empty()) {
      const auto place = order.places.find(pending.pop_back_val());
      if (place == order.places.end() || !std::exchange(place->second.owner, nullptr))
        continue;
      if (const auto *node = dyn_cast<MDNode>(place->first))
        pending.append(node->op_begin(), node->op_end());
    }
  }

  MetadataOrder order;
  const Function *user = nullptr;
  std::uint32_t nextRank = 0;
  SmallVector<std::pair<const MDNode *, unsigned>, 32> path, rim;
  SmallVector<std::pair<unsigned, MDNode *>> attachments;
};

} // namespace

std::string_view name(MetadataClass sort) {
  constexpr std::array<std::string_view, 6> Names{"string",  "constant", "distinct",
                                                  "uniqued", "local",    "argument-list"};
  return Names.at(static_cast<std::size_t>(sort));
}

MetadataOrder predictMetadataOrder(const llvm::Module &module) { return Model().predict(module); }

} // namespace bitwring::oracle
