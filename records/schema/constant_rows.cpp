// Constants. Each has the type that the last set_type record gave.
#include "records/schema/table.h"

namespace bitwring::records::spelling {
namespace {

constexpr Part AsmFlags[] = {
    {"sideEffects", 0}, {"alignStack", 1}, flag("intelDialect", 2, {3, 2}), flag("unwind", 3, {13})};
constexpr Part InRangeFlags[] = {{"inbounds", 0}, {"index", 1, 31}};

} // namespace

void addConstantRows(Table &table) {
  const auto add = [&](Kind kind, std::string_view name, std::initializer_list<Draft> fields = {}) {
    return table.add(kind, name, fields).defines(Space::Value).is(trait::Constant);
  };

  table.add(Kind::SetType, "set_type", {type()}).is(trait::Derived);

  add(Kind::ConstNull, "null");
  add(Kind::ConstUndef, "undef");
  add(Kind::ConstPoison, "poison").since(12);
  add(Kind::ConstInteger, "integer", {signedNumber("value")});
  add(Kind::ConstWideInteger, "wide_integer", {signedNumber("words").repeat()});
  add(Kind::ConstByte, "byte", {signedNumber("value")}).since(23);
  add(Kind::ConstWideByte, "wide_byte", {signedNumber("words").repeat()}).since(23);
  add(Kind::ConstFloat, "float", {number("bits"), number("moreBits").optional()});
  add(Kind::ConstAggregate, "aggregate", {constant("elements").repeat()});
  add(Kind::ConstString, "string", {text("text")});
  add(Kind::ConstCString, "cstring", {text("text")});
  add(Kind::ConstData, "data", {number("elements").repeat()}).since(3, 1);

  add(Kind::ConstBinop, "binop",
      {choice("opcode", BinaryOpcodes).enforced(), constant("lhs"), constant("rhs"), OperatorFlagsField});
  add(Kind::ConstUnop, "unop", {choice("opcode", UnaryOpcodes).enforced(), constant("value")}).since(8).until(15);
  add(Kind::ConstCast, "cast", {choice("opcode", CastOpcodes).enforced(), type("valueType"), constant("value")});
  add(Kind::ConstSelect, "select", {constant("condition"), constant("ifTrue"), constant("ifFalse")}).until(16);
  add(Kind::ConstCompare, "compare",
      {type("valueType"), constant("lhs"), constant("rhs"), choice("predicate", Predicates).enforced()})
      .until(18);
  add(Kind::ConstExtractElement, "extractelement",
      {type("vectorType"), constant("vector"), type("indexType").ifRemaining(2), constant("index")});
  add(Kind::ConstInsertElement, "insertelement",
      {constant("vector"), constant("element"), type("indexType").ifRemaining(2), constant("index")});
  add(Kind::ConstShuffle, "shufflevector", {constant("lhs"), constant("rhs"), constant("mask")});
  add(Kind::ConstShuffleEx, "shufflevector_ex",
      {type("valueType"), constant("lhs"), constant("rhs"), constant("mask")});

  constexpr Draft Source = type("sourceType"), Types = type("operandTypes").repeat(2), Operands = constant("operands");
  add(Kind::ConstGep, "gep", {Source, flags("flags", GepFlags), Types, Operands}).since(19);
  add(Kind::ConstGepInRange, "gep_inrange",
      {Source, flags("flags", GepFlags), numbers("range", Coding::Range), Types, Operands})
      .since(19);
  add(Kind::ConstGepInRangeOld, "gep_inrange_old", {Source, flags("flags", InRangeFlags), Types, Operands})
      .since(4)
      .until(18);
  add(Kind::ConstGepOld, "gep_old", {Source, Types, Operands}).when({.parity = 1}).since(3, 7).until(18);
  add(Kind::ConstGepOld, "gep_untyped", {Types, Operands}).until(3, 6);
  add(Kind::ConstInboundsGep, "inbounds_gep", {Source, Types, Operands}).when({.parity = 1}).since(3, 7).until(18);
  add(Kind::ConstInboundsGep, "inbounds_gep_untyped", {Types, Operands}).until(3, 6);

  add(Kind::ConstBlockAddress, "blockaddress",
      {type("valueType"), absolute("function").wants(trait::Function),
       id("block", Space::Block, Coding::ForeignBlock)});
  add(Kind::ConstDsoLocalEquivalent, "dso_local_equivalent",
      {type("valueType"), absolute("value").wants(trait::Global)})
      .since(12);
  add(Kind::ConstNoCfi, "no_cfi", {type("valueType"), absolute("value").wants(trait::Global)}).since(14);
  add(Kind::ConstPtrAuth, "ptrauth",
      {constant("pointer"), constant("key"), constant("discriminator"), constant("address")})
      .since(19)
      .until(21);
  add(Kind::ConstPtrAuth2, "ptrauth2",
      {constant("pointer"), constant("key"), constant("discriminator"), constant("address"), constant("deactivation")})
      .since(22);

  // Inline assembly is numbered with the constants, but is none: only a call may use it.
  const auto addAsm = [&](Kind kind, std::string_view name, std::initializer_list<Draft> fields) {
    return table.add(kind, name, fields).defines(Space::Value);
  };
  constexpr Draft Flags = flags("flags", AsmFlags), Text = text("text", Coding::Sized),
                  Constraints = text("constraints", Coding::Sized);
  addAsm(Kind::ConstAsm, "asm", {type("functionType").wants(trait::FunctionType), Flags, Text, Constraints}).since(14);
  addAsm(Kind::ConstAsmOld3, "asm_old3", {Flags, Text, Constraints}).since(13).until(13);
  addAsm(Kind::ConstAsmOld2, "asm_old2", {Flags, Text, Constraints}).since(3, 2).until(12);
  addAsm(Kind::ConstAsmOld, "asm_old", {Flags, Text, Constraints}).until(3, 1);

  // LLVM reads one as undef.
  add(Kind::UnknownConstant, "unknown",
      {number("code"), number("operands").repeat(), text("blob", Coding::Blob).optional()});
}

} // namespace bitwring::records::spelling
