// Gives each instruction and constant of a body its value, lane by lane.
#include "oracle/intrinsics/evaluate.h"

#include "oracle/intrinsics/arithmetic.h"
#include "records/edits/facts.h"
#include "records/graph/describe.h"
#include "records/graph/integers.h"

#include <map>

namespace bitwring::oracle::lanes {

using namespace records;
using llvm::APInt;

namespace {

/// Where the memory begins, so that no parameter is null.
constexpr std::uint64_t Origin = 0x1000;

/// "sadd.sat" for "llvm.sadd.sat.v4i32". No target-independent name has a digit of its own.
std::string_view withoutTypes(std::string_view name) {
  name.remove_prefix(std::min(name.find('.') + 1, name.size()));
  return name.substr(0, name.rfind('.', name.find_first_of("0123456789")));
}

class Evaluator {
public:
  Evaluator(const Graph &subject, std::string &bytes) : graph(subject), memory(bytes) {}

  Evaluated run(NodeId body, const std::vector<Value> &arguments) && {
    auto argument = arguments.begin();
    for (const NodeId node : graph.children(body))
      if (graph.kind(node) == Kind::Argument)
        values[node] = *argument++;
      else if (graph.kind(node) == Kind::Ret)
        outcome.result = valueOf(graph.linkOf(node, FieldId::Value));
      else if (graph.row(node).is(trait::Instruction))
        valueOf(node);
    return std::move(outcome);
  }

private:
  using Result = std::optional<Value>;

  const Value &valueOf(NodeId node) {
    // An entry is there from the start, which ends a cycle.
    if (const auto [entry, isNew] = values.try_emplace(node); isNew && node != NodeId::None) {
      Result known = compute(node);
      entry->second = known ? std::move(*known) : standIn(node);
    }
    return values[node];
  }
  const Value &operand(NodeId node, FieldId field) { return valueOf(graph.linkOf(node, field)); }
  Shape shapeOf(NodeId value) const { return {graph, graph.type(value)}; }

  Value standIn(NodeId node) {
    const NodeId callee = graph.linkOf(node, FieldId::Callee);
    outcome.unknown.emplace_back(callee == NodeId::None ? graph.row(node).name : nameOfGlobal(graph, callee));
    Digest digest;
    digest.add(outcome.unknown.back());
    digest.add(graph.numberOf(node, FieldId::Opcode));
    for (const Operand &each : graph.operands(node))
      if (graph.isValue(each.node()) && each.node() != callee)
        digest.add(graph, graph.type(each.node()), valueOf(each.node()));
    outcome.unseen.add(digest.word());
    Random random(digest.word());
    return makeValue(graph, graph.type(node), [&](const Shape &shape) { return Lane{chooseLane(shape, random)}; });
  }

  /// A scalar operand stands for each lane. Poison in an operand is poison in the result.
  template <typename Operation> Result eachLane(NodeId node, std::vector<NodeId> operands, Operation operation) {
    Value result;
    std::vector<APInt> bits;
    for (unsigned i = 0; i < shapeOf(node).count; ++i, bits.clear()) {
      bool isPoison = false;
      for (const NodeId each : operands) {
        const std::vector<Lane> &all = valueOf(each).lanes;
        if (all.empty())
          return std::nullopt;
        bits.push_back(all[i % all.size()].bits);
        isPoison |= all[i % all.size()].isPoison;
      }
      const std::optional<Lane> lane = operation(bits);
      if (!lane)
        return std::nullopt;
      result.lanes.push_back({lane->bits, lane->isPoison || isPoison});
    }
    return result;
  }

  Result compute(NodeId node) {
    const NodeId lhs = graph.linkOf(node, FieldId::Lhs), rhs = graph.linkOf(node, FieldId::Rhs),
                 only = graph.linkOf(node, FieldId::Value);
    const std::string_view opcode = enumeratorOf(graph, node, FieldId::Opcode);
    switch (graph.kind(node)) {
    case Kind::Binop:
    case Kind::ConstBinop:
      return eachLane(node, {lhs, rhs}, [&](auto &x) { return binary(opcode, shapeOf(node), x[0], x[1]); });
    case Kind::Unop:
      return eachLane(node, {only}, [&](auto &x) { return intrinsic(opcode, shapeOf(node), x); });
    case Kind::Cast:
    case Kind::ConstCast:
      if (opcode == "bitcast")
        return bitcast(valueOf(only), shapeOf(node));
      return eachLane(node, {only}, [&](auto &x) { return cast(opcode, shapeOf(only), shapeOf(node), x[0]); });
    case Kind::Compare:
    case Kind::ConstCompare:
      return eachLane(node, {lhs, rhs}, [&](auto &x) {
        return Lane{APInt(1, compare(graph.numberOf(node, FieldId::Predicate), shapeOf(lhs), x[0], x[1]))};
      });
    case Kind::Select:
    case Kind::ConstSelect:
      return select(node);
    case Kind::Shuffle:
    case Kind::ConstShuffle:
    case Kind::ConstShuffleEx:
      return pick(node, {lhs, rhs}, operand(node, FieldId::Mask));
    case Kind::ExtractElement:
    case Kind::ConstExtractElement:
      return pick(node, {graph.linkOf(node, FieldId::Vector)}, operand(node, FieldId::Index));
    case Kind::InsertElement:
    case Kind::ConstInsertElement:
    case Kind::ExtractValue:
    case Kind::InsertValue:
      return part(node);
    case Kind::Load:
      return access(graph.linkOf(node, FieldId::Pointer), node, {});
    case Kind::Store:
      return access(graph.linkOf(node, FieldId::Pointer), only, {.stores = true});
    case Kind::Call:
      return call(node);
    default:
      return constant(node);
    }
  }

  Result constant(NodeId node) {
    const Kind kind = graph.kind(node);
    if (kind == Kind::ConstAggregate) {
      Value whole;
      for (const Operand &element : graph.operands(node))
        if (const Value &value = valueOf(element.node()); graph.kind(graph.type(node)) == Kind::TypeVector)
          whole.lanes.insert(whole.lanes.end(), value.lanes.begin(), value.lanes.end());
        else
          whole.members.push_back(value);
      return whole;
    }
    if (!isUndefined(kind) && !isAnyOf(kind, {Kind::ConstNull, Kind::ConstInteger, Kind::ConstWideInteger,
                                              Kind::ConstFloat, Kind::ConstData}))
      return std::nullopt;
    std::size_t position = 0;
    return makeValue(graph, graph.type(node), [&](const Shape &shape) {
      Words words = kind == Kind::ConstFloat || kind == Kind::ConstData
                        ? Words{graph.numberAt(node, kind == Kind::ConstData ? position++ : 0)}
                        : wideInteger(graph.operands(node), shape.bits);
      words.push_back(0);
      return Lane{APInt(shape.bits, words), isUndefined(kind)};
    });
  }

  static Value bitcast(Value value, const Shape &to) {
    Value result = unpacked(packed(value), to);
    for (Lane &lane : value.lanes)
      lane.bits = lane.isPoison ? APInt::getAllOnes(lane.bits.getBitWidth()) : APInt(lane.bits.getBitWidth(), 0);
    const Value poisoned = unpacked(packed(value), to);
    for (unsigned i = 0; i < to.count; ++i)
      result.lanes[i].isPoison = !poisoned.lanes[i].bits.isZero();
    return result;
  }

  Result select(NodeId node) {
    const std::vector<Lane> &conditions = operand(node, FieldId::Condition).lanes;
    Value result = operand(node, FieldId::IfFalse);
    for (std::size_t i = 0; i < result.lanes.size(); ++i) {
      const Lane &condition = conditions[i % conditions.size()];
      if (!condition.bits.isZero())
        result.lanes[i] = operand(node, FieldId::IfTrue).lanes[i];
      result.lanes[i].isPoison |= condition.isPoison;
    }
    return result.members.empty() ? Result(result) : std::nullopt;
  }

  Value pick(NodeId node, std::initializer_list<NodeId> sources, const Value &places) {
    std::vector<Lane> all;
    for (const NodeId source : sources)
      all.insert(all.end(), valueOf(source).lanes.begin(), valueOf(source).lanes.end());
    Value result;
    for (const Lane &place : places.lanes)
      result.lanes.push_back(place.isPoison || place.bits.uge(all.size()) ? Lane{APInt(shapeOf(node).bits, 0), true}
                                                                          : all[place.bits.getZExtValue()]);
    return result;
  }

  Result part(NodeId node) {
    if (graph.find(node, FieldId::Vector)) {
      Value whole = operand(node, FieldId::Vector);
      const Lane &place = operand(node, FieldId::Index).lanes.front();
      if (place.isPoison || place.bits.uge(whole.lanes.size()))
        return std::nullopt;
      whole.lanes[place.bits.getZExtValue()] = operand(node, FieldId::Element).lanes.front();
      return whole;
    }
    Value whole = operand(node, FieldId::Aggregate);
    const std::uint64_t place = graph.numberOf(node, FieldId::Indices);
    if (graph.operandsOf(node, FieldId::Indices).size() != 1 || place >= whole.members.size())
      return std::nullopt;
    if (graph.kind(node) == Kind::ExtractValue)
      return whole.members[place];
    whole.members[place] = operand(node, FieldId::Value);
    return whole;
  }

  struct Access {
    bool stores = false;
    /// The lanes that the mask chooses lie side by side in memory.
    bool isDense = false;
    NodeId mask = NodeId::None, otherwise = NodeId::None;
  };

  /// `value` is what is stored, or the load itself.
  Result access(NodeId pointer, NodeId value, const Access &how) {
    const Shape shape = shapeOf(value);
    const std::size_t size = shape.bits / 8;
    std::uint64_t at = valueOf(pointer).lanes.front().bits.getZExtValue() - Origin;
    if (shape.bits % 8 != 0 || !isPlain(graph, graph.type(value)) || at >= memory.size() ||
        at + size * shape.count > memory.size() || (how.stores && !valueOf(value).members.empty()))
      return std::nullopt;
    Value loaded;
    for (unsigned i = 0; i < shape.count; ++i) {
      const bool isOn = how.mask == NodeId::None || !valueOf(how.mask).lanes[i].bits.isZero();
      auto *place = reinterpret_cast<std::uint8_t *>(memory.data() + at);
      if (how.stores && isOn)
        llvm::StoreIntToMemory(valueOf(value).lanes[i].bits, place, size);
      else if (!how.stores && isOn)
        llvm::LoadIntFromMemory(loaded.lanes.emplace_back(APInt(shape.bits, 0)).bits, place, size);
      else if (!how.stores)
        loaded.lanes.push_back(valueOf(how.otherwise).lanes[i]);
      at += isOn || !how.isDense ? size : 0;
    }
    return loaded;
  }

  Result call(NodeId node) {
    const std::string_view name = withoutTypes(nameOfGlobal(graph, graph.linkOf(node, FieldId::Callee)));
    std::vector<NodeId> arguments;
    for (const Operand &argument : graph.operandsOf(node, FieldId::Arguments))
      arguments.push_back(argument.node());
    const bool loads = name == "masked.load" || name == "masked.expandload",
               stores = name == "masked.store" || name == "masked.compressstore";
    if (!loads && !stores)
      return arguments.empty() ? std::nullopt
                               : eachLane(node, arguments, [&](auto &x) { return intrinsic(name, shapeOf(node), x); });
    // Up to LLVM 21, the alignment is an operand after the pointer.
    if (arguments.size() == 4)
      outcome.unseen.add(integerValue(graph, arguments[loads ? 1 : 2]).value_or(0));
    const bool isDense = name != "masked.load" && name != "masked.store";
    return loads ? access(arguments[0], node, {false, isDense, arguments.end()[-2], arguments.back()})
                 : access(arguments[1], arguments[0], {true, isDense, arguments.back()});
  }

  const Graph &graph;
  std::string &memory;
  std::map<NodeId, Value> values;
  Evaluated outcome;
};

} // namespace

Operands::Operands(const Graph &graph, NodeId body, std::uint64_t seed) {
  for (const NodeId node : graph.children(body)) {
    if (graph.kind(node) != Kind::Argument)
      continue;
    Random random(seed * 64 + values.size());
    const std::uint64_t address = Origin + memory.size();
    values.push_back(makeValue(graph, graph.type(node), [&](const Shape &shape) {
      return Lane{shape.isPointer ? APInt(shape.bits, address) : chooseLane(shape, random)};
    }));
    for (std::size_t i = 0; i < SlotBytes; ++i)
      memory += static_cast<char>(random.next());
  }
}

Evaluated evaluate(const Graph &graph, NodeId body, Operands &operands) {
  return Evaluator(graph, operands.memory).run(body, operands.values);
}

} // namespace bitwring::oracle::lanes
