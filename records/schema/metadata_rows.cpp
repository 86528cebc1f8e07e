// Metadata and its attachments. Debug-info fields are named as in LLVM assembly.
#include "records/schema/table.h"

namespace bitwring::records::spelling {
namespace {

// clang-format off
constexpr Part DistinctOnly[] = {{"distinct", 0}};
constexpr Part Versioned[] = {{"distinct", 0}, {"version", 1, 3, true}};
constexpr Part SizedHeader[] = {{"distinct", 0}, {"sizeIsMetadata", 1, 1, true, {21}}};
constexpr Part CompositeHeader[] = {{"distinct", 0}, {"noOldTypeRefs", 1, 1, true}, {"sizeIsMetadata", 2, 1, true, {21}}};
constexpr Part SubroutineHeader[] = {{"distinct", 0}, {"noOldTypeRefs", 1, 1, true}};
constexpr Part EnumeratorHeader[] = {{"distinct", 0}, {"isUnsigned", 1}, {"isBigInt", 2, 1, true}};
constexpr Part SubprogramHeader[] = {{"distinct", 0}, {"hasUnit", 1, 1, true}, {"hasSpFlags", 2, 1, true}};
constexpr Part NamespaceHeader[] = {{"distinct", 0}, {"exportSymbols", 1}};
constexpr Part LocalHeader[] = {{"distinct", 0}, {"hasAlign", 1, 1, true}};
constexpr Part LabelHeader[] = {{"distinct", 0}, flag("isArtificial", 1, {21})};
constexpr Part DebugFlags[] = {
    {"access", 0, 2}, {"fwdDecl", 2}, {"appleBlock", 3}, {"reserved", 4}, {"virtual", 5}, {"artificial", 6},
    {"explicit", 7}, {"prototyped", 8}, {"objcClassComplete", 9}, {"objectPointer", 10}, {"vector", 11},
    {"staticMember", 12}, {"lValueReference", 13}, {"rValueReference", 14}, {"exportSymbols", 15}, {"inheritance", 16, 2},
    {"introducedVirtual", 18}, {"bitField", 19}, {"noReturn", 20}, {"oldMainSubprogram", 21, 1, true},
    {"typePassByValue", 22}, {"typePassByReference", 23}, {"enumClass", 24}, {"thunk", 25}, {"nonTrivial", 26},
    {"bigEndian", 27}, {"littleEndian", 28}, {"allCallsDescribed", 29}, flag("nameIsSimplified", 30, {22})};
constexpr Part SubprogramFlags[] = {
    {"virtuality", 0, 2}, {"localToUnit", 2}, {"definition", 3}, {"optimized", 4}, {"pure", 5}, {"elemental", 6},
    {"recursive", 7}, {"mainSubprogram", 8}, {"deleted", 9}, {"objcDirect", 11}};
constexpr Part Language[] = {{"code", 0, 16}, {"versioned", 63, 1, true, {22}}};
constexpr Enumerator ChecksumKinds[] = {{0, "none"}, {1, "md5"}, {2, "sha1"}, {3, "sha256", {11}}};
constexpr Enumerator EmissionKinds[] = {{0, "none"}, {1, "full"}, {2, "line_tables"}, {3, "directives", {8}}};
constexpr Enumerator NameTableKinds[] = {{0, "default"}, {1, "gnu"}, {2, "none"}, {3, "apple", {17}}};
constexpr Enumerator LanguageDialects[] = {{0, "none"}, {1, "simt"}, {2, "tile"}};
constexpr Enumerator FixedPointKinds[] = {{0, "binary"}, {1, "decimal"}, {2, "rational"}};
// clang-format on

consteval Draft string(std::string_view name) { return metadata(name, trait::String); }
consteval Draft tuple(std::string_view name) { return metadata(name, trait::Tuple); }
consteval Draft debugType(std::string_view name) { return metadata(name, trait::DebugType); }
consteval Draft header(std::span<const Part> parts) { return flags("header", parts); }
/// A constant, a variable or an expression.
consteval Draft bound(std::string_view name) {
  return metadata(name, trait::ValueAsMetadata | trait::LocalVariable | trait::GlobalVariable | trait::Expression);
}

constexpr Draft Header = header(DistinctOnly), Tag = number("tag", Max16).enforced(), Name = string("name");
constexpr Draft File = metadata("file", trait::File), Line = number("line", Max32),
                Scope = metadata("scope", trait::Scope);
constexpr Draft LocalScope = metadata("scope", trait::LocalScope), Type = debugType("type"),
                BaseType = debugType("baseType");
constexpr Draft Align = number("align", Max32).enforced(), Flags = flags("flags", DebugFlags),
                Encoding = number("encoding", Max8);
constexpr Draft Annotations = tuple("annotations").since(14),
                Inhabitants = number("numExtraInhabitants", Max32).since(20);
// From LLVM 21, a bit of the header says that sizes and offsets are metadata.
constexpr Draft Size = number("size").until(20).becomes("sizeNode").ifClear("header", 2),
                SizeNode = bound("sizeNode").from(21).ifSet("header", 2);

class Nodes {
public:
  explicit Nodes(Table &schema) : table(schema) {}

  void addGeneral() {
    node(Kind::MdTuple, "tuple", {metadata("operands").repeat()}).is(trait::Tuple);
    node(Kind::MdDistinctTuple, "distinct_tuple", {metadata("operands").repeat()}).is(trait::Tuple);
    constexpr Draft Types = type("types").repeat(2), Operands = id("operands", Space::Value, Coding::ByType);
    node(Kind::MdOldNode, "old_node", {Types, Operands}).is(trait::Tuple).since(3, 0).until(3, 5);
    table.add(Kind::MdOldFunctionNode, "old_function_node", {Types, Operands})
        .defines(Space::Metadata)
        .is(trait::ValueAsMetadata)
        .until(3, 5);
    node(Kind::DILocation, "DILocation",
         {Header, Line, number("column", Max16), requiredMetadata("scope", trait::LocalScope).enforced(),
          metadata("inlinedAt", trait::Location).enforced(), boolean("isImplicitCode").since(8),
          number("atomGroup", (std::uint64_t{1} << 61) - 1).since(21), number("atomRank", 7).since(21)})
        .is(trait::Location);
    debug(Kind::GenericDINode, "GenericDINode",
          {Header, Tag, number("version", 0).enforced(), string("text"), metadata("operands").repeat()});
    debug(Kind::DIExpression, "DIExpression", {header(Versioned).enforced(), number("elements").repeat()})
        .is(trait::Expression);
    debug(Kind::DIAssignID, "DIAssignID", {Header}).is(trait::AssignId).since(16);
    debug(Kind::DIMacro, "DIMacro", {Header, number("type", Max8), Line, Name, string("value")}).since(3, 8);
    debug(Kind::DIMacroFile, "DIMacroFile", {Header, number("type", Max8), Line, File, tuple("nodes")}).since(3, 8);
    debug(Kind::DIObjCProperty, "DIObjCProperty",
          {Header, Name, File, Line, string("setter"), string("getter"), number("attributes", Max32), Type});
    debug(Kind::DIImportedEntity, "DIImportedEntity",
          {Header, Tag, Scope, metadata("entity", trait::Scope | trait::GlobalVariable), Line, Name, File.since(5),
           tuple("elements").since(14)});
  }

  void addTypes() {
    debugTypeRow(Kind::DIBasicType, "DIBasicType",
                 {header(SizedHeader), Tag, Name, Size, SizeNode, Align, Encoding, Flags.since(8), Inhabitants,
                  number("dataSize", Max32).since(22), File.since(23), Line.since(23), Scope.since(23)});
    debugTypeRow(Kind::DIFixedPointType, "DIFixedPointType",
                 {header(SizedHeader), Tag, Name, Size, SizeNode, Align, Encoding, Flags,
                  choice("kind", FixedPointKinds), number("factor"), numbers("numerator", Coding::WideInt),
                  numbers("denominator", Coding::WideInt), File.since(23), Line.since(23), Scope.since(23)})
        .since(21);
    debugTypeRow(
        Kind::DIStringType, "DIStringType",
        {header(SizedHeader), Tag, Name, metadata("stringLength", trait::LocalVariable | trait::GlobalVariable),
         metadata("stringLengthExpression", trait::Expression),
         metadata("stringLocationExpression", trait::Expression).ifRemaining(4), Size, SizeNode, Align, Encoding})
        .since(12);
    debugTypeRow(Kind::DIDerivedType, "DIDerivedType",
                 {header(SizedHeader), Tag, Name, File, Line, Scope, BaseType, Size, SizeNode, Align,
                  number("offset").until(20).becomes("offsetNode").ifClear("header", 2),
                  bound("offsetNode").from(21).ifSet("header", 2), Flags, metadata("extraData"),
                  number("dwarfAddressSpace", Max32).since(5), Annotations, number("ptrAuth", Max32).since(19)})
        .is(trait::DerivedType);
    debugTypeRow(Kind::DICompositeType, "DICompositeType",
                 {header(CompositeHeader),
                  Tag,
                  Name,
                  File,
                  Line,
                  Scope,
                  BaseType,
                  number("size").until(20).becomes("sizeNode").ifClear("header", 4),
                  bound("sizeNode").from(21).ifSet("header", 4),
                  Align,
                  number("offset").until(20).becomes("offsetNode").ifClear("header", 4),
                  bound("offsetNode").from(21).ifSet("header", 4),
                  Flags,
                  tuple("elements"),
                  number("runtimeLang", Max16),
                  debugType("vtableHolder"),
                  tuple("templateParams"),
                  string("identifier"),
                  metadata("discriminator", trait::DerivedType).since(7),
                  bound("dataLocation").since(11),
                  bound("associated").since(12),
                  bound("allocated").since(12),
                  bound("rank").since(12),
                  Annotations,
                  Inhabitants,
                  debugType("specification").since(20),
                  number("enumKind", Max32).since(21).whenAbsent(Max32),
                  bound("bitStride").since(21)});
    debugTypeRow(Kind::DISubroutineType, "DISubroutineType",
                 {header(SubroutineHeader), Flags, tuple("types"), number("cc", Max8).since(3, 9)})
        .is(trait::SubroutineType);
    debugTypeRow(Kind::DISubrangeType, "DISubrangeType",
                 {header(SizedHeader), Name, File, Line, Scope, Size, SizeNode, Align, Flags, BaseType,
                  bound("lowerBound"), bound("upperBound"), bound("stride"), bound("bias")})
        .since(21);
  }

  void addTypeParts() {
    constexpr Draft Count = bound("count"), Lower = bound("lowerBound"), Upper = bound("upperBound"),
                    Stride = bound("stride");
    debug(Kind::DISubrange, "DISubrange", {header(Versioned).enforced(), Count, Lower, Upper, Stride})
        .when({.mask = 0xE, .value = 4})
        .since(11);
    debug(Kind::DISubrange, "DISubrange_v1", {header(Versioned).enforced(), Count, signedNumber("lowerBound")})
        .when({.mask = 0xE, .value = 2})
        .since(7)
        .until(10);
    debug(Kind::DISubrange, "DISubrange_v0",
          {header(Versioned).enforced(), number("count"), signedNumber("lowerBound")})
        .when({.mask = 0xE, .value = 0})
        .until(6);
    debug(Kind::DIGenericSubrange, "DIGenericSubrange", {Header, Count, Lower, Upper, Stride}).since(12);
    debug(Kind::DIEnumerator, "DIEnumerator",
          {header(EnumeratorHeader), number("bitWidth", 1U << 23).enforced(), Name, signedNumber("value").repeat()})
        .when({.mask = 4, .value = 4})
        .since(11);
    debug(Kind::DIEnumerator, "DIEnumerator_old", {header(EnumeratorHeader), signedNumber("value"), Name}).until(10);
    debug(Kind::DITemplateTypeParameter, "DITemplateTypeParameter",
          {Header, Name, Type, boolean("defaulted").enforced().since(11)});
    debug(Kind::DITemplateValueParameter, "DITemplateValueParameter",
          {Header, Tag, Name, Type, boolean("defaulted").enforced().ifRemaining(2), metadata("value")});
  }

  void addScopes() {
    scope(Kind::DIFile, "DIFile",
          {Header, string("filename"), string("directory"), choice("checksumkind", ChecksumKinds).since(4),
           string("checksum").since(4), string("source").since(7)})
        .is(trait::File);
    scope(Kind::DICompileUnit, "DICompileUnit",
          {Header,
           flags("language", Language),
           File,
           string("producer"),
           boolean("isOptimized"),
           string("flags"),
           number("runtimeVersion", Max32),
           string("splitDebugFilename"),
           choice("emissionKind", EmissionKinds),
           tuple("enums"),
           tuple("retainedTypes"),
           tuple("subprograms").unused(),
           tuple("globals"),
           tuple("imports"),
           number("dwoId").optional(),
           tuple("macros").since(3, 8),
           boolean("splitDebugInlining").since(4).whenAbsent(1),
           boolean("debugInfoForProfiling").since(5),
           choice("nameTableKind", NameTableKinds).since(6),
           boolean("rangesBaseAddress").since(8),
           string("sysroot").since(11),
           string("sdk").since(11),
           number("sourceLanguageVersion", Max32).since(22),
           choice("dialect", LanguageDialects).since(23)})
        .is(trait::Unit);
    local(Kind::DILexicalBlock, "DILexicalBlock", {Header, LocalScope, File, Line, number("column", Max16)});
    local(Kind::DILexicalBlockFile, "DILexicalBlockFile", {Header, LocalScope, File, number("discriminator", Max32)});
    scope(Kind::DICommonBlock, "DICommonBlock",
          {Header, Scope, metadata("declaration", trait::GlobalVariable), Name, File, Line})
        .since(9);
    scope(Kind::DINamespace, "DINamespace", {header(NamespaceHeader), Scope, Name}).when({.maxOperands = 4}).since(5);
    scope(Kind::DINamespace, "DINamespace_old", {header(NamespaceHeader), Scope, File.unused(), Name, Line.unused()})
        .until(4);

    constexpr Draft Macros = string("configMacros"), Path = string("includePath");
    scope(Kind::DIModule, "DIModule",
          {Header, File, Scope, Name, Macros, Path, string("apinotes"), Line, boolean("isDecl").since(12)})
        .when({.minOperands = 8})
        .since(11);
    scope(Kind::DIModule, "DIModule_old", {Header, Scope, Name, Macros, Path, string("apinotes")}).until(10);
  }

  void addSubprograms() {
    constexpr Draft Head = header(SubprogramHeader), LinkageName = string("linkageName"),
                    Signature = metadata("type", trait::SubroutineType);
    constexpr Draft ScopeLine = number("scopeLine", Max32), Containing = debugType("containingType"),
                    Index = number("virtualIndex", Max32);
    constexpr Draft Unit = metadata("unit", trait::Unit), Parameters = tuple("templateParams"),
                    Retained = tuple("retainedNodes");
    constexpr Draft Declaration = metadata("declaration", trait::Subprogram), Adjustment = number("thisAdjustment"),
                    Thrown = tuple("thrownTypes");
    constexpr Draft IsLocal = boolean("isLocal").becomes("localToUnit"),
                    IsDefinition = boolean("isDefinition").becomes("definition"),
                    IsOptimized = boolean("isOptimized").becomes("optimized"),
                    Virtuality = number("virtuality", 2).becomes("virtuality");
    local(Kind::DISubprogram, "DISubprogram",
          {Head,
           Scope,
           Name,
           LinkageName,
           File,
           Line,
           Signature,
           ScopeLine,
           Containing,
           flags("spFlags", SubprogramFlags),
           Index,
           Flags,
           Unit,
           Parameters,
           Declaration,
           Retained,
           Adjustment,
           Thrown,
           Annotations,
           string("targetFuncName").since(15),
           boolean("keyInstructions").since(21)})
        .is(trait::Subprogram)
        .when({.mask = 4, .value = 4})
        .since(8);
    local(Kind::DISubprogram, "DISubprogram_old",
          {Head,           Scope,      Name,        LinkageName,  File,
           Line,           Signature,  IsLocal,     IsDefinition, ScopeLine,
           Containing,     Virtuality, Index,       Flags,        IsOptimized,
           Unit,           Parameters, Declaration, Retained,     Adjustment.optional(),
           Thrown.since(5)})
        .is(trait::Subprogram)
        .when({.mask = 2, .value = 2})
        .since(3, 9)
        .until(7);
    local(Kind::DISubprogram, "DISubprogram_unitless",
          {Head, Scope, Name, LinkageName, File, Line, Signature, IsLocal, IsDefinition, ScopeLine, Containing,
           Virtuality, Index, Flags, IsOptimized, metadata("function").ifRemaining(4), Parameters, Declaration,
           Retained})
        .is(trait::Subprogram)
        .until(3, 8);
  }

  void addVariables() {
    constexpr Draft LinkageName = string("linkageName"), IsLocal = boolean("isLocal"),
                    IsDefinition = boolean("isDefinition");
    constexpr Draft Declaration = metadata("declaration", trait::DerivedType),
                    Argument = number("arg", Max16).enforced();
    debug(Kind::DIGlobalVariable, "DIGlobalVariable",
          {header(Versioned).enforced(), Scope, Name, LinkageName, File, Line, Type, IsLocal, IsDefinition, Declaration,
           tuple("templateParams"), Align, Annotations})
        .is(trait::GlobalVariable)
        .when({.mask = 0xE, .value = 4})
        .since(8);
    debug(Kind::DIGlobalVariable, "DIGlobalVariable_old",
          {header(Versioned).enforced(), Scope, Name, LinkageName, File, Line, Type, IsLocal, IsDefinition,
           metadata("variable", trait::ValueAsMetadata | trait::Expression).enforced(), Declaration, Align.since(4)})
        .is(trait::GlobalVariable)
        .until(7);
    debug(Kind::DIGlobalVariableExpression, "DIGlobalVariableExpression",
          {Header, metadata("var", trait::GlobalVariable).enforced(), metadata("expr", trait::Expression).enforced()})
        .since(4);
    debug(Kind::DILocalVariable, "DILocalVariable",
          {header(LocalHeader), LocalScope, Name, File, Line, Type, Argument, Flags, Align, Annotations})
        .is(trait::LocalVariable)
        .when({.mask = 2, .value = 2})
        .since(4);
    debug(Kind::DILocalVariable, "DILocalVariable_old",
          {header(LocalHeader), Tag.unused().ifRemaining(8), LocalScope, Name, File, Line, Type, Argument, Flags,
           metadata("inlinedAt").unused().optional()})
        .is(trait::LocalVariable)
        .until(3, 9);
    debug(Kind::DILabel, "DILabel",
          {header(LabelHeader), LocalScope, Name, File, Line, number("column", Max32).since(21),
           number("coroSuspendIdx").since(21).whenAbsent(~std::uint64_t{0})})
        .is(trait::Label)
        .since(7);
  }

private:
  using Fields = std::initializer_list<Draft>;

  RowDraft node(Kind kind, std::string_view name, Fields fields) {
    return table.add(kind, name, fields).defines(Space::Metadata).is(trait::Node).since(3, 6);
  }
  RowDraft debug(Kind kind, std::string_view name, Fields fields) { return node(kind, name, fields).since(3, 7); }
  RowDraft scope(Kind kind, std::string_view name, Fields fields) { return debug(kind, name, fields).is(trait::Scope); }
  RowDraft local(Kind kind, std::string_view name, Fields fields) {
    return scope(kind, name, fields).is(trait::LocalScope);
  }
  RowDraft debugTypeRow(Kind kind, std::string_view name, Fields fields) {
    return scope(kind, name, fields).is(trait::DebugType);
  }

  Table &table;
};

} // namespace

void addMetadataRows(Table &table) {
  table.add(Kind::MdString, "string", {text("text")}).defines(Space::Metadata).is(trait::String).since(3, 9);
  table.add(Kind::MdStringOld, "string_old", {text("text")}).defines(Space::Metadata).is(trait::String).until(3, 8);
  table.add(Kind::MdStrings, "strings", {number("count"), offset("offset"), text("blob", Coding::Blob)})
      .is(trait::Derived)
      .since(3, 9);
  table.add(Kind::MdValue, "value", {type(), absolute("value")})
      .defines(Space::Metadata)
      .is(trait::ValueAsMetadata)
      .since(3, 6);
  table.add(Kind::DIArgList, "DIArgList", {requiredMetadata("arguments", trait::ValueAsMetadata).repeat()})
      .defines(Space::Metadata)
      .is(trait::ArgList)
      .since(13);
  table.add(Kind::MdName, "name", {text("name")}).is(trait::Derived);
  table.add(Kind::MdNamed, "named",
            {text("name", Coding::NameRecord), requiredMetadata("operands", trait::Node).repeat()});
  table.add(Kind::MdKindOld, "kind", {ownId(), text("name")}).defines(Space::MetadataKind).until(3, 7);
  table.add(Kind::MdIndexOffset, "index_offset", {offset("low"), offset("high")}).is(trait::Derived).since(4);
  table.add(Kind::MdIndex, "index", {offset("distances").repeat()}).is(trait::Derived).since(4);
  // A node that a release newer than the schema wrote. In any other file, readers pass over an unknown record.
  table
      .add(Kind::UnknownMetadata, "unknown",
           {number("code"), number("operands").repeat(), text("blob", Coding::Blob).optional()})
      .defines(Space::Metadata)
      .is(trait::Node);

  constexpr Draft Kinds = id("kinds", Space::MetadataKind).repeat(2), Attached = requiredMetadata("nodes", trait::Node);
  table.add(Kind::GlobalAttachment, "global_attachment", {absolute("global").wants(trait::Global), Kinds, Attached})
      .is(trait::Annotation)
      .since(3, 9);
  table.add(Kind::Attachment, "attachment", {id("instruction", Space::Instruction), Kinds, Attached})
      .is(trait::Annotation)
      .when({.parity = 1});
  table.add(Kind::Attachment, "function_attachment", {Kinds, Attached}).is(trait::Annotation).since(3, 7);

  const std::size_t firstNode = table.rows.size();
  Nodes nodes(table);
  nodes.addGeneral();
  nodes.addTypes();
  nodes.addTypeParts();
  nodes.addScopes();
  nodes.addSubprograms();
  nodes.addVariables();
  for (Row &row : std::span(table.rows).subspan(firstNode))
    if (row.kind != Kind::DISubrange && row.kind != Kind::DIGenericSubrange && row.kind != Kind::DICommonBlock &&
        row.kind != Kind::DIEnumerator && row.kind != Kind::DISubprogram)
      row.traits |= trait::Closed;
  table.close({Kind::MdValue});
}

} // namespace bitwring::records::spelling
