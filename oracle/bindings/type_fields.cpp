// Where LLVM keeps the fields of types.
#include "oracle/bindings/table.h"

#include "llvm/IR/DerivedTypes.h"

namespace bitwring::oracle::bindings {

using namespace llvm;

Kind kindOf(const Type &type) {
  if (const auto *structure = dyn_cast<StructType>(&type))
    return structure->isLiteral() ? Kind::TypeStruct : structure->isOpaque() ? Kind::TypeOpaque : Kind::TypeNamedStruct;
  constexpr std::pair<Type::TypeID, Kind> Kinds[] = {
      {Type::IntegerTyID, Kind::TypeInteger},       {Type::PointerTyID, Kind::TypePointer},
      {Type::FunctionTyID, Kind::TypeFunction},     {Type::VoidTyID, Kind::TypeVoid},
      {Type::ArrayTyID, Kind::TypeArray},           {Type::FixedVectorTyID, Kind::TypeVector},
      {Type::ScalableVectorTyID, Kind::TypeVector}, {Type::HalfTyID, Kind::TypeHalf},
      {Type::BFloatTyID, Kind::TypeBFloat},         {Type::FloatTyID, Kind::TypeFloat},
      {Type::DoubleTyID, Kind::TypeDouble},         {Type::X86_FP80TyID, Kind::TypeX86Fp80},
      {Type::FP128TyID, Kind::TypeFp128},           {Type::PPC_FP128TyID, Kind::TypePpcFp128},
      {Type::LabelTyID, Kind::TypeLabel},           {Type::MetadataTyID, Kind::TypeMetadata},
      {Type::TokenTyID, Kind::TypeToken},           {Type::X86_AMXTyID, Kind::TypeX86Amx},
      {Type::TargetExtTyID, Kind::TypeTarget}};
  for (const auto &[id, kind] : Kinds)
    if (id == type.getTypeID())
      return kind;
#if LLVM_VERSION_MAJOR < 20
  if (type.isX86_MMXTy())
    return Kind::TypeX86Mmx;
#endif
  return Kind::UnknownRecord;
}

void bindTypes(Table &table) {
  Family family(table, Is<Type>{}, Is<IntegerType>{Kind::TypeInteger}, Is<PointerType>{Kind::TypePointer},
                Is<ArrayType>{Kind::TypeArray}, Is<VectorType>{Kind::TypeVector}, Is<FunctionType>{Kind::TypeFunction},
                Is<StructType>{Kind::TypeStruct, Kind::TypeNamedStruct, Kind::TypeOpaque},
                Is<TargetExtType>{Kind::TypeTarget});
  BIND(IntegerType, Width, it.getBitWidth());
  BIND(PointerType, AddressSpace, it.getAddressSpace());
  BIND(ArrayType, Length, it.getNumElements());
  BIND(VectorType, Length, it.getElementCount().getKnownMinValue());
  BIND(Type, Element, it.getElementType());
  BIND(VectorType, Scalable, isa<ScalableVectorType>(it));
  BIND(Type, Name, it.getName());
  BIND(StructType, Packed, it.isPacked());
  BIND(StructType, Members, it.elements());
  BIND(FunctionType, Variadic, it.isVarArg());
  BIND(FunctionType, Result, it.getReturnType());
  BIND(FunctionType, Parameters, it.params());
  BIND(TargetExtType, Types, it.type_params());
  BIND(TargetExtType, Integers, it.int_params());
}

} // namespace bitwring::oracle::bindings
