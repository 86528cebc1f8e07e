// One row for each field of each kind of metadata node. A row whose getter this release lacks is left out.
#include "oracle/module_diff/node_fields.h"

#include "oracle/llvm/compat.h"

#include "llvm/IR/DebugInfoMetadata.h"

#include <initializer_list>

namespace bitwring::oracle {
namespace {

using Names = std::initializer_list<const char *>;

const char *pick(Names names, unsigned index) { return index < names.size() ? names.begin()[index] : "operand"; }

const char *typeOperandName(const llvm::DIType &type, unsigned index) {
  unsigned common = compat::TypeSizesAreOperands ? 5 : 3;
  if (index < common)
    return pick({"file", "scope", "name", "size", "offset"}, index);
  index -= common;
  switch (type.getMetadataID()) {
  case llvm::Metadata::DIDerivedTypeKind:
    return pick({"baseType", "extraData", "annotations"}, index);
  case llvm::Metadata::DICompositeTypeKind:
    return pick({"baseType", "elements", "vtableHolder", "templateParams", "identifier", "discriminator",
                 "dataLocation", "associated", "allocated", "rank", "annotations", "specification", "bitStride"},
                index);
  case llvm::Metadata::DISubroutineTypeKind:
    return pick({"types"}, index);
  case llvm::Metadata::DIStringTypeKind:
    return pick({"stringLength", "stringLengthExpression", "stringLocationExpression"}, index);
  default:
    return llvm::StringRef(kindOf(type)) == "DISubrangeType"
               ? pick({"baseType", "lowerBound", "upperBound", "stride", "bias"}, index)
               : "operand";
  }
}

/// A getter's result, in a form that `same` and `show` take.
template <typename T> auto plain(const T &value) {
  if constexpr (requires { value->RawData; })
    return value ? std::optional(value->RawData) : std::nullopt;
  else if constexpr (requires { value->Kind; })
    return value ? std::optional(value->Kind) : std::nullopt;
  else if constexpr (requires { value.hasVersionedName(); })
    return value.hasVersionedName() ? "name " + show(value.getName()) + ", version " + show(value.getVersion())
                                    : show(value.getName());
  else
    return value;
}

template <typename Node> void addFieldsOf(Pair<Node> node, std::vector<Mismatch> &found) {
  auto field = [&](const char *name, const auto &expected, const auto &actual) {
    if (!same(expected, actual))
      found.push_back({name, show(expected), show(actual)});
  };
#define FIELD(Class, name, getter)                                                                                     \
  if constexpr (std::is_base_of_v<llvm::Class, Node> && requires { node.expected->getter(); })                         \
  field(name, plain(node.expected->getter()), plain(node.actual->getter()))

  FIELD(MDTuple, "operand-count", getNumOperands);
  FIELD(GenericDINode, "operand-count", getNumOperands);
  FIELD(DINode, "tag", getTag);
  FIELD(DIExpression, "elements", getElements);

  FIELD(DILocation, "line", getLine);
  FIELD(DILocation, "column", getColumn);
  FIELD(DILocation, "isImplicitCode", isImplicitCode);
  // An instruction's record is known to cut it to 32 bits, which must not hide its loss.
  if constexpr (requires { node.expected->getAtomGroup(); }) {
    const std::uint64_t expected = node.expected->getAtomGroup(), actual = node.actual->getAtomGroup();
    field(actual == static_cast<std::uint32_t>(expected) ? "atomGroup/past-32-bits" : "atomGroup", expected, actual);
  }
  FIELD(DILocation, "atomRank", getAtomRank);

  FIELD(DINode, "line", getLine);
  FIELD(DINode, "line", getLineNo);
  FIELD(DINode, "column", getColumn);
  FIELD(DINode, "align", getAlignInBits);
  FIELD(DIEnumerator, "value", getValue);
  FIELD(DIEnumerator, "isUnsigned", isUnsigned);
  FIELD(DIFile, "checksumkind", getRawChecksum);

  if constexpr (!compat::TypeSizesAreOperands) {
    FIELD(DIType, "size", getSizeInBits);
    FIELD(DIType, "offset", getOffsetInBits);
  }
  FIELD(DIType, "flags", getFlags);
  FIELD(DIType, "encoding", getEncoding);
  FIELD(DIType, "num_extra_inhabitants", getNumExtraInhabitants);
  FIELD(DIBasicType, "dataSize", getDataSizeInBits);
  FIELD(DIBasicType, "kind", getKind);
  FIELD(DIBasicType, "factor", getFactorRaw);
  FIELD(DIBasicType, "numerator", getNumeratorRaw);
  FIELD(DIBasicType, "denominator", getDenominatorRaw);
  FIELD(DIDerivedType, "dwarfAddressSpace", getDWARFAddressSpace);
  FIELD(DIDerivedType, "ptrAuth", getPtrAuthData);
  FIELD(DICompositeType, "runtimeLang", getRuntimeLang);
  FIELD(DICompositeType, "enumKind", getEnumKind);
  FIELD(DISubroutineType, "cc", getCC);

  FIELD(DICompileUnit, "language", getSourceLanguage);
  FIELD(DICompileUnit, "isOptimized", isOptimized);
  FIELD(DICompileUnit, "runtimeVersion", getRuntimeVersion);
  FIELD(DICompileUnit, "emissionKind", getEmissionKind);
  FIELD(DICompileUnit, "dwoId", getDWOId);
  FIELD(DICompileUnit, "splitDebugInlining", getSplitDebugInlining);
  FIELD(DICompileUnit, "debugInfoForProfiling", getDebugInfoForProfiling);
  FIELD(DICompileUnit, "nameTableKind", getNameTableKind);
  FIELD(DICompileUnit, "rangesBaseAddress", getRangesBaseAddress);

  FIELD(DISubprogram, "scopeLine", getScopeLine);
  FIELD(DISubprogram, "virtualIndex", getVirtualIndex);
  FIELD(DISubprogram, "thisAdjustment", getThisAdjustment);
  FIELD(DISubprogram, "flags", getFlags);
  FIELD(DISubprogram, "spFlags", getSPFlags);
  FIELD(DISubprogram, "keyInstructions", getKeyInstructionsEnabled);
  FIELD(DILexicalBlockFile, "discriminator", getDiscriminator);
  FIELD(DINamespace, "exportSymbols", getExportSymbols);
  FIELD(DIModule, "isDecl", getIsDecl);

  FIELD(DITemplateParameter, "defaulted", isDefault);
  FIELD(DIGlobalVariable, "isLocal", isLocalToUnit);
  FIELD(DIGlobalVariable, "isDefinition", isDefinition);
  FIELD(DILocalVariable, "arg", getArg);
  FIELD(DILocalVariable, "flags", getFlags);
  FIELD(DILabel, "isArtificial", isArtificial);
  FIELD(DILabel, "coroSuspendIdx", getCoroSuspendIdx);
  FIELD(DIObjCProperty, "attributes", getAttributes);
  FIELD(DIMacroNode, "type", getMacinfoType);
  FIELD(DIMacroNode, "line", getLine);
#undef FIELD
}

} // namespace

const char *operandName(const llvm::MDNode &node, unsigned index) {
  switch (node.getMetadataID()) {
  case llvm::Metadata::DILocationKind:
    return pick({"scope", "inlinedAt"}, index);
  case llvm::Metadata::DIGlobalVariableExpressionKind:
    return pick({"var", "expr"}, index);
  case llvm::Metadata::GenericDINodeKind:
    return pick({"header"}, index);
  case llvm::Metadata::DISubrangeKind:
  case llvm::Metadata::DIGenericSubrangeKind:
    return pick({"count", "lowerBound", "upperBound", "stride"}, index);
  case llvm::Metadata::DIEnumeratorKind:
    return pick({"name"}, index);
  case llvm::Metadata::DIFileKind:
    return pick({"filename", "directory", "checksum", "source"}, index);
  case llvm::Metadata::DICompileUnitKind:
    return pick({"file", "producer", "flags", "splitDebugFilename", "enums", "retainedTypes", "globals", "imports",
                 "macros", "sysroot", "sdk"},
                index);
  case llvm::Metadata::DISubprogramKind:
    return pick({"file", "scope", "name", "linkageName", "type", "unit", "declaration", "retainedNodes",
                 "containingType", "templateParams", "thrownTypes", "annotations", "targetFuncName"},
                index);
  case llvm::Metadata::DILexicalBlockKind:
  case llvm::Metadata::DILexicalBlockFileKind:
  case llvm::Metadata::DINamespaceKind:
  case llvm::Metadata::DIModuleKind:
    return pick({"file", "scope", "name", "configMacros", "includePath", "apinotes"}, index);
  case llvm::Metadata::DITemplateTypeParameterKind:
  case llvm::Metadata::DITemplateValueParameterKind:
    return pick({"name", "type", "value"}, index);
  case llvm::Metadata::DIGlobalVariableKind:
    return pick(
        {"scope", "name", "file", "type", "operand", "linkageName", "declaration", "templateParams", "annotations"},
        index);
  case llvm::Metadata::DILocalVariableKind:
  case llvm::Metadata::DILabelKind:
    return pick({"scope", "name", "file", "type", "annotations"}, index);
  case llvm::Metadata::DIObjCPropertyKind:
    return pick({"name", "file", "getter", "setter", "type"}, index);
  case llvm::Metadata::DIImportedEntityKind:
    return pick({"scope", "entity", "name", "file", "elements"}, index);
  case llvm::Metadata::DICommonBlockKind:
    return pick({"scope", "declaration", "name", "file"}, index);
  case llvm::Metadata::DIMacroKind:
    return pick({"name", "value"}, index);
  case llvm::Metadata::DIMacroFileKind:
    return pick({"file", "nodes"}, index);
  default:
    const auto *type = llvm::dyn_cast<llvm::DIType>(&node);
    return type ? typeOperandName(*type, index) : "operand";
  }
}

void addScalarMismatches(Pair<llvm::MDNode> node, std::vector<Mismatch> &found) {
  switch (node.expected->getMetadataID()) {
#define HANDLE_MDNODE_LEAF(Class)                                                                                      \
  case llvm::Metadata::Class##Kind:                                                                                    \
    return addFieldsOf(node.as<llvm::Class>(), found);
#include "llvm/IR/Metadata.def"
  default:
    return;
  }
}

} // namespace bitwring::oracle
