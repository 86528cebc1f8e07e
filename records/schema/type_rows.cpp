// The type table.
#include "records/schema/table.h"

namespace bitwring::records::spelling {

void addTypeRows(Table &table) {
  const auto add = [&](Kind kind, std::string_view name, std::initializer_list<Draft> fields = {}) {
    return table.add(kind, name, fields).defines(Space::Type);
  };
  constexpr Draft Name = text("name", Coding::NameRecord);

  table.add(Kind::TypeCount, "count", {number("count")}).is(trait::Derived);
  table.add(Kind::TypeName, "name", {text("name")}).is(trait::Derived);

  add(Kind::TypeVoid, "void");
  add(Kind::TypeHalf, "half").since(3, 1);
  add(Kind::TypeBFloat, "bfloat").since(11);
  add(Kind::TypeFloat, "float");
  add(Kind::TypeDouble, "double");
  add(Kind::TypeX86Fp80, "x86_fp80");
  add(Kind::TypeFp128, "fp128");
  add(Kind::TypePpcFp128, "ppc_fp128");
  add(Kind::TypeLabel, "label");
  add(Kind::TypeMetadata, "metadata");
  add(Kind::TypeToken, "token").since(3, 8);
  add(Kind::TypeX86Mmx, "x86_mmx").until(19);
  add(Kind::TypeX86Amx, "x86_amx").since(12);
  add(Kind::TypeInteger, "integer", {number("width", 1U << 23).enforced()});
  add(Kind::TypeByte, "byte", {number("width", 1U << 23).enforced()}).since(23);
  add(Kind::TypePointer, "pointer", {number("addressSpace", Max24).enforced()}).since(13);
  add(Kind::TypeTypedPointer, "typed_pointer", {type("pointee"), number("addressSpace", Max24).enforced().optional()})
      .until(16);
  add(Kind::TypeArray, "array", {number("length"), type("element")});
  add(Kind::TypeVector, "vector", {number("length", Max32).enforced(), type("element"), boolean("scalable").since(9)});
  add(Kind::TypeStruct, "struct", {boolean("packed"), type("members").repeat()});
  add(Kind::TypeNamedStruct, "named_struct", {Name, boolean("packed"), type("members").repeat()});
  add(Kind::TypeOpaque, "opaque", {Name, boolean("packed").unused()}).when({.minOperands = 1});
  add(Kind::TypeOpaque, "opaque_old", {Name}).since(2, 7).until(2, 9);
  add(Kind::TypeFunction, "function", {boolean("variadic"), type("result"), type("parameters").repeat()})
      .is(trait::FunctionType)
      .since(3, 1);
  add(Kind::TypeFunctionOld, "function_old",
      {boolean("variadic"), number("attributes").unused(), type("result"), type("parameters").repeat()})
      .is(trait::FunctionType)
      .until(3, 0);
  add(Kind::TypeTarget, "target",
      {Name, count("typeCount"), type("types").countedBy("typeCount"), number("integers", Max32).enforced().repeat()})
      .since(16);
  add(Kind::UnknownType, "unknown",
      {number("code"), number("operands").repeat(), text("blob", Coding::Blob).optional()});
  table.close({Kind::TypePointer, Kind::TypeOpaque});
}

} // namespace bitwring::records::spelling
