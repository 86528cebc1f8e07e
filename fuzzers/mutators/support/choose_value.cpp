// Chooses types, constants and values: some that the module has, and new ones of every kind.
#include "fuzzers/mutators/support/mutation.h"
#include "records/bitstream/bits.h"
#include "records/edits/copy.h"
#include "records/edits/flow.h"

namespace bitwring::mutators {
namespace {

constexpr unsigned MaxDepth = 3;
/// Beyond these, a constant is only ever null or undefined: it would cost too much to write out.
constexpr std::uint64_t MaxElements = 9, MaxWidth = 1024;

std::uint64_t maskOf(std::uint64_t width) { return width >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << width) - 1; }

} // namespace

Operand Mutation::freshName(Kind kind, NodeId body) {
  std::string name = "_" + chooseName(random);
  std::erase(name, '.');
  while (isNameTaken(graph, kind, name, body))
    name += static_cast<char>(random.between('a', 'z'));
  return text(name);
}

NodeId Mutation::chooseIntegerType() {
  if (random.oneIn(40))
    return integerType(random.pick({255, 256, 257, 65536, 1 << 23}));
  return integerType(random.oneIn(2) ? random.pick({1, 8, 16, 32, 64})
                                     : random.pick({2, 7, 31, 33, 63, 65, 127, 128, 129}));
}

NodeId Mutation::chooseFloatType() {
  const Kind kind = random.pick({Kind::TypeHalf, Kind::TypeBFloat, Kind::TypeFloat, Kind::TypeDouble, Kind::TypeX86Fp80,
                                 Kind::TypeFp128, Kind::TypePpcFp128});
  return type(writes(rowOf(kind)) ? kind : Kind::TypeFloat);
}

NodeId Mutation::maybeVector(NodeId scalar) {
  if (!random.oneIn(4) || scalarBits(graph, scalar) > MaxWidth)
    return scalar;
  Givens givens{{FieldId::Length, random.pick({1, 2, 3, 4, 8})}, {FieldId::Element, scalar}};
  if (random.oneIn(4) && release() >= Release{12})
    givens.emplace_back(FieldId::Scalable, 1);
  return type(Kind::TypeVector, givens);
}

NodeId Mutation::chooseType(unsigned depth) {
  if (random.oneIn(2)) {
    const NodeId old = random.pick(graph.children(graph.child(graph.module(), Kind::TypesBlock)));
    if (isPlain(graph, old))
      return old;
  }
  NodeId chosen = None;
  switch (random.below(depth < MaxDepth ? 9 : 6)) {
  case 0:
  case 1:
    chosen = maybeVector(chooseIntegerType());
    break;
  case 2:
  case 3:
    chosen = maybeVector(chooseFloatType());
    break;
  case 4:
  case 5:
    chosen = maybeVector(pointerType(integerType(8), random.oneIn(3) ? chooseNumber(random, 0xFFFFFF) : 0));
    break;
  case 6:
    chosen =
        type(Kind::TypeArray, {{FieldId::Length, random.oneIn(12) ? chooseNumber(random, 1ULL << 33) : random.below(5)},
                               {FieldId::Element, chooseType(depth + 1)}});
    break;
  default: {
    Givens givens{{FieldId::Packed, random.oneIn(3)}};
    for (std::uint64_t left = random.below(4); left > 0; --left)
      givens.emplace_back(FieldId::Members, chooseType(depth + 1));
    if (random.oneIn(2))
      givens.emplace_back(FieldId::Name, random.oneIn(4) ? text({}) : freshName(Kind::TypeNamedStruct));
    chosen = type(givens.back().field == FieldId::Name ? Kind::TypeNamedStruct : Kind::TypeStruct, givens);
  }
  }
  return isPlain(graph, chosen) ? chosen : integerType(32);
}

NodeId Mutation::chooseArgumentType() {
  if (random.oneIn(12) && writes(rowOf(Kind::TypeTarget))) {
    Givens givens{{FieldId::Name, freshName(Kind::TypeTarget)}};
    for (std::uint64_t left = random.below(3); left > 0; --left)
      givens.emplace_back(FieldId::Types, random.oneIn(4) ? type(Kind::TypeVoid) : chooseType(1));
    for (std::uint64_t left = random.below(3); left > 0; --left)
      givens.emplace_back(FieldId::Integers, chooseNumber(random, 0xFFFFFFFF));
    return type(Kind::TypeTarget, givens);
  }
  return random.oneIn(6) ? maybeVector(integerType(8)) : chooseType();
}

NodeId Mutation::chooseFunctionType() {
  Givens givens{{FieldId::Variadic, random.oneIn(4)},
                {FieldId::Result, random.oneIn(3) ? type(Kind::TypeVoid) : chooseArgumentType()}};
  for (std::uint64_t left = random.below(4); left > 0; --left)
    givens.emplace_back(FieldId::Parameters, chooseArgumentType());
  return type(Kind::TypeFunction, givens);
}

std::vector<std::uint64_t> Mutation::chooseWords(std::uint64_t width) {
  std::vector<std::uint64_t> words(random.between(1, (width + 63) / 64));
  for (std::size_t i = 0; i < words.size(); ++i)
    words[i] = chooseNumber(random, maskOf(width - 64 * i));
  while (words.size() > 1 && words.back() == 0)
    words.pop_back();
  for (std::uint64_t &word : words)
    word = packSigned(static_cast<std::int64_t>(word));
  return words;
}

NodeId Mutation::chooseAddress(NodeId type, NodeId body, unsigned depth) {
  const auto add = [&](Kind kind, const Givens &givens) {
    return writes(rowOf(kind)) ? place(make(kind, givens, type), body) : None;
  };
  const NodeId global = pick([&](NodeId node) { return graph.row(node).is(trait::Global) && isOrdinaryValue(node); });
  const bool fits = sameType(graph, graph.type(global), type);
  switch (random.below(9)) {
  case 0:
  case 1: {
    const NodeId block = pick([&](NodeId node) { return isLaterBlock(graph, node); });
    const NodeId function = graph.linkAt(graph.parent(block), 0);
    if (block == None ||
        !sameType(graph, type, pointerType(integerType(8), *addressSpace(graph, graph.type(function)))))
      return None;
    return add(Kind::ConstBlockAddress,
               {{FieldId::ValueType, graph.type(function)}, {FieldId::Function, function}, {FieldId::Block, block}});
  }
  case 2:
    if (!fits || graph.kind(global) != Kind::Function)
      return None;
    return add(random.oneIn(2) ? Kind::ConstNoCfi : Kind::ConstDsoLocalEquivalent,
               {{FieldId::ValueType, type}, {FieldId::Value, global}});
  case 3:
    if (!fits || hasTypedPointers())
      return None;
    return add(writes(rowOf(Kind::ConstPtrAuth)) ? Kind::ConstPtrAuth : Kind::ConstPtrAuth2,
               {{FieldId::Pointer, global},
                {FieldId::Key, integer(integerType(32), random.below(4))},
                {FieldId::Discriminator, integer(integerType(64), chooseNumber(random))},
                {FieldId::Address, random.oneIn(2) ? global : constant(type)},
                {FieldId::Deactivation, constant(pointerType(None))}});
  case 4: {
    if (!fits || hasTypedPointers())
      return None;
    const NodeId indexType = integerType(random.pick({8, 32, 64}));
    Givens givens{{FieldId::SourceType, chooseType(depth + 1)},
                  {FieldId::Flags, random.pick({0, 2, 3, 4, 6, 7})},
                  {FieldId::OperandTypes, type},
                  {FieldId::Operands, global},
                  {FieldId::OperandTypes, indexType},
                  {FieldId::Operands, integer(indexType, random.between(1, 127))}};
    return add(writes(rowOf(Kind::ConstGep)) ? Kind::ConstGep
               : random.oneIn(2)             ? Kind::ConstGepOld
                                             : Kind::ConstInboundsGep,
               givens);
  }
  case 5:
    return add(Kind::ConstCast, {{FieldId::Opcode, valueOf(rowOf(Kind::ConstCast), FieldId::Opcode, "inttoptr")},
                                 {FieldId::ValueType, integerType(64)},
                                 {FieldId::Value, integer(integerType(64), chooseNumber(random) | 1)}});
  default:
    if (global == None || fits)
      return global;
    const bool sameSpace = addressSpace(graph, graph.type(global)) == addressSpace(graph, type);
    if (!sameSpace && hasTypedPointers())
      return None;
    return add(Kind::ConstCast, {{FieldId::Opcode, valueOf(rowOf(Kind::ConstCast), FieldId::Opcode,
                                                           sameSpace ? "bitcast" : "addrspacecast")},
                                 {FieldId::ValueType, graph.type(global)},
                                 {FieldId::Value, global}});
  }
}

NodeId Mutation::chooseScalar(NodeId type, NodeId body, unsigned depth) {
  const auto add = [&](Kind kind, const Givens &givens) { return place(make(kind, givens, type), body); };
  const std::uint64_t width = scalarBits(graph, type);
  if (isFloat(graph, type)) {
    // The integer bit of an x86_fp80 must be set, unless the exponent is zero.
    const std::uint64_t forced = width == 80 ? std::uint64_t{3} << 47 : 0;
    Givens givens{{FieldId::Bits, chooseNumber(random, maskOf(width)) | forced}};
    if (width > 64)
      givens.emplace_back(FieldId::MoreBits, chooseNumber(random, maskOf(width - 64)));
    return add(Kind::ConstFloat, givens);
  }
  if (width > MaxWidth)
    return None;

  // Only an address keeps an expression from being folded.
  const NodeId global =
      depth < MaxDepth && width > 1 && random.oneIn(6)
          ? pick([&](NodeId node) { return graph.row(node).is(trait::Global) && isOrdinaryValue(node); })
          : None;
  if (global != None) {
    const NodeId address =
        add(Kind::ConstCast, {{FieldId::Opcode, valueOf(rowOf(Kind::ConstCast), FieldId::Opcode, "ptrtoint")},
                              {FieldId::ValueType, graph.type(global)},
                              {FieldId::Value, global}});
    if (random.oneIn(2))
      return address;
    const Row &row = rowOf(Kind::ConstBinop);
    const std::uint64_t opcode = valueOf(row, FieldId::Opcode, random.pick({"add", "sub", "xor"}));
    return add(Kind::ConstBinop,
               {{FieldId::Opcode, opcode}, {FieldId::Lhs, address}, {FieldId::Rhs, integer(type, -2)}});
  }
  if (width <= 64) {
    const std::int64_t value =
        static_cast<std::int64_t>(chooseNumber(random, maskOf(width)) << (64 - width)) >> (64 - width);
    return value == 0 ? None : add(Kind::ConstInteger, {{FieldId::Value, packSigned(value)}});
  }
  Givens givens;
  for (const std::uint64_t word : chooseWords(width))
    givens.emplace_back(FieldId::Words, word);
  return add(Kind::ConstWideInteger, givens);
}

NodeId Mutation::chooseAggregate(NodeId type, NodeId body, unsigned depth) {
  const std::uint64_t length = lengthOf(graph, type);
  if (length == 0 || length > MaxElements || depth >= MaxDepth || isScalable(graph, type))
    return None;
  const NodeId element = elementType(graph, type);
  const std::uint64_t width = scalarBits(graph, element);
  const bool isSequence = isAnyOf(graph.kind(type), {Kind::TypeArray, Kind::TypeVector});
  Givens givens;
  if (isSequence && graph.kind(element) != Kind::TypeVector && isAnyOf<std::uint64_t>(width, {8, 16, 32, 64}) &&
      !random.oneIn(4)) {
    std::string bytes;
    for (std::uint64_t i = 0; i < length; ++i) {
      givens.emplace_back(FieldId::Elements, std::max<std::uint64_t>(chooseNumber(random, maskOf(width)), i == 0));
      bytes += static_cast<char>(givens.back().operand.number());
    }
    if (width > 8 || graph.kind(type) == Kind::TypeVector)
      return place(make(Kind::ConstData, givens, type), body);
    const bool zeroEnded = bytes.find('\0') == length - 1;
    return place(make(zeroEnded ? Kind::ConstCString : Kind::ConstString,
                      {{FieldId::Text, text(bytes.substr(0, length - zeroEnded))}}, type),
                 body);
  }
  for (std::uint64_t i = 0; i < length; ++i)
    givens.emplace_back(FieldId::Elements, chooseConstant(elementType(graph, type, i), body, depth + 1));
  return place(make(Kind::ConstAggregate, givens, type), body);
}

NodeId Mutation::chooseConstant(NodeId type, NodeId body, unsigned depth) {
  if (depth == 0 && random.oneIn(2))
    body = None;
  NodeId chosen = None;
  if (isAnyOf(graph.kind(type), {Kind::TypeToken, Kind::TypeLabel, Kind::TypeMetadata}) || random.oneIn(10))
    return constant(type);
  if (random.oneIn(8))
    chosen = place(
        graph.add(random.oneIn(2) && writes(rowOf(Kind::ConstPoison)) ? Kind::ConstPoison : Kind::ConstUndef, {}, type),
        body);
  else if (addressSpace(graph, type))
    chosen = chooseAddress(type, body, depth);
  else if (graph.kind(type) != Kind::TypeVector && scalarBits(graph, type) != 0)
    chosen = chooseScalar(type, body, depth);
  else if (isPlain(graph, type))
    chosen = chooseAggregate(type, body, depth);
  return chosen != None ? chosen : constant(type);
}

NodeId Mutation::chooseValue(NodeId type, NodeId instruction) {
  if (!random.oneIn(4)) {
    std::vector<NodeId> values = Flow(graph, graph.parent(instruction)).available(instruction);
    std::erase_if(values, [&](NodeId value) { return !sameType(graph, graph.type(value), type); });
    if (const NodeId value = random.pick(values); isOrdinaryValue(value))
      return value;
  }
  return chooseConstant(type, graph.parent(instruction));
}

NodeId Mutation::chooseAnyValue(NodeId instruction) {
  if (random.oneIn(2))
    if (const NodeId value = random.pick(Flow(graph, graph.parent(instruction)).available(instruction));
        isOrdinaryValue(value))
      return value;
  return chooseConstant(chooseArgumentType(), graph.parent(instruction));
}

} // namespace bitwring::mutators
