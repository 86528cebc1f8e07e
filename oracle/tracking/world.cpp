// Builds the module that the `tracking` target works on, and compares it with the model.
#include "oracle/tracking/world.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"

#include <memory>
#include <utility>

namespace bitwring::oracle::tracking {
namespace {

using llvm::cast;
using llvm::MDNode;
using llvm::Metadata;

// Each function has holders both before and after its instructions, so that some references point forward.
constexpr const char *Skeleton = R"(
@anchor = external global i8
declare i1 @llvm.type.test(ptr, metadata)
define void @f(ptr %a, ptr %b) !dbg !3 {
  #dbg_value(!{}, !4, !DIExpression(), !5)
  %early = call i1 @llvm.type.test(ptr null, metadata !{})
  %x = freeze ptr null
  %y = freeze ptr null
  %z = freeze ptr null
  %late = call i1 @llvm.type.test(ptr null, metadata !{})
  #dbg_value(!{}, !4, !DIExpression(), !5)
  #dbg_assign(!{}, !4, !DIExpression(), !9, !{}, !DIExpression(), !5)
  ret void
}
define void @g(ptr %a, ptr %b) !dbg !6 {
  %x = freeze ptr null
  %y = freeze ptr null
  %z = freeze ptr null
  %late = call i1 @llvm.type.test(ptr null, metadata !{})
  #dbg_value(!{}, !7, !DIExpression(), !8)
  ret void
}
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2)
!2 = !DIFile(filename: "t", directory: "")
!3 = distinct !DISubprogram(unit: !1, type: !10, spFlags: DISPFlagDefinition)
!4 = !DILocalVariable(scope: !3)
!5 = !DILocation(scope: !3)
!6 = distinct !DISubprogram(unit: !1, type: !10, spFlags: DISPFlagDefinition)
!7 = !DILocalVariable(scope: !6)
!8 = !DILocation(scope: !6)
!9 = distinct !DIAssignID()
!10 = !DISubroutineType(types: !{})
)";

std::string describe(Ref ref) {
  constexpr const char *kinds[] = {"null", "string", "value", "node", "assignment id", "an argument list"};
  const bool numbered = ref.kind != Ref::Kind::Null && ref.kind != Ref::Kind::ArgumentList;
  return kinds[static_cast<int>(ref.kind)] + (numbered ? " " + std::to_string(ref.index) : "");
}

const char *describe(Storage storage) {
  return storage == Storage::Uniqued ? "uniqued" : storage == Storage::Distinct ? "distinct" : "temporary";
}

} // namespace

World::World(Model &model) : module(llvm::cantFail(loadModule(Skeleton))) {
  llvm::LLVMContext &context = module.context();
  nodes.push_back(llvm::MDTuple::get(context, {}));
  for (MDNode *&id : assignIds)
    id = llvm::DIAssignID::getDistinct(context);

  llvm::PointerType *pointer = llvm::PointerType::getUnqual(context);
  valueList = {llvm::UndefValue::get(pointer), llvm::PoisonValue::get(pointer),
               llvm::ConstantPointerNull::get(pointer)};
  for (unsigned global = values::FirstGlobal; global < values::FirstLocal; ++global)
    renew(global);

  for (llvm::TrackingMDRef &handle : handles)
    add(model, {Holder::Kind::Handle},
        {0, [&handle] { return handle.get(); }, [&handle](Metadata *to) { handle.reset(to); },
         [&handle] {
           llvm::TrackingMDRef moved(std::move(handle));
           handle = moved;
         }});
  llvm::NamedMDNode *named = module->getOrInsertNamedMetadata("named");
  named->addOperand(nodes[0]);
  add(model, {Holder::Kind::Attachment, Model::Empty},
      {0, [=] { return named->getOperand(0); }, [=](Metadata *to) { named->setOperand(0, cast<MDNode>(to)); },
       [=] { named->addOperand(llvm::MDTuple::get(named->getParent()->getContext(), {})); }});
  llvm::GlobalVariable *anchor = module->getNamedGlobal("anchor");
  for (const char *kind : {"first", "second"})
    add(model, {Holder::Kind::Attachment, Model::Empty},
        {0, [=] { return anchor->getMetadata(kind); },
         [=](Metadata *to) { anchor->setMetadata(kind, cast<MDNode>(to)); },
         [=] { anchor->setMetadata(kind, anchor->getMetadata(kind)); }});
  for (unsigned function = 0; function < values::Functions; ++function)
    addFunction(model, function);

  const unsigned probe = values::Count - 1;
  const llvm::TrackingMDRef remains(real(Ref::value(probe)));
  renew(probe);
  if (remains.get() == real(Ref::value(values::Poison)))
    deletedBecomes = values::Poison;
}

void World::add(Model &model, Holder holder, RealHolder realHolder) {
  realHolder.set(real(holder));
  model.holders.push_back(std::move(holder));
  holders.push_back(std::move(realHolder));
}

void World::addFunction(Model &model, unsigned function) {
  llvm::Function &body = *module->getFunction(function == 0 ? "f" : "g");
  llvm::Value **local = &valueList[values::FirstLocal + function * values::Locals];
  for (llvm::Argument &argument : body.args())
    *local++ = &argument;
  for (llvm::Instruction &instruction : body.front()) {
    if (llvm::isa<llvm::FreezeInst>(instruction))
      *local++ = &instruction;
    if (auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
      const auto get = [=] { return cast<llvm::MetadataAsValue>(call->getArgOperand(1))->getMetadata(); };
      const auto set = [=](Metadata *to) {
        call->setArgOperand(1, llvm::MetadataAsValue::get(call->getContext(), to));
      };
      add(model, {Holder::Kind::CallOperand, Model::Empty}, {function, get, set, [] {}});
      add(model, {Holder::Kind::Attachment, Model::Empty},
          {function, [=] { return call->getMetadata("first"); },
           [=](Metadata *to) { call->setMetadata("first", cast<MDNode>(to)); },
           [=] {
             llvm::Instruction *copy = call->clone();
             call->setMetadata("first", nullptr);
             call->copyMetadata(*copy);
             copy->deleteValue();
           }});
    }
    for (llvm::DbgVariableRecord &first : llvm::filterDbgVars(instruction.getDbgRecordRange())) {
      const auto record = std::make_shared<llvm::DbgVariableRecord *>(&first);
      const auto relocate = [=] {
        llvm::DbgVariableRecord *copy = (*record)->clone();
        copy->insertAfter(*record);
        std::exchange(*record, copy)->eraseFromParent();
      };
      add(model, {Holder::Kind::RecordLocation, Model::Empty},
          {function, [=] { return (*record)->getRawLocation(); }, [=](Metadata *to) { (*record)->setRawLocation(to); },
           relocate});
      if (!first.isDbgAssign())
        continue;
      add(model, {Holder::Kind::RecordAddress, Ref::value(values::Poison)},
          {function, [=] { return (*record)->getRawAddress(); },
           [=](Metadata *to) { (*record)->setAddress(cast<llvm::ValueAsMetadata>(to)->getValue()); }, relocate});
      add(model, {Holder::Kind::RecordAssignId, {Ref::Kind::AssignId, 0}},
          {function, [=] { return (*record)->getRawAssignID(); },
           [=](Metadata *to) { (*record)->setAssignId(cast<llvm::DIAssignID>(to)); }, relocate});
    }
  }
}

void World::renew(unsigned value) {
  if (values::isLocal(value)) {
    auto *old = cast<llvm::Instruction>(valueList[value]);
    llvm::Instruction *fresh = old->clone();
    fresh->insertInto(old->getParent(), old->getIterator());
    old->eraseFromParent();
    valueList[value] = fresh;
    return;
  }
  if (valueList[value])
    cast<llvm::GlobalVariable>(valueList[value])->eraseFromParent();
  valueList[value] = new llvm::GlobalVariable(*module, llvm::Type::getInt8Ty(module.context()), false,
                                              llvm::GlobalValue::ExternalLinkage, nullptr, "v" + llvm::Twine(value));
}

Metadata *World::real(Ref ref) const {
  switch (ref.kind) {
  case Ref::Kind::String:
    return llvm::MDString::get(module.context(), ref.index == 0 ? "" : "text");
  case Ref::Kind::Value:
    return llvm::ValueAsMetadata::get(valueList[ref.index]);
  case Ref::Kind::Node:
    return nodes[ref.index];
  case Ref::Kind::AssignId:
    return assignIds[ref.index];
  default:
    return nullptr;
  }
}

Metadata *World::real(const Holder &holder) const {
  if (holder.ref.kind != Ref::Kind::ArgumentList)
    return real(holder.ref);
  llvm::SmallVector<llvm::ValueAsMetadata *> arguments;
  for (const unsigned value : holder.arguments)
    arguments.push_back(llvm::ValueAsMetadata::get(valueList[value]));
  return llvm::DIArgList::get(module.context(), arguments);
}

std::optional<Difference> World::compareNode(const Node &expected, unsigned index) {
  MDNode &node = *nodes[index];
  const auto differs = [&](const char *field, const std::string &what) {
    return Difference{std::string(expected.generic ? "GenericDINode/" : "MDTuple/") + field,
                      llvm::formatv("node {0}: expected {1}", index, what)};
  };
  if (expected.storage != Storage::Temporary && !watches[index])
    watches[index].reset(&node);
  if (watches[index] && watches[index].get() != &node)
    return differs("replaced", "it to live on, but its uses were replaced");
  const Storage storage = node.isUniqued()    ? Storage::Uniqued
                          : node.isDistinct() ? Storage::Distinct
                                              : Storage::Temporary;
  if (storage != expected.storage)
    return differs("storage", std::string(describe(expected.storage)) + ", got " + describe(storage));
  if (node.isResolved() != expected.resolved)
    return differs("resolved", expected.resolved ? "resolved, got unresolved" : "unresolved, got resolved");
  const llvm::SmallVector<Metadata *> operands(llvm::drop_begin(node.operands(), expected.generic));
  if (operands.size() != expected.operands.size())
    return differs("operand-count", llvm::formatv("{0} operands, got {1}", expected.operands.size(), operands.size()));
  for (unsigned operand = 0; operand < operands.size(); ++operand)
    if (operands[operand] != real(expected.operands[operand].ref))
      return differs("operand",
                     llvm::formatv("operand {0} to be {1}", operand, describe(expected.operands[operand].ref)));
  if (storage != Storage::Uniqued)
    return std::nullopt;
  const auto *generic = llvm::dyn_cast<llvm::GenericDINode>(&node);
  const MDNode *found = llvm::MDTuple::getIfExists(module.context(), operands);
  if (generic)
    found = llvm::GenericDINode::getIfExists(module.context(), generic->getTag(), generic->getHeader(), operands);
  if (found != &node)
    return differs("uniquing", "a search for its operands to find it");
  return std::nullopt;
}

std::optional<Difference> World::compare(const Model &model) {
  watches.resize(nodes.size());
  for (unsigned node = 0; node < nodes.size(); ++node)
    if (model.nodes[node].alive)
      if (std::optional<Difference> difference = compareNode(model.nodes[node], node))
        return difference;
  constexpr const char *kinds[] = {"handle",          "attachment",     "call-operand",
                                   "record-location", "record-address", "record-assign-id"};
  for (unsigned index = 0; index < holders.size(); ++index) {
    const Holder &expected = model.holders[index];
    const std::string kind = kinds[static_cast<int>(expected.kind)];
    if (holders[index].get() != real(expected))
      return Difference{kind + (expected.ref.kind == Ref::Kind::ArgumentList ? "/argument-list" : "/target"),
                        llvm::formatv("{0} {1}: expected it to point at {2}", kind, index, describe(expected.ref))};
  }
  for (unsigned value = 0; value < values::Count; ++value)
    if (const auto *wrapper = llvm::ValueAsMetadata::getIfExists(valueList[value]);
        valueList[value]->isUsedByMetadata() != (wrapper != nullptr) ||
        (wrapper && wrapper->getValue() != valueList[value]))
      return Difference{"value/wrapper", llvm::formatv("value {0}: expected it and its metadata to agree", value)};
  return std::nullopt;
}

} // namespace bitwring::oracle::tracking
