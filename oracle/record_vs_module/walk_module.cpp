// The part of the pairing walk that follows the file's own order: globals, bodies and what is said about them.
#include "oracle/record_vs_module/walk.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ValueSymbolTable.h"

namespace bitwring::oracle::walk {

using namespace llvm;
namespace trait = records::trait;

bool Walk::expectCount(NodeId node, std::string_view what, std::size_t inFile, std::size_t inMemory) {
  if (inFile != inMemory) {
    mismatch(node, what, std::to_string(inFile), std::to_string(inMemory));
    doubtMetadata();
  }
  return inFile == inMemory;
}

void Walk::pairGlobals() {
  const auto pairAll = [&](Kind kind, std::string_view what, const auto &globals) {
    SmallVector<NodeId, 16> records;
    copy_if(graph.children(graph.module()), std::back_inserter(records),
            [&](NodeId node) { return graph.kind(node) == kind; });
    if (expectCount(graph.module(), what, records.size(), std::distance(globals.begin(), globals.end())))
      for (const auto &[node, global] : zip(records, globals))
        objectOf(node) = static_cast<const Value *>(&global);
  };
  pairAll(Kind::GlobalVariable, "variables", module.globals());
  pairAll(Kind::Function, "functions", module.functions());
  pairAll(Kind::Alias, "aliases", module.aliases());
  pairAll(Kind::IFunc, "ifuncs", module.ifuncs());
}

void Walk::pairBody(NodeId body) {
  const auto *function = cast_or_null<Function>(object<Value>(graph.linkOf(body, FieldId::Function)));
  if (!function)
    return;
  objectOf(body) = static_cast<const Value *>(function);
  if (function->isMaterializable())
    return mismatch(body, "unread-body", "a body", "a function that is still to be read", RecordMismatch::Is::Leftover);

  std::size_t arguments = 0, blocks = 0, count = 0;
  for (const NodeId node : graph.children(body)) {
    arguments += graph.kind(node) == Kind::Argument;
    blocks += graph.kind(node) == Kind::BasicBlock;
    count += graph.row(node).is(trait::Instruction);
  }
  const auto inMemory = instructions(function);
  if (!expectCount(body, "arguments", arguments, function->arg_size()) ||
      !expectCount(body, "blocks", blocks, function->size()) ||
      !expectCount(body, "instructions", count, std::distance(inMemory.begin(), inMemory.end())))
    return;

  const Argument *argument = function->arg_begin();
  auto block = function->begin();
  auto instruction = inMemory.begin();
  for (const NodeId node : graph.children(body)) {
    if (graph.kind(node) == Kind::Argument)
      objectOf(node) = static_cast<const Value *>(argument++);
    else if (graph.kind(node) == Kind::BasicBlock)
      objectOf(node) = static_cast<const Value *>(&*block++);
    else if (graph.row(node).is(trait::Instruction))
      objectOf(node) = static_cast<const Value *>(&*instruction++);
  }
  bodies.push_back(body);
}

void Walk::expectModule() {
  for (const Kind kind : {Kind::Triple, Kind::DataLayout, Kind::ModuleAsm, Kind::SourceFilename}) {
    bindings::HeldList held;
    bindings::bindingsOf(rowOf(kind)).front().whole(&module, held);
    const std::string_view inFile = graph.textOf(graph.child(graph.module(), kind), FieldId::Text);
    if (inFile != held.front().text)
      mismatch(graph.module(), rowOf(kind).name, inQuotes(inFile), inQuotes(*held.front().text));
  }
  for (const NodeId node : graph.children(graph.module()))
    if (graph.row(node).is(trait::Global) && objectOf(node)) {
      expectResultType(node, *object<Value>(node));
      expectFields(node, objectOf(node));
    }
  expectModuleMetadata();
  drain();
}

void Walk::expectModuleMetadata() {
  SmallVector<NodeId> named;
  std::size_t attached = 0;
  for (const NodeId node : graph.children(graph.child(graph.module(), Kind::MetadataBlock))) {
    if (graph.kind(node) == Kind::MdNamed)
      named.push_back(node);
    if (graph.kind(node) != Kind::GlobalAttachment)
      continue;
    ++attached;
    if (const auto *global = dyn_cast_or_null<GlobalObject>(object<Value>(graph.linkOf(node, FieldId::Global)))) {
      SmallVector<std::pair<unsigned, MDNode *>> attachments;
      global->getAllMetadata(attachments);
      expectAttached(node, attachments);
    }
  }
  expectCount(graph.module(), "global-attachments", attached,
              count_if(module.global_values(), [](const GlobalValue &value) {
                const auto *global = dyn_cast<GlobalObject>(&value);
                return global && global->hasMetadata() && (!isa<Function>(global) || global->isDeclaration());
              }));

  if (!expectCount(graph.module(), "named-metadata", named.size(), module.named_metadata_size()))
    return;
  for (const auto &[node, list] : zip(named, module.named_metadata()))
    expectFields(node, &list);
}

void Walk::expectBody(NodeId body, const Function &function) {
  const std::span<const NodeId> children = graph.children(body);
  NodeId lastLocation = NodeId::None;
  SmallVector<NodeId> bundles;
  for (std::size_t at = 0; at < children.size(); ++at) {
    const NodeId node = children[at];
    if (graph.kind(node) == Kind::Argument)
      expectResultType(node, *object<Value>(node));
    else if (graph.kind(node) == Kind::OperandBundle)
      bundles.push_back(node);
    if (!graph.row(node).is(trait::Instruction))
      continue;

    const auto &instruction = cast<Instruction>(*object<Value>(node));
    const Kind kind = kindOf(instruction);
    if (kind == graph.kind(node)) {
      expectResultType(node, instruction);
      expectFields(node, objectOf(node));
    } else {
      doubtMetadata();
      if (kind != Kind::UnknownRecord)
        mismatch(node, "kind", std::string(graph.row(node).name), std::string(rowOf(kind).name));
    }

    const auto *call = dyn_cast<CallBase>(&instruction);
    if (expectCount(node, "bundles", bundles.size(), call ? call->getNumOperandBundles() : 0))
      for (const auto &[position, bundle] : enumerate(bundles)) {
        objectOf(bundle) = objectOf(node);
        const OperandBundleUse use = call->getOperandBundleAt(position);
        expectFields(bundle, &use);
      }
    bundles.clear();

    std::size_t trailers = 0;
    while (at + 1 + trailers < children.size() && graph.row(children[at + 1 + trailers]).is(trait::Trailer))
      ++trailers;
    expectTrailers(children.subspan(at + 1, trailers), node, instruction, lastLocation);
    drain();
  }
  expectAttachments(body, function);
  expectNames(body, function);
  drain();
}

void Walk::expectTrailers(std::span<const NodeId> trailers, NodeId node, const Instruction &instruction,
                          NodeId &lastLocation) {
  const Kind first = trailers.empty() ? Kind::UnknownRecord : graph.kind(trailers.front());
  const bool isLocated = first == Kind::DebugLoc || first == Kind::DebugLocAgain;
  if (first == Kind::DebugLoc)
    lastLocation = trailers.front();
  const auto *location = dyn_cast_or_null<DILocation>(instruction.getDebugLoc().getAsMDNode());
  if (isLocated != (location != nullptr) || (isLocated && lastLocation == NodeId::None)) {
    mismatch(node, "location", isLocated ? "a location" : "none", location ? "a location" : "none");
    doubtMetadata();
  } else if (location) {
    objectOf(lastLocation) = objectOf(node);
    expectFields(lastLocation, static_cast<const Metadata *>(location));
  }

  const auto records = instruction.getDbgRecordRange();
  trailers = trailers.subspan(isLocated);
  if (!expectCount(node, "debug-records", trailers.size(), std::distance(records.begin(), records.end())))
    return;
  for (const auto &[trailer, debug] : zip(trailers, records)) {
    objectOf(trailer) = &debug;
    const records::Row &row = graph.row(trailer);
    if (kindOf(debug) == (row.kind == Kind::DebugValueSimple ? Kind::DebugValue : row.kind))
      expectFields(trailer, &debug);
    else
      mismatch(trailer, "kind", std::string(row.name), std::string(rowOf(kindOf(debug)).name));
  }
}

void Walk::expectAttached(NodeId node, ArrayRef<std::pair<unsigned, MDNode *>> attached) {
  if (kindNames.empty())
    module.getMDKindNames(kindNames);
  bindings::Attachments named;
  for (const auto &[kind, attachment] : attached)
    named.emplace_back(kind < kindNames.size() ? kindNames[kind] : "?", attachment);
  expectFields(node, &named);
}

void Walk::expectAttachments(NodeId body, const Function &function) {
  const std::span<const NodeId> records = graph.children(graph.child(body, Kind::AttachmentsBlock));
  for (const NodeId node : records) {
    SmallVector<std::pair<unsigned, MDNode *>> attachments;
    const records::Operand *target = graph.find(node, FieldId::Instruction);
    objectOf(node) = objectOf(target ? target->node() : body);
    if (!target)
      function.getAllMetadata(attachments);
    else if (const auto *instruction = dyn_cast_or_null<Instruction>(object<Value>(node)))
      instruction->getAllMetadataOtherThanDebugLoc(attachments);
    expectAttached(node, attachments);
  }
  const auto isAttached = [](const Instruction &instruction) { return instruction.hasMetadataOtherThanDebugLoc(); };
  expectCount(body, "attachments", records.size(),
              function.hasMetadata() + count_if(instructions(function), isAttached));
}

void Walk::expectNames(NodeId body, const Function &function) {
  const std::span<const NodeId> records = graph.children(graph.child(body, Kind::ValueSymbolsBlock));
  for (const NodeId node : records) {
    const NodeId named = graph.linkAt(node, 0);
    objectOf(node) = objectOf(named);
    if (objectOf(node))
      expectFields(node, objectOf(node));
    else
      mismatch(node, "name", inQuotes(graph.textOf(node, FieldId::Name)), "nothing");
  }
  expectCount(body, "names", records.size(),
              function.getValueSymbolTable() ? function.getValueSymbolTable()->size() : 0);
}

} // namespace bitwring::oracle::walk
