// Reduction of LLVM assembly as a module in memory. A fault of the writer may not survive into bitcode, so the graph
// cannot reduce it.
#include "triage/convert.h"
#include "triage/reduce/passes.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

namespace bitwring::triage {
namespace {

using namespace llvm;

/// An edit asks once for each thing that it could remove. How often it asks may not depend on the answers.
struct Choice {
  std::size_t begin = 0, end = 0, asked = 0;

  bool take() { return ++asked > begin && asked <= end; }
};

Pass makePass(std::string_view name, void (*edit)(Module &, Choice &)) {
  return {name, [edit](const std::string &input) {
            const std::optional<std::string> count = withModule(input, [&](Module &module) {
              Choice none;
              edit(module, none);
              return std::to_string(none.asked);
            });
            return Edits{std::stoul(count.value_or("0")), [edit, &input](std::size_t begin, std::size_t end) {
                           return withModule(input, [&](Module &module) {
                             Choice run = {begin, end};
                             edit(module, run);
                             return printModule(module, StringRef(input).contains("uselistorder"));
                           });
                         }};
          }};
}

void replaceWithPlain(Value &value) {
  Type *type = value.getType();
  if (type->isVoidTy())
    return;
  const bool hasNull = type->isIntOrPtrTy() || type->isTokenTy();
  value.replaceAllUsesWith(hasNull ? Constant::getNullValue(type) : PoisonValue::get(type));
}

void removeGlobals(Module &module, Choice &choice) {
  SmallSetVector<GlobalValue *, 16> doomed;
  for (GlobalValue &global : module.global_values())
    if (choice.take())
      doomed.insert(&global);
  for (GlobalAlias &alias : module.aliases())
    if (doomed.contains(alias.getAliaseeObject()))
      doomed.insert(&alias);
  for (GlobalIFunc &ifunc : module.ifuncs())
    if (doomed.contains(ifunc.getResolverFunction()))
      doomed.insert(&ifunc);
  for (GlobalValue *global : doomed)
    if (auto *function = dyn_cast<Function>(global))
      function->deleteBody();
  for (GlobalValue *global : doomed) {
    global->removeDeadConstantUsers();
    replaceWithPlain(*global);
    global->eraseFromParent();
  }
  for (NamedMDNode &named : make_early_inc_range(module.named_metadata()))
    if (choice.take())
      named.eraseFromParent();
}

void removeDefinitions(Module &module, Choice &choice) {
  for (GlobalObject &object : module.global_objects()) {
    if (object.isDeclaration() || isa<GlobalIFunc>(object) || !choice.take())
      continue;
    if (auto *function = dyn_cast<Function>(&object))
      function->deleteBody();
    else
      cast<GlobalVariable>(object).setInitializer(nullptr);
    object.setLinkage(GlobalValue::ExternalLinkage);
    object.setComdat(nullptr);
  }
}

void erase(Instruction &instruction) {
  replaceWithPlain(instruction);
  instruction.eraseFromParent();
}

/// `kept` may be null.
void keepOnlySuccessor(BasicBlock &block, BasicBlock *kept) {
  bool seen = false;
  for (BasicBlock *successor : successors(&block))
    if (successor != kept || std::exchange(seen, true))
      successor->removePredecessor(&block);
  erase(*block.getTerminator());
  if (kept)
    BranchInst::Create(kept, &block);
  else
    new UnreachableInst(block.getContext(), &block);
}

void removeUnreachableBlocks(Function &function) {
  df_iterator_default_set<BasicBlock *> reached;
  for ([[maybe_unused]] BasicBlock *block : depth_first_ext(&function, reached))
    ;
  for (BasicBlock &block : function)
    if (!reached.contains(&block))
      keepOnlySuccessor(block, nullptr);
  for (BasicBlock &block : make_early_inc_range(function))
    if (!reached.contains(&block)) {
      while (!block.empty())
        erase(block.back());
      block.eraseFromParent();
    }
}

void removeEdges(Module &module, Choice &choice) {
  for (Function &function : module) {
    bool changed = false;
    for (BasicBlock &block : function) {
      const SmallVector<BasicBlock *> targets(successors(&block));
      std::optional<BasicBlock *> kept;
      if (!targets.empty() && choice.take())
        kept = nullptr;
      if (targets.size() > 1)
        for (BasicBlock *target : targets)
          if (choice.take())
            kept = target;
      if (kept)
        keepOnlySuccessor(block, *kept);
      changed |= kept.has_value();
    }
    if (changed)
      removeUnreachableBlocks(function);
  }
}

void mergeBlocks(Module &module, Choice &choice) {
  for (Function &function : module)
    for (BasicBlock &block : make_early_inc_range(function)) {
      BasicBlock *before = block.getSinglePredecessor();
      if (!choice.take() || !before || before == &block || before->getSingleSuccessor() != &block)
        continue;
      while (auto *phi = dyn_cast<PHINode>(&block.front())) {
        phi->replaceAllUsesWith(phi->getIncomingValue(0));
        phi->eraseFromParent();
      }
      erase(*before->getTerminator());
      block.replaceSuccessorsPhiUsesWith(before);
      before->splice(before->end(), &block);
      block.eraseFromParent();
    }
}

void removeInstructions(Module &module, Choice &choice) {
  for (Function &function : module)
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
      if (instruction.hasDbgRecords() && choice.take())
        instruction.dropDbgRecords();
      if (instruction.isTerminator() || !choice.take())
        continue;
      instruction.dropDbgRecords();
      erase(instruction);
    }
}

template <typename Holder> SmallVector<std::pair<unsigned, MDNode *>> attachmentsOf(const Holder &holder) {
  SmallVector<std::pair<unsigned, MDNode *>> attachments;
  holder.getAllMetadata(attachments);
  return attachments;
}

/// Calls `visit` with each global and instruction.
template <typename Visitor> void forEachHolder(Module &module, Visitor visit) {
  for (GlobalObject &object : module.global_objects())
    visit(object);
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      visit(instruction);
}

void removeAttachments(Module &module, Choice &choice) {
  forEachHolder(module, [&](auto &holder) {
    for (const auto &[kind, node] : attachmentsOf(holder))
      if (choice.take())
        holder.setMetadata(kind, nullptr);
  });
  for (NamedMDNode &named : module.named_metadata()) {
    const SmallVector<MDNode *> nodes(named.operands());
    named.clearOperands();
    for (MDNode *node : nodes)
      if (!choice.take())
        named.addOperand(node);
  }
}

SetVector<MDNode *> reachableMetadata(Module &module) {
  SetVector<MDNode *> nodes;
  const auto add = [&](Metadata *metadata) {
    if (auto *node = dyn_cast_or_null<MDNode>(metadata))
      nodes.insert(node);
  };
  for (NamedMDNode &named : module.named_metadata())
    for_each(named.operands(), add);
  forEachHolder(module, [&](auto &holder) { for_each(make_second_range(attachmentsOf(holder)), add); });
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      for (DbgVariableRecord &record : filterDbgVars(instruction.getDbgRecordRange()))
        add(record.getRawVariable());
  for (std::size_t i = 0; i < nodes.size(); ++i)
    for_each(nodes[i]->operands(), add);
  return nodes;
}

void cutMetadata(Module &module, Choice &choice) {
  std::vector<std::pair<MDNode *, unsigned>> cuts;
  for (MDNode *node : reachableMetadata(module))
    for (unsigned i = 0; i < node->getNumOperands(); ++i)
      if (isa_and_nonnull<MDNode>(node->getOperand(i)) && choice.take())
        cuts.emplace_back(node, i);
  for (const auto &[node, i] : cuts)
    node->replaceOperandWith(i, nullptr);
}

/// Names one node directly, so that the long way to it can go.
void hoistMetadata(Module &module, Choice &choice) {
  std::vector<MDNode *> hoisted;
  for (MDNode *node : reachableMetadata(module))
    if (choice.take())
      hoisted.push_back(node);
  if (hoisted.empty())
    return;
  Choice all = {0, ~std::size_t{0}};
  removeGlobals(module, all);
  for (MDNode *node : hoisted)
    module.getOrInsertNamedMetadata("keep")->addOperand(node);
}

void removeAttributes(Module &module, Choice &choice) {
  for (Function &function : module) {
    if (!function.getAttributes().isEmpty() && choice.take())
      function.setAttributes({});
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallBase>(&instruction); call && !call->getAttributes().isEmpty() && choice.take())
        call->setAttributes({});
  }
}

} // namespace

Level moduleLevel() {
  return {
      .rewrite = [](const std::string &input) { return toAssembly(input, StringRef(input).contains("uselistorder")); },
      .passes = {makePass("globals", removeGlobals), makePass("definitions", removeDefinitions),
                 makePass("branches", removeEdges), makePass("instructions", removeInstructions),
                 makePass("basic blocks", mergeBlocks), makePass("attachments", removeAttachments),
                 makePass("attributes", removeAttributes), makePass("metadata", hoistMetadata),
                 makePass("metadata", cutMetadata)}};
}

} // namespace bitwring::triage
