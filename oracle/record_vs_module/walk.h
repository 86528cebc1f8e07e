// The inside of the pairing walk. Each expect_*.cpp file says what the record of an object in memory should hold:
//
//   record.value("pointer", load.getPointerOperand());
//   record.number("volatile", load.isVolatile());
//
// Fields are named as in the schema and asked for in the record's order. One that repeats is asked for repeatedly.
#pragma once

#include "oracle/record_vs_module/pairing.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

namespace llvm {
class APInt;
class AttributeList;
class AttributeSet;
class Comdat;
class ConstantRange;
class DbgRecord;
class DILocation;
class Function;
class GlobalValue;
class Instruction;
class MDNode;
class Metadata;
class Type;
class Value;
} // namespace llvm

namespace bitwring::oracle::walk {

using records::Kind;
using records::NodeId;
using records::Space;

/// Something in memory that an id can stand for. The space tells its class.
struct Object {
  Space space = Space::None;
  const void *address = nullptr;
};

using Attachments = llvm::SmallVector<std::pair<unsigned, llvm::MDNode *>, 4>;

class Walk {
public:
  Walk(const records::Graph &file, const llvm::Module &inMemory);
  Pairing run() &&;

  const records::Graph &graph;
  const llvm::Module &module;

  /// Holds an operand to its object. The first use of an id settles what it stands for.
  void follow(NodeId user, std::string_view field, const records::Operand &operand, Object object);
  void mismatch(NodeId node, std::string_view what, std::string inFile, std::string inMemory,
                RecordMismatch::Is is = RecordMismatch::Is::Field, const void *operand = nullptr);
  /// The file has something that the walk is too old to follow.
  void doubtMetadata() { result.metadataInDoubt = true; }
  std::string describe(Object object) const;
  llvm::StringRef kindName(unsigned kind);
  llvm::StringRef syncScopeName(unsigned scope);

private:
  struct Use {
    NodeId user;
    std::string_view field;
    records::Operand operand;
    Object object;
  };

  void pairGlobals();
  void pairBody(NodeId body);
  void expectModule();
  void expectModuleMetadata();
  void expectBody(NodeId body, const llvm::Function &function);
  void expectTrailers(std::span<const NodeId> trailers, NodeId node, const llvm::Instruction &instruction,
                      NodeId &lastLocation);
  void expectAttachments(NodeId body, const llvm::Function &function);
  void expectNames(NodeId body, const llvm::Function &function);
  bool expectCount(NodeId node, std::string_view what, std::size_t inFile, std::size_t inMemory);

  void settle(const Use &use);
  void reject(const Use &use);
  void expectContents(NodeId node, Object object);
  void drain();
  void pairUnusedValueRecords();

  const void *&objectOf(NodeId node) { return result.objects[records::index(node)]; }
  template <typename T> const T *object(NodeId node) const { return result.object<T>(node); }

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
  llvm::SmallVector<llvm::StringRef> syncScopeNames;
};

/// Holds one record to its object. A field that the record ends before counts as zero, empty or null. When it goes out
/// of scope, an operand that nothing asked for is a mismatch.
class Record {
public:
  Record(Walk &running, NodeId subject);
  Record(const Record &) = delete;
  ~Record();

  Walk &walk;
  const NodeId node;

  /// Whether the next operand of this field is still to come.
  bool has(std::string_view field) const { return find(field) < operands.size(); }
  /// Consumes the field's next operand, if there is one.
  const records::Operand *take(std::string_view field);
  /// Leaves the operands that remain unchecked.
  void passOverAll() { next = operands.size(); }

  void number(std::string_view field, std::uint64_t value);
  void signedNumber(std::string_view field, std::int64_t value);
  /// Its words up to the last that is not zero, each as a signed number.
  void words(std::string_view field, const llvm::APInt &value);
  void bounds(std::string_view field, const llvm::ConstantRange &range);
  /// Parts that are not listed must be zero, unless they only tell the record's layout.
  void flags(std::string_view field, std::initializer_list<std::pair<std::string_view, std::uint64_t>> parts);
  /// By the name that the schema gives the number, so that the meaning is checked and not only the round trip.
  void choice(std::string_view field, std::string_view name);
  void text(std::string_view field, llvm::StringRef value);
  /// An id into a table of names, such as the sections.
  void name(std::string_view field, llvm::StringRef value);

  void link(std::string_view field, Object object);
  void type(std::string_view field, const llvm::Type *type) { link(field, {Space::Type, type}); }
  void metadata(std::string_view field, const llvm::Metadata *metadata) { link(field, {Space::Metadata, metadata}); }
  /// Sees blocks and wrapped metadata for what they are.
  void value(std::string_view field, const llvm::Value *value);
  void attributes(llvm::AttributeList list);
  void attachments(const Attachments &attached);
  /// The type that the graph worked out for the value.
  void resultType(const llvm::Type *type);

private:
  std::size_t find(std::string_view field) const;
  void passOver(std::size_t end);

  const records::Row &row;
  std::span<const records::Operand> operands;
  std::size_t next = 0;
};

// The kind of record that an object is written as, or UnknownRecord for one newer than the walk.
Kind kindOf(const llvm::Type &type);
Kind kindOfConstant(const llvm::Value &value);
Kind kindOf(const llvm::Instruction &instruction);
Kind kindOf(const llvm::Metadata &metadata);

void expectType(Record &record, const llvm::Type &type);
void expectGlobal(Record &record, const llvm::GlobalValue &global);
/// Inline assembly counts as a constant.
void expectConstant(Record &record, const llvm::Value &value);
void expectAttributeList(Record &record, llvm::AttributeList list);
void expectAttributeGroup(Record &record, llvm::AttributeSet group);
void expectComdat(Record &record, const llvm::Comdat &comdat);
void expectInstruction(Record &record, const llvm::Instruction &instruction);
void expectDebugRecord(Record &record, const llvm::DbgRecord &debug);
/// The fields that an instruction's location and a DILocation node have in common.
void expectLocation(Record &record, const llvm::DILocation &location);
void expectMetadata(Record &record, const llvm::Metadata &metadata);

/// The wrapping, exactness and fast-math flags of an instruction or constant expression, as the format packs them.
std::uint64_t operatorFlags(const llvm::Value &value);
/// The schema names the floating-point operators after the integer ones whose numbers they share.
std::string_view binaryOpcodeName(unsigned opcode);

} // namespace bitwring::oracle::walk
