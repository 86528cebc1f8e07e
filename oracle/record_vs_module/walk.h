// The inside of the pairing walk.
#pragma once

#include "oracle/bindings/bindings.h"
#include "oracle/record_vs_module/pairing.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

namespace llvm {
class AttributeList;
class Function;
} // namespace llvm

namespace bitwring::oracle::walk {

using bindings::kindOf;
using records::FieldId;
using records::Kind;
using records::NodeId;
using records::Space;

/// Something in memory that an id can stand for. The space tells its class.
struct Object {
  Space space = Space::None;
  const void *address = nullptr;
};

class Walk {
public:
  Walk(const records::Graph &file, const llvm::Module &inMemory);
  Pairing run() &&;

private:
  struct Use {
    NodeId user;
    std::string_view field;
    records::Operand operand;
    Object object;
  };

  // fields.cpp
  /// Holds each field of a record to what its binding finds in the object.
  void expectFields(NodeId node, const void *object);
  void expectFlags(NodeId node, const records::Field &field, const bindings::Binding &binding, const void *object);
  /// False if the two differ in a way that says nothing of the operands after them.
  bool expectOperand(NodeId node, const records::Field &field, const records::Operand *operand,
                     const bindings::Held *held);
  /// The type that the graph worked out for the value.
  void expectResultType(NodeId node, const llvm::Value &value);

  // walk_module.cpp
  void pairGlobals();
  void pairBody(NodeId body);
  void expectModule();
  void expectModuleMetadata();
  void expectBody(NodeId body, const llvm::Function &function);
  void expectTrailers(std::span<const NodeId> trailers, NodeId node, const llvm::Instruction &instruction,
                      NodeId &lastLocation);
  void expectAttached(NodeId node, llvm::ArrayRef<std::pair<unsigned, llvm::MDNode *>> attached);
  void expectAttachments(NodeId body, const llvm::Function &function);
  void expectNames(NodeId body, const llvm::Function &function);
  bool expectCount(NodeId node, std::string_view what, std::size_t inFile, std::size_t inMemory);

  // pairing.cpp
  /// Holds an operand to its object. The first use of an id settles what it stands for.
  void follow(NodeId user, std::string_view field, const records::Operand &operand, Object object);
  void mismatch(NodeId node, std::string_view what, std::string inFile, std::string inMemory,
                RecordMismatch::Is is = RecordMismatch::Is::Field, const void *operand = nullptr);
  /// The file has something that the bindings are too old to follow.
  void doubtMetadata() { result.metadataInDoubt = true; }
  std::string describe(Object object) const;
  void settle(const Use &use);
  void reject(const Use &use);
  void expectContents(NodeId node, Object object);
  void expectSlots(NodeId list, llvm::AttributeList attributes);
  void drain();
  void pairUnusedValueRecords();

  const void *&objectOf(NodeId node) { return result.objects[records::index(node)]; }
  template <typename T> const T *object(NodeId node) const { return result.object<T>(node); }

  const records::Graph &graph;
  const llvm::Module &module;
  Pairing result;
  /// Uses whose targets are not paired yet. Forward references wait, so that they are held to what others settled.
  std::vector<Use> pending, forward;
  /// Nodes whose object has proved wrong. More uses of them would only repeat that.
  std::vector<bool> disputed;
  llvm::DenseMap<const void *, NodeId> nodes;
  std::vector<RecordMismatch> duplicates;
  std::vector<NodeId> bodies;
  std::size_t mismatchCount = 0;
  llvm::SmallVector<llvm::StringRef, 48> kindNames;
};

} // namespace bitwring::oracle::walk
