// Names for the blocks and records that code speaks of. A row of the schema needs no name here until some code does.
#pragma once

#include <cstdint>

namespace bitwring::records {

enum class BlockId : std::uint32_t {
  BlockInfo = 0,
  Module = 8,
  AttributeLists,
  AttributeGroups,
  Constants,
  Function,
  Identification,
  ValueSymbols,
  Metadata,
  Attachments,
  Types,
  UseLists,
  ModulePaths,
  Summary,
  BundleTags,
  MetadataKinds,
  StringTable,
  FullLtoSummary,
  SymbolTable,
  SyncScopes,
  // Ours: no file has these ids.
  TypeNames = 0xF0,
  Unknown = 0xFE,
  File = 0xFF,
};

/// A block's id in the high byte and a record's code in the low one. Codes from 0xF0 up are ours: they stand for what
/// the file defines without a record of its own, and 0xFF for the block itself.
enum class Kind : std::uint16_t {
  // clang-format off
  File = 0xFFFF, UnknownBlock = 0xFEFF, UnknownRecord = 0xFEFE,

  BlockInfoBlock = 0x00FF, SetBlockId = 0x0001, BlockName, RecordName,

  ModuleBlock = 0x08FF, Version = 0x0801, Triple, DataLayout, ModuleAsm, SectionName, DependentLibrary, GlobalVariable,
  Function, AliasOld, PurgeValues, GcName, Comdat, SymbolTableOffset, Alias, MetadataValuesUnused, SourceFilename, Hash,
  IFunc, AsmProperty, GuidList,

  AttributeListsBlock = 0x09FF, AttributeListOld = 0x0901, AttributeList,
  AttributeGroupsBlock = 0x0AFF, AttributeGroup = 0x0A03,

  ConstantsBlock = 0x0BFF, SetType = 0x0B01, ConstNull, ConstUndef, ConstInteger, ConstWideInteger, ConstFloat,
  ConstAggregate, ConstString, ConstCString, ConstBinop, ConstCast, ConstGepOld, ConstSelect, ConstExtractElement,
  ConstInsertElement, ConstShuffle, ConstCompare, ConstAsmOld, ConstShuffleEx, ConstInboundsGep, ConstBlockAddress,
  ConstData, ConstAsmOld2, ConstGepInRangeOld, ConstUnop, ConstPoison, ConstDsoLocalEquivalent, ConstAsmOld3, ConstNoCfi,
  ConstAsm, ConstGepInRange, ConstGep, ConstPtrAuth, ConstPtrAuth2, ConstByte, ConstWideByte,
  UnknownConstant = 0x0BFE,

  FunctionBlock = 0x0CFF, DeclareBlocks = 0x0C01, Binop, Cast, GepOld, SelectOld, ExtractElement, InsertElement, Shuffle,
  CompareOld, Ret, Br, Switch, Invoke, Unreachable = 0x0C0F, Phi, Alloca = 0x0C13, Load, VaArg = 0x0C17, StoreOld,
  ExtractValue = 0x0C1A, InsertValue, Compare, Select, InboundsGepOld, IndirectBr, DebugLocAgain = 0x0C21, Call, DebugLoc,
  Fence, CmpXchgOld, AtomicRmwOld, Resume, LandingPadOld, LoadAtomic, StoreAtomicOld, Gep, Store, StoreAtomic, CmpXchg,
  LandingPad, CleanupRet, CatchRet, CatchPad, CleanupPad, CatchSwitch, OperandBundle = 0x0C37, Unop, CallBr, Freeze,
  AtomicRmw, BlockAddressUsers, DebugValue, DebugDeclare, DebugAssign, DebugValueSimple, DebugLabel, DebugDeclareValue,
  Argument = 0x0CF0, BasicBlock,
  // Only in old dialects, under the numbers that dialect.cpp gives.
  Unwind, Malloc, Free, StoreValueFirst, GetResult, AllocaOld, TypeNamesBlock = 0xF0FF, TypeNameEntry = 0xF001,

  IdentificationBlock = 0x0DFF, Producer = 0x0D01, Epoch,
  ValueSymbolsBlock = 0x0EFF, ValueName = 0x0E01, BasicBlockName, FunctionEntry,

  MetadataBlock = 0x0FFF, MdStringOld = 0x0F01, MdValue, MdTuple, MdName, MdDistinctTuple, MdKindOld, DILocation,
  MdOldNode, MdOldFunctionNode, MdNamed, GenericDINode = 0x0F0C, DISubrange, DIEnumerator, DIBasicType, DIFile,
  DIDerivedType, DICompositeType, DISubroutineType, DICompileUnit, DISubprogram, DILexicalBlock, DILexicalBlockFile,
  DINamespace, DITemplateTypeParameter, DITemplateValueParameter, DIGlobalVariable, DILocalVariable, DIExpression,
  DIObjCProperty, DIImportedEntity, DIModule, DIMacro, DIMacroFile, MdStrings, GlobalAttachment,
  DIGlobalVariableExpression, MdIndexOffset, MdIndex, DILabel, DIStringType, DICommonBlock = 0x0F2C, DIGenericSubrange,
  DIArgList, DIAssignID, DISubrangeType, DIFixedPointType, MdString = 0x0FF0, UnknownMetadata = 0x0FFE,

  AttachmentsBlock = 0x10FF, Attachment = 0x100B,

  TypesBlock = 0x11FF, TypeCount = 0x1101, TypeVoid, TypeFloat, TypeDouble, TypeLabel, TypeOpaque, TypeInteger,
  TypeTypedPointer, TypeFunctionOld, TypeHalf, TypeArray, TypeVector, TypeX86Fp80, TypeFp128, TypePpcFp128, TypeMetadata,
  TypeX86Mmx, TypeStruct, TypeName, TypeNamedStruct, TypeFunction, TypeToken, TypeBFloat, TypeX86Amx, TypePointer,
  TypeTarget, TypeByte, UnknownType = 0x11FE,

  UseListsBlock = 0x12FF, UseList = 0x1201, BasicBlockUseList,
  ModulePathsBlock = 0x13FF,
  SummaryBlock = 0x14FF, SummaryVersion = 0x140A,
  BundleTagsBlock = 0x15FF, BundleTag = 0x1501,
  MetadataKindsBlock = 0x16FF, MdKind = 0x1606,
  StringTableBlock = 0x17FF, StringTable = 0x1701,
  FullLtoSummaryBlock = 0x18FF,
  SymbolTableBlock = 0x19FF, SymbolTable = 0x1901,
  SyncScopesBlock = 0x1AFF, SyncScope = 0x1A01,
  // clang-format on
};

constexpr Kind makeKind(BlockId block, unsigned code) {
  return static_cast<Kind>(static_cast<unsigned>(block) << 8 | code);
}
constexpr Kind kindOfBlock(BlockId block) { return makeKind(block, 0xFF); }
constexpr BlockId blockOf(Kind kind) { return static_cast<BlockId>(static_cast<unsigned>(kind) >> 8); }
constexpr std::uint32_t codeOf(Kind kind) { return static_cast<unsigned>(kind) & 0xFF; }
constexpr bool isBlock(Kind kind) { return codeOf(kind) == 0xFF; }

} // namespace bitwring::records
