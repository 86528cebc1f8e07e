// Where LLVM keeps the fields of metadata.
#include "oracle/bindings/table.h"
#include "oracle/llvm/compat.h"

#include "llvm/IR/DebugInfoMetadata.h"

namespace bitwring::oracle::bindings {
namespace {

using namespace llvm;

/// A debug-info record has the name of its class.
Kind kindNamed(std::string_view name) {
  const auto row = std::ranges::find(records::rows(), name, &records::Row::name);
  return row == records::rows().end() ? Kind::UnknownRecord : row->kind;
}

template <typename Class> Is<Class> leaf(std::string_view name) {
  if constexpr (std::is_same_v<Class, MDTuple>)
    return {Kind::MdTuple, Kind::MdDistinctTuple};
  else if constexpr (std::is_same_v<Class, DILocation>)
    return {Kind::DILocation, Kind::DebugLoc};
  else
    return {kindNamed(name)};
}

template <typename Language> std::uint64_t languageOf(Language language) {
  if constexpr (std::is_integral_v<Language>)
    return language;
  else
    return std::uint64_t{language.hasVersionedName()} << 63 | language.getName();
}

} // namespace

Kind kindOf(const Metadata &metadata) {
  static const Kind Kinds[] = {
#define HANDLE_METADATA_LEAF(Class) kindNamed(#Class),
#include "llvm/IR/Metadata.def"
  };
  return isa<MDString>(metadata)          ? Kind::MdString
         : isa<ValueAsMetadata>(metadata) ? Kind::MdValue
         : isa<MDTuple>(metadata)         ? Kind::MdTuple
                                          : Kinds[metadata.getMetadataID()];
}

bool isMeant(const records::Row &row, const records::Field &field, std::uint64_t value) {
  if (!row.is(records::trait::Node) || field.id == FieldId::Header)
    return true;
  constexpr std::uint64_t Flags[] = {
#define HANDLE_DI_FLAG(bits, name) bits,
#include "llvm/IR/DebugInfoFlags.def"
  };
  constexpr std::uint64_t SubprogramFlags[] = {
#define HANDLE_DISP_FLAG(bits, name) bits,
#include "llvm/IR/DebugInfoFlags.def"
  };
  return field.id == FieldId::Flags     ? is_contained(Flags, value)
         : field.id == FieldId::SpFlags ? is_contained(SubprogramFlags, value)
                                        : compat::LinkedRelease > records::NewestRelease;
}

void bindMetadata(Table &table) {
  Family family(table, Is<Metadata>{},
#define HANDLE_MDNODE_LEAF(Class) leaf<Class>(#Class),
#include "llvm/IR/Metadata.def"
                Is<ValueAsMetadata>{Kind::MdValue}, Is<DIArgList>{Kind::DIArgList});
  BIND(MDNode, Distinct, it.isDistinct());
  BIND(MDTuple, Operands, it.operands());
  BIND(ValueAsMetadata, Type, it.getType());
  BIND(ValueAsMetadata, Value, it.getValue());
  BIND(DIArgList, Arguments, it.getArgs());

  BIND(DIFile, Filename, it.getRawFilename());
  BIND(DIFile, Directory, it.getRawDirectory());
  BIND(DIFile, Checksumkind, it.getRawChecksum() ? it.getRawChecksum()->Kind : 0);
  BIND(DIFile, Checksum, it.getRawChecksum() ? it.getRawChecksum()->Value : nullptr);
  BIND(DIFile, Source, it.getRawSource());
  BIND(DICompileUnit, Language, languageOf(it.getSourceLanguage()));
  BIND(DICompileUnit, SourceLanguageVersion,
       it.getSourceLanguage().hasVersionedName() ? it.getSourceLanguage().getVersion() : 0);
  BIND(DICompileUnit, Producer, it.getRawProducer());
  BIND(DICompileUnit, IsOptimized, it.isOptimized());
  BIND(DICompileUnit, Flags, it.getRawFlags());
  BIND(DICompileUnit, RuntimeVersion, it.getRuntimeVersion());
  BIND(DICompileUnit, SplitDebugFilename, it.getRawSplitDebugFilename());
  BIND(DICompileUnit, EmissionKind, it.getEmissionKind());
  BIND(DICompileUnit, Enums, it.getRawEnumTypes());
  BIND(DICompileUnit, RetainedTypes, it.getRawRetainedTypes());
  BIND(DICompileUnit, Globals, it.getRawGlobalVariables());
  BIND(DICompileUnit, Imports, it.getRawImportedEntities());
  BIND(DICompileUnit, DwoId, it.getDWOId());
  BIND(DICompileUnit, Macros, it.getRawMacros());
  BIND(DICompileUnit, SplitDebugInlining, it.getSplitDebugInlining());
  BIND(DICompileUnit, DebugInfoForProfiling, it.getDebugInfoForProfiling());
  BIND(DICompileUnit, NameTableKind, it.getNameTableKind());
  BIND(DICompileUnit, RangesBaseAddress, it.getRangesBaseAddress());
  BIND(DICompileUnit, Sysroot, it.getRawSysRoot());
  BIND(DICompileUnit, Sdk, it.getRawSDK());
  BIND(DILexicalBlockFile, Discriminator, it.getDiscriminator());
  BIND(DICommonBlock, Declaration, it.getRawDecl());
  BIND(DINamespace, ExportSymbols, it.getExportSymbols());
  BIND(DIModule, ConfigMacros, it.getRawConfigurationMacros());
  BIND(DIModule, IncludePath, it.getRawIncludePath());
  BIND(DIModule, Apinotes, it.getRawAPINotesFile());
  BIND(DIModule, IsDecl, it.getIsDecl());

  BIND(DISubprogram, ScopeLine, it.getScopeLine());
  BIND(DISubprogram, ContainingType, it.getRawContainingType());
  BIND(DISubprogram, SpFlags, it.getSPFlags());
  BIND(DISubprogram, VirtualIndex, it.getVirtualIndex());
  BIND(DISubprogram, Unit, it.getRawUnit());
  BIND(DISubprogram, Declaration, it.getRawDeclaration());
  BIND(DISubprogram, RetainedNodes, it.getRawRetainedNodes());
  BIND(DISubprogram, ThisAdjustment, it.getThisAdjustment());
  BIND(DISubprogram, ThrownTypes, it.getRawThrownTypes());
  BIND(DISubprogram, TargetFuncName, it.getRawTargetFuncName());
  BIND(DISubprogram, KeyInstructions, it.getKeyInstructionsEnabled());

  BIND(DIType, Size, it.getSizeInBits());
  BIND(DIType, SizeNode, it.getRawSizeInBits());
  BIND(DIType, Offset, it.getOffsetInBits());
  BIND(DIType, OffsetNode, it.getRawOffsetInBits());
  BIND(DIType, Encoding, it.getEncoding());
  BIND(DIType, BaseType, it.getRawBaseType());
  BIND(DIType, NumExtraInhabitants, it.getNumExtraInhabitants());
  BIND(DIType, Bias, it.getRawBias());
  BIND(DIBasicType, DataSize, it.getDataSizeInBits());
  BIND(DIBasicType, Kind, it.getKind());
  BIND(DIBasicType, Factor, it.getFactorRaw());
  BIND(DIBasicType, Numerator, withLength(it.getNumeratorRaw()));
  BIND(DIBasicType, Denominator, withLength(it.getDenominatorRaw()));
  BIND(DIStringType, StringLength, it.getRawStringLength());
  BIND(DIStringType, StringLengthExpression, it.getRawStringLengthExp());
  BIND(DIStringType, StringLocationExpression, it.getRawStringLocationExp());
  BIND(DIDerivedType, ExtraData, it.getRawExtraData());
  BIND(DIDerivedType, DwarfAddressSpace, it.getDWARFAddressSpace() ? std::uint64_t{*it.getDWARFAddressSpace()} + 1 : 0);
  BIND(DIDerivedType, PtrAuth, it.getPtrAuthData() ? +it.getPtrAuthData()->RawData : 0);
  BIND(DICompositeType, RuntimeLang, it.getRuntimeLang());
  BIND(DICompositeType, VtableHolder, it.getRawVTableHolder());
  BIND(DICompositeType, Identifier, it.getRawIdentifier());
  BIND(DICompositeType, Discriminator, it.getRawDiscriminator());
  BIND(DICompositeType, DataLocation, it.getRawDataLocation());
  BIND(DICompositeType, Associated, it.getRawAssociated());
  BIND(DICompositeType, Allocated, it.getRawAllocated());
  BIND(DICompositeType, Rank, it.getRawRank());
  BIND(DICompositeType, Specification, it.getRawSpecification());
  BIND(DICompositeType, EnumKind, it.getEnumKind().value_or(~0U));
  BIND(DICompositeType, BitStride, it.getRawBitStride());
  BIND(DISubroutineType, Types, it.getRawTypeArray());
  BIND(DISubroutineType, Cc, it.getCC());
  BIND(DINode, Count, it.getRawCountNode());
  BIND(DINode, LowerBound, it.getRawLowerBound());
  BIND(DINode, UpperBound, it.getRawUpperBound());
  BIND(DINode, Stride, it.getRawStride());
  BIND(DIEnumerator, IsUnsigned, it.isUnsigned());
  BIND(DIEnumerator, BitWidth, it.getValue().getBitWidth());
  BIND(DIEnumerator, Value, it.getValue());
  BIND(DITemplateParameter, Defaulted, it.isDefault());
  BIND(DITemplateValueParameter, Value, it.getValue());

  BIND(DIGlobalVariable, IsLocal, it.isLocalToUnit());
  BIND(DIGlobalVariable, IsDefinition, it.isDefinition());
  BIND(DIGlobalVariable, Declaration, it.getRawStaticDataMemberDeclaration());
  BIND(DIGlobalVariableExpression, Var, it.getRawVariable());
  BIND(DIGlobalVariableExpression, Expr, it.getRawExpression());
  BIND(DILocalVariable, Arg, it.getArg());
  BIND(DILabel, IsArtificial, it.isArtificial());
  BIND(DILabel, CoroSuspendIdx, it.getCoroSuspendIdx() ? *it.getCoroSuspendIdx() : ~std::uint64_t{0});
  BIND(DILocation, InlinedAt, it.getRawInlinedAt());
  BIND(DILocation, IsImplicitCode, it.isImplicitCode());
  BIND(DILocation, AtomGroup, it.getAtomGroup());
  BIND(DILocation, AtomRank, it.getAtomRank());
  BIND(DIExpression, Elements, it.getElements());
  BIND(GenericDINode, Version, 0);
  BIND(GenericDINode, Text, it.getRawHeader());
  BIND(GenericDINode, Operands, it.dwarf_operands());
  BIND(DIMacroNode, Type, it.getMacinfoType());
  BIND(DIMacro, Value, it.getRawValue());
  BIND(DIMacroFile, Nodes, it.getRawElements());
  BIND(DIObjCProperty, Setter, it.getRawSetterName());
  BIND(DIObjCProperty, Getter, it.getRawGetterName());
  BIND(DIObjCProperty, Attributes, it.getAttributes());
  BIND(DIImportedEntity, Entity, it.getRawEntity());

  // What many classes have under one name.
  BIND(DINode, Tag, it.getTag());
  BIND(MDNode, Name, it.getRawName());
  BIND(MDNode, LinkageName, it.getRawLinkageName());
  BIND(MDNode, Scope, it.getRawScope());
  BIND(MDNode, File, it.getRawFile());
  BIND(MDNode, Line, it.getLine());
  BIND(MDNode, Line, it.getLineNo());
  BIND(MDNode, Column, it.getColumn());
  BIND(DINode, Type, it.getRawType());
  BIND(DINode, Flags, it.getFlags());
  BIND(DINode, Align, it.getAlignInBits());
  BIND(DINode, Elements, it.getRawElements());
  BIND(DINode, TemplateParams, it.getRawTemplateParams());
  BIND(DINode, Annotations, it.getRawAnnotations());
}

} // namespace bitwring::oracle::bindings
