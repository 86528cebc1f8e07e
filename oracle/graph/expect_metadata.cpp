// What the record of each kind of metadata should hold. Fields that only later releases have are asked for where the
// class has their accessor, so the functions that name them are templates.
#include "oracle/record_vs_module/walk.h"

#include "llvm/IR/DebugInfoMetadata.h"

namespace bitwring::oracle::walk {
namespace {

using namespace llvm;

template <typename Node, typename Class>
concept Is = std::same_as<Node, Class>;

/// Asks for a field if this release's class has the accessor.
#define IF_PRESENT(ask, field, accessor)                                                                               \
  if constexpr (requires { node.accessor; })                                                                           \
  record.ask(field, node.accessor)

void expectHeader(Record &record, const MDNode &node, std::string_view flag = {}, bool isSet = false) {
  record.flags("header", {{"distinct", node.isDistinct()}, {flag, isSet}});
}

void expectTagAndName(Record &record, const auto &node) {
  expectHeader(record, node);
  record.number("tag", node.getTag());
  record.metadata("name", node.getRawName());
}

void expectFileAndLine(Record &record, const auto &node) {
  record.metadata("file", node.getRawFile());
  record.number("line", node.getLine());
}

void expectSizeAndAlign(Record &record, const auto &node) {
  if (record.has("size"))
    record.number("size", node.getSizeInBits());
  else
    IF_PRESENT(metadata, "sizeNode", getRawSizeInBits());
  record.number("align", node.getAlignInBits());
}

void expectMemberLayout(Record &record, const auto &node) {
  expectTagAndName(record, node);
  expectFileAndLine(record, node);
  record.metadata("scope", node.getRawScope());
  record.metadata("baseType", node.getRawBaseType());
  expectSizeAndAlign(record, node);
  if (record.has("offset"))
    record.number("offset", node.getOffsetInBits());
  else
    IF_PRESENT(metadata, "offsetNode", getRawOffsetInBits());
  record.number("flags", node.getFlags());
}

void expectBounds(Record &record, const auto &node) {
  record.metadata("lowerBound", node.getRawLowerBound());
  record.metadata("upperBound", node.getRawUpperBound());
  record.metadata("stride", node.getRawStride());
}

void expectPosition(Record &record, const auto &node) {
  record.number("line", node.getLine());
  record.number("column", node.getColumn());
  record.metadata("scope", node.getRawScope());
  record.metadata("inlinedAt", node.getRawInlinedAt());
  record.number("isImplicitCode", node.isImplicitCode());
  IF_PRESENT(number, "atomGroup", getAtomGroup());
  IF_PRESENT(number, "atomRank", getAtomRank());
}

/// A class newer than this file.
void expect(Record &record, const Metadata &) {
  record.walk.doubtMetadata();
  record.passOverAll();
}

void expect(Record &record, const MDTuple &node) {
  if (record.walk.graph.isDistinct(record.node) != node.isDistinct())
    record.walk.mismatch(record.node, "distinct", std::to_string(!node.isDistinct()),
                         std::to_string(node.isDistinct()));
  for (const Metadata *operand : node.operands())
    record.metadata("operands", operand);
}

void expect(Record &record, const std::derived_from<ValueAsMetadata> auto &node) {
  record.type("type", node.getType());
  record.value("value", node.getValue());
}

void expect(Record &record, const DIArgList &node) {
  for (const Metadata *argument : node.getArgs())
    record.metadata("arguments", argument);
}

void expect(Record &record, const DILocation &node) {
  expectHeader(record, node);
  expectPosition(record, node);
}

void expect(Record &record, const GenericDINode &node) {
  expectHeader(record, node);
  record.number("tag", node.getTag());
  record.metadata("text", node.getRawHeader());
  for (const Metadata *operand : node.dwarf_operands())
    record.metadata("operands", operand);
}

void expect(Record &record, const DIExpression &node) {
  expectHeader(record, node);
  for (const std::uint64_t element : node.getElements())
    record.number("elements", element);
}

void expect(Record &record, const DIAssignID &node) { expectHeader(record, node); }

void expect(Record &record, const DIMacro &node) {
  expectHeader(record, node);
  record.number("type", node.getMacinfoType());
  record.number("line", node.getLine());
  record.metadata("name", node.getRawName());
  record.metadata("value", node.getRawValue());
}

void expect(Record &record, const DIMacroFile &node) {
  expectHeader(record, node);
  record.number("type", node.getMacinfoType());
  record.number("line", node.getLine());
  record.metadata("file", node.getRawFile());
  record.metadata("nodes", node.getRawElements());
}

void expect(Record &record, const DIObjCProperty &node) {
  expectHeader(record, node);
  record.metadata("name", node.getRawName());
  expectFileAndLine(record, node);
  record.metadata("setter", node.getRawSetterName());
  record.metadata("getter", node.getRawGetterName());
  record.number("attributes", node.getAttributes());
  record.metadata("type", node.getRawType());
}

void expect(Record &record, const DIImportedEntity &node) {
  expectHeader(record, node);
  record.number("tag", node.getTag());
  record.metadata("scope", node.getRawScope());
  record.metadata("entity", node.getRawEntity());
  record.number("line", node.getLine());
  record.metadata("name", node.getRawName());
  record.metadata("file", node.getRawFile());
  record.metadata("elements", node.getRawElements());
}

void expect(Record &record, const Is<DIBasicType> auto &node) {
  expectTagAndName(record, node);
  expectSizeAndAlign(record, node);
  record.number("encoding", node.getEncoding());
  record.number("flags", node.getFlags());
  IF_PRESENT(number, "numExtraInhabitants", getNumExtraInhabitants());
  IF_PRESENT(number, "dataSize", getDataSizeInBits());
}

/// DIFixedPointType.
template <typename Node>
  requires requires(Node node) { node.getNumeratorRaw(); }
void expect(Record &record, const Node &node) {
  expectTagAndName(record, node);
  expectSizeAndAlign(record, node);
  record.number("encoding", node.getEncoding());
  record.number("flags", node.getFlags());
  record.number("kind", node.getKind());
  record.number("factor", node.getFactorRaw());
  for (const auto &[field, value] :
       {std::pair("numerator", node.getNumeratorRaw()), std::pair("denominator", node.getDenominatorRaw())}) {
    record.number(field, std::uint64_t{value.getActiveWords()} << 32 | value.getBitWidth());
    record.words(field, value);
  }
}

/// DISubrangeType.
template <typename Node>
  requires requires(Node node) { node.getRawBias(); }
void expect(Record &record, const Node &node) {
  expectHeader(record, node);
  record.metadata("name", node.getRawName());
  expectFileAndLine(record, node);
  record.metadata("scope", node.getRawScope());
  expectSizeAndAlign(record, node);
  record.number("flags", node.getFlags());
  record.metadata("baseType", node.getRawBaseType());
  expectBounds(record, node);
  record.metadata("bias", node.getRawBias());
}

void expect(Record &record, const DIStringType &node) {
  expectTagAndName(record, node);
  record.metadata("stringLength", node.getRawStringLength());
  record.metadata("stringLengthExpression", node.getRawStringLengthExp());
  record.metadata("stringLocationExpression", node.getRawStringLocationExp());
  expectSizeAndAlign(record, node);
  record.number("encoding", node.getEncoding());
}

void expect(Record &record, const DIDerivedType &node) {
  expectMemberLayout(record, node);
  record.metadata("extraData", node.getRawExtraData());
  const std::optional<unsigned> addressSpace = node.getDWARFAddressSpace();
  record.number("dwarfAddressSpace", addressSpace ? std::uint64_t{*addressSpace} + 1 : 0);
  record.metadata("annotations", node.getRawAnnotations());
  record.number("ptrAuth", node.getPtrAuthData() ? node.getPtrAuthData()->RawData : 0);
}

void expect(Record &record, const Is<DICompositeType> auto &node) {
  expectMemberLayout(record, node);
  record.metadata("elements", node.getRawElements());
  record.number("runtimeLang", node.getRuntimeLang());
  record.metadata("vtableHolder", node.getRawVTableHolder());
  record.metadata("templateParams", node.getRawTemplateParams());
  record.metadata("identifier", node.getRawIdentifier());
  record.metadata("discriminator", node.getRawDiscriminator());
  record.metadata("dataLocation", node.getRawDataLocation());
  record.metadata("associated", node.getRawAssociated());
  record.metadata("allocated", node.getRawAllocated());
  record.metadata("rank", node.getRawRank());
  record.metadata("annotations", node.getRawAnnotations());
  IF_PRESENT(number, "numExtraInhabitants", getNumExtraInhabitants());
  IF_PRESENT(metadata, "specification", getRawSpecification());
  IF_PRESENT(number, "enumKind", getEnumKind().value_or(~0U));
  IF_PRESENT(metadata, "bitStride", getRawBitStride());
}

void expect(Record &record, const DISubroutineType &node) {
  expectHeader(record, node);
  record.number("flags", node.getFlags());
  record.metadata("types", node.getRawTypeArray());
  record.number("cc", node.getCC());
}

template <typename Node>
  requires Is<Node, DISubrange> || Is<Node, DIGenericSubrange>
void expect(Record &record, const Node &node) {
  expectHeader(record, node);
  record.metadata("count", node.getRawCountNode());
  expectBounds(record, node);
}

void expect(Record &record, const DIEnumerator &node) {
  expectHeader(record, node, "isUnsigned", node.isUnsigned());
  record.number("bitWidth", node.getValue().getBitWidth());
  record.metadata("name", node.getRawName());
  record.words("value", node.getValue());
}

void expect(Record &record, const DITemplateTypeParameter &node) {
  expectHeader(record, node);
  record.metadata("name", node.getRawName());
  record.metadata("type", node.getRawType());
  record.number("defaulted", node.isDefault());
}

void expect(Record &record, const DITemplateValueParameter &node) {
  expectTagAndName(record, node);
  record.metadata("type", node.getRawType());
  record.number("defaulted", node.isDefault());
  record.metadata("value", node.getValue());
}

void expect(Record &record, const DIFile &node) {
  expectHeader(record, node);
  record.metadata("filename", node.getRawFilename());
  record.metadata("directory", node.getRawDirectory());
  const auto checksum = node.getRawChecksum();
  record.number("checksumkind", checksum ? checksum->Kind : 0);
  record.metadata("checksum", checksum ? checksum->Value : nullptr);
  record.metadata("source", node.getRawSource());
}

void expect(Record &record, const Is<DICompileUnit> auto &node) {
  expectHeader(record, node);
  const auto language = node.getSourceLanguage();
  std::uint64_t languageVersion = 0;
  if constexpr (requires { language.hasVersionedName(); }) {
    record.number("language", std::uint64_t{language.hasVersionedName()} << 63 | language.getName());
    languageVersion = language.hasVersionedName() ? language.getVersion() : 0;
  } else {
    record.number("language", language);
  }
  record.metadata("file", node.getRawFile());
  record.metadata("producer", node.getRawProducer());
  record.number("isOptimized", node.isOptimized());
  record.metadata("flags", node.getRawFlags());
  record.number("runtimeVersion", node.getRuntimeVersion());
  record.metadata("splitDebugFilename", node.getRawSplitDebugFilename());
  record.number("emissionKind", node.getEmissionKind());
  record.metadata("enums", node.getRawEnumTypes());
  record.metadata("retainedTypes", node.getRawRetainedTypes());
  record.metadata("globals", node.getRawGlobalVariables());
  record.metadata("imports", node.getRawImportedEntities());
  record.number("dwoId", node.getDWOId());
  record.metadata("macros", node.getRawMacros());
  record.number("splitDebugInlining", node.getSplitDebugInlining());
  record.number("debugInfoForProfiling", node.getDebugInfoForProfiling());
  record.number("nameTableKind", static_cast<unsigned>(node.getNameTableKind()));
  record.number("rangesBaseAddress", node.getRangesBaseAddress());
  record.metadata("sysroot", node.getRawSysRoot());
  record.metadata("sdk", node.getRawSDK());
  record.number("sourceLanguageVersion", languageVersion);
}

void expect(Record &record, const DILexicalBlock &node) {
  expectHeader(record, node);
  record.metadata("scope", node.getRawScope());
  expectFileAndLine(record, node);
  record.number("column", node.getColumn());
}

void expect(Record &record, const DILexicalBlockFile &node) {
  expectHeader(record, node);
  record.metadata("scope", node.getRawScope());
  record.metadata("file", node.getRawFile());
  record.number("discriminator", node.getDiscriminator());
}

void expect(Record &record, const DICommonBlock &node) {
  expectHeader(record, node);
  record.metadata("scope", node.getRawScope());
  record.metadata("declaration", node.getRawDecl());
  record.metadata("name", node.getRawName());
  record.metadata("file", node.getRawFile());
  record.number("line", node.getLineNo());
}

void expect(Record &record, const DINamespace &node) {
  expectHeader(record, node, "exportSymbols", node.getExportSymbols());
  record.metadata("scope", node.getRawScope());
  record.metadata("name", node.getRawName());
}

void expect(Record &record, const DIModule &node) {
  expectHeader(record, node);
  record.metadata("file", node.getRawFile());
  record.metadata("scope", node.getRawScope());
  record.metadata("name", node.getRawName());
  record.metadata("configMacros", node.getRawConfigurationMacros());
  record.metadata("includePath", node.getRawIncludePath());
  record.metadata("apinotes", node.getRawAPINotesFile());
  record.number("line", node.getLineNo());
  record.number("isDecl", node.getIsDecl());
}

void expectLinkedEntity(Record &record, const auto &node) {
  expectHeader(record, node);
  record.metadata("scope", node.getRawScope());
  record.metadata("name", node.getRawName());
  record.metadata("linkageName", node.getRawLinkageName());
  expectFileAndLine(record, node);
  record.metadata("type", node.getRawType());
}

void expect(Record &record, const Is<DISubprogram> auto &node) {
  expectLinkedEntity(record, node);
  record.number("scopeLine", node.getScopeLine());
  record.metadata("containingType", node.getRawContainingType());
  record.number("spFlags", node.getSPFlags());
  record.number("virtualIndex", node.getVirtualIndex());
  record.number("flags", node.getFlags());
  record.metadata("unit", node.getRawUnit());
  record.metadata("templateParams", node.getRawTemplateParams());
  record.metadata("declaration", node.getRawDeclaration());
  record.metadata("retainedNodes", node.getRawRetainedNodes());
  record.number("thisAdjustment", node.getThisAdjustment());
  record.metadata("thrownTypes", node.getRawThrownTypes());
  record.metadata("annotations", node.getRawAnnotations());
  record.metadata("targetFuncName", node.getRawTargetFuncName());
  IF_PRESENT(number, "keyInstructions", getKeyInstructionsEnabled());
}

void expect(Record &record, const DIGlobalVariable &node) {
  expectLinkedEntity(record, node);
  record.number("isLocal", node.isLocalToUnit());
  record.number("isDefinition", node.isDefinition());
  record.metadata("declaration", node.getRawStaticDataMemberDeclaration());
  record.metadata("templateParams", node.getRawTemplateParams());
  record.number("align", node.getAlignInBits());
  record.metadata("annotations", node.getRawAnnotations());
}

void expect(Record &record, const DIGlobalVariableExpression &node) {
  expectHeader(record, node);
  record.metadata("var", node.getRawVariable());
  record.metadata("expr", node.getRawExpression());
}

void expect(Record &record, const DILocalVariable &node) {
  expectHeader(record, node);
  record.metadata("scope", node.getRawScope());
  record.metadata("name", node.getRawName());
  expectFileAndLine(record, node);
  record.metadata("type", node.getRawType());
  record.number("arg", node.getArg());
  record.number("flags", node.getFlags());
  record.number("align", node.getAlignInBits());
  record.metadata("annotations", node.getRawAnnotations());
}

void expect(Record &record, const Is<DILabel> auto &node) {
  if constexpr (requires { node.isArtificial(); })
    expectHeader(record, node, "isArtificial", node.isArtificial());
  else
    expectHeader(record, node);
  record.metadata("scope", node.getRawScope());
  record.metadata("name", node.getRawName());
  expectFileAndLine(record, node);
  IF_PRESENT(number, "column", getColumn());
  if constexpr (requires { node.getCoroSuspendIdx(); })
    record.number("coroSuspendIdx", node.getCoroSuspendIdx() ? *node.getCoroSuspendIdx() : ~std::uint64_t{0});
}

#undef IF_PRESENT

} // namespace

Kind kindOf(const Metadata &metadata) {
  // A debug-info record has the name of its class.
  static const auto Kinds = [] {
    std::vector<Kind> kinds;
    const auto add = [&](std::string_view name) {
      const auto row = std::ranges::find(records::rows(), name, &records::Row::name);
      kinds.push_back(row == records::rows().end() ? Kind::UnknownRecord : row->kind);
    };
#define HANDLE_METADATA_LEAF(Class) add(#Class);
#include "llvm/IR/Metadata.def"
    return kinds;
  }();
  return isa<MDString>(metadata)          ? Kind::MdString
         : isa<ValueAsMetadata>(metadata) ? Kind::MdValue
         : isa<MDTuple>(metadata)         ? Kind::MdTuple
                                          : Kinds[metadata.getMetadataID()];
}

void expectLocation(Record &record, const DILocation &location) { expectPosition(record, location); }

void expectMetadata(Record &record, const Metadata &metadata) {
  switch (metadata.getMetadataID()) {
#define HANDLE_METADATA_LEAF(Class)                                                                                    \
  case Metadata::Class##Kind:                                                                                          \
    return expect(record, static_cast<const Class &>(metadata));
#include "llvm/IR/Metadata.def"
  }
}

} // namespace bitwring::oracle::walk
