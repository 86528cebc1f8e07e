// Each of lint's rules fires on a valid module with one thing changed, at the place of the change.
#include "corpus/corpus.h"
#include "records/graph/encode.h"
#include "records/lint/lint.h"
#include "records/lint/strings.h"
#include "records/random.h"
#include "records/text/text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"

#include <gmock/gmock.h>

#include <set>

namespace bitwring::records {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;

std::string assembled(const std::string &text, bool *verifies = nullptr) {
  llvm::LLVMContext context;
  llvm::SMDiagnostic diagnostic;
  const std::unique_ptr<llvm::Module> module = llvm::parseAssemblyString(text, diagnostic, context);
  if (!module)
    throw std::invalid_argument(diagnostic.getMessage().str());
  if (verifies)
    *verifies = !llvm::verifyModule(*module);
  std::string bytes;
  llvm::raw_string_ostream out(bytes);
  llvm::WriteBitcodeToFile(*module, out, true);
  return bytes;
}

/// Makes a file from a valid one. Records go by their row's name, and the first of that name is meant.
using Change = std::function<std::string(const std::string &)>;

std::string unchanged(const std::string &bytes) { return bytes; }

/// Changes a record as it is in the file. `change` is also told where the named field is among the operands.
Change inFile(std::string_view record, std::string_view field,
              const std::function<void(Entry &, std::vector<std::uint64_t> &, std::size_t)> &change) {
  return [=](const std::string &bytes) {
    std::optional<std::pair<std::uint64_t, std::size_t>> found;
    link(bytes, {.onRecord = [&](const LinkedRecord &linked) {
           const auto slot = std::ranges::find(linked.slots, field, [](const Slot &one) { return one.field->name; });
           if (!found && linked.row.name == record && (field.empty() || slot != linked.slots.end()))
             found = {linked.bit, slot - linked.slots.begin()};
         }});
    Stream stream = decode(bytes).stream;
    Entry &entry = *std::ranges::find(stream.entries, found.value().first, &Entry::bit);
    std::vector<std::uint64_t> operands(stream.operands(entry).begin(), stream.operands(entry).end());
    change(entry, operands, found->second);
    stream.setOperands(entry, operands);
    entry.pinned = true;
    return encode(stream);
  };
}
Change set(std::string_view record, std::string_view field, std::uint64_t value, std::size_t further = 0) {
  return inFile(record, field, [=](Entry &, auto &operands, std::size_t at) { operands.at(at + further) = value; });
}
Change cut(std::string_view record, std::string_view field) {
  return inFile(record, field, [](Entry &, auto &operands, std::size_t at) { operands.resize(at); });
}
Change extend(std::string_view record, std::size_t count) {
  return inFile(record, "", [=](Entry &, auto &operands, std::size_t) { operands.resize(operands.size() + count); });
}
Change recode(std::string_view record, std::uint32_t code) {
  return inFile(record, "", [=](Entry &entry, auto &, std::size_t) { entry.code = code; });
}

/// A node by its row's name, or a type by its spelling.
NodeId named(const Graph &graph, std::string_view name) {
  std::optional<NodeId> found;
  graph.forEach([&](NodeId node) {
    const bool isType = graph.row(node).defines == Space::Type;
    if (!found && (isType ? describeType(graph, node) : graph.row(node).name) == name)
      found = node;
  });
  return found.value();
}
Change inGraph(const std::function<void(Graph &)> &change) {
  return [=](const std::string &bytes) {
    Graph graph = link(bytes).graph;
    change(graph);
    return encode(graph).value();
  };
}
Change relink(std::string_view record, FieldId field, std::string_view target) {
  return inGraph([=](Graph &graph) { graph.find(named(graph, record), field)->setLink(named(graph, target)); });
}
Change retype(std::string_view constant, std::string_view type) {
  return inGraph([=](Graph &graph) { graph.setType(named(graph, constant), named(graph, type)); });
}
Change retext(std::string_view record, FieldId field, std::string_view text) {
  return inGraph([=](Graph &graph) {
    const Operand operand = graph.addText(graph.find(named(graph, record), field)->field(), text);
    *graph.find(named(graph, record), field) = operand;
  });
}
Change moveLast(std::string_view record) {
  return inGraph([=](Graph &graph) { graph.append(graph.parent(named(graph, record)), named(graph, record)); });
}
Change drop(std::string_view record) {
  return inGraph([=](Graph &graph) { graph.remove(named(graph, record)); });
}
Change inBlock(BlockId block, const std::function<void(Stream &, Entry &)> &change) {
  return [=](const std::string &bytes) {
    Stream stream = decode(bytes).stream;
    change(stream, *std::ranges::find_if(stream.entries, [&](const Entry &entry) {
             return entry.type == Entry::Type::EnterBlock && entry.code == static_cast<std::uint32_t>(block);
           }));
    return encode(stream);
  };
}
Change both(const Change &first, const Change &second) {
  return [=](const std::string &bytes) { return second(first(bytes)); };
}

std::string function(const std::string &body, const std::string &rest = "") {
  return "define void @f(ptr %p, i32 %i, float %x, <2 x i32> %v, {i32, i8} %s, i1 %c) personality ptr null {\n" + body +
         "\nret void\n}\n" + rest;
}

const std::string DebugVersion = "!llvm.module.flags = !{!90}\n!90 = !{i32 2, !\"Debug Info Version\", i32 3}\n";
const std::string Debug = R"(
define void @f(i32 %i) !dbg !2 {
    #dbg_value(i32 %i, !3, !DIExpression(), !4)
  ret void, !dbg !4
}
!llvm.dbg.cu = !{!0}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)
!1 = !DIFile(filename: "a.c", directory: "", checksumkind: CSK_MD5, checksum: "00000000000000000000000000000000")
!2 = distinct !DISubprogram(name: "f", unit: !0, spFlags: DISPFlagDefinition, type: !DISubroutineType(types: !{null}))
!3 = !DILocalVariable(name: "i", scope: !2)
!4 = !DILocation(line: 1, scope: !2)
)" + DebugVersion;
const std::string Imports = R"(
!llvm.dbg.cu = !{!0}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, imports: !{!2})
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !DIImportedEntity(tag: DW_TAG_imported_module, scope: !3)
!3 = !DILexicalBlock(scope: !4)
!4 = distinct !DISubprogram(unit: !0, spFlags: DISPFlagDefinition)
)" + DebugVersion;
const std::string Load = function("load i32, ptr %p"), Add = function("add i32 %i, %i");
const std::string Call = function("call void @g(i32 1)", "declare void @g(i32 noundef)");
const std::string Loop =
    function("br label %a\na: %n = phi i32 [0, %0], [%m, %a]\n%m = add i32 %n, 1\nbr i1 %c, label %a, label %b\nb:");
const std::string Early =
    function("br label %b\na: trunc i32 %m to i8\nret void\nb: %m = add i32 %i, 1\nbr label %a\nd:");
const std::string Asm = function("call void asm \"\", \"=*m,r\"(ptr elementtype(i32) %p, i32 %i)");
const std::string Sum = "@g = global i64 add (i64 ptrtoint (ptr @g to i64), i64 1)";
const std::string Pair = "@g = global {i32, ptr} {i32 1, ptr @g}\n@h = global i8 0";

struct Case {
  /// "error RULE RECORD.OPERAND", where a block stands for itself and the operand may be empty.
  std::string_view expected;
  std::string source;
  Change change = unchanged;
};

std::vector<Case> cases() {
  using enum BlockId;
  // clang-format off
  return {
      {"error stream .", Load, [](const std::string &bytes) { return bytes.substr(0, 100); }},
      {"error stream function.name", "declare void @" + std::string(50000, 'a') + "()", [](const std::string &bytes) {
         Stream stream = decode(bytes).stream;
         const auto declaration = std::ranges::find(stream.entries, link(bytes).graph.bit(named(link(bytes).graph, "function")), &Entry::bit);
         stream.entries.insert(declaration, 100, Entry(*declaration));
         return encode(stream); }},
      {"error no-module .", Load, inBlock(Module, [](Stream &, Entry &block) { block.code = 99; })},
      {"error wrong-length .", Load, inBlock(Types, [](Stream &stream, Entry &block) { ++stream.operands(block)[0], block.pinned = true; })},
      {"error wrong-offset symbols_offset.", Load, set("symbols_offset", "offset", 7)},
      {"error wrong-offset function_entry.", Load, set("function_entry", "offset", 7)},
      {"error dangling-id load.type", Load, set("load", "type", 99)},
      {"error duplicate-id kind.id", Load, set("kind", "id", 1)},
      {"error missing-operand binop.opcode", Add, cut("binop", "opcode")},
      {"error bad-text function.name", Load, set("function", "name", 9999)},
      {"error bad-text function.name", Load, retext("function", FieldId::Name, {"a\0b", 3})},
      {"error bad-text kind.name", Load, cut("kind", "name")},
      {"error bad-text DIFile.filename", Debug, inGraph([](Graph &graph) {
         graph.setOperands(graph.linkOf(named(graph, "DIFile"), FieldId::Filename), std::array{graph.addText(0, "")}); })},
      {"error forward-type cast.value", Early, set("cast", "value", 0, 1)},
      {"error callee-type call.", Call, relink("call", FieldId::FunctionType, "i32")},
      {"error argument-count call.arguments", Call, extend("call", 1)},
      {"error type-count .", Load, set("count", "count", 99)},
      {"error block-count .", Load, set("declare_blocks", "count", 2)},
      {"error body-count .", Load, set("function", "declaration", 1)},
      {"error misplaced-record datalayout.", "target datalayout = \"e\"\n" + Load, moveLast("datalayout")},
      {"error misplaced-record bundle.", function("call void %p() [\"a\"()]"), drop("call")},
      {"error misplaced-record .", Load, inBlock(SyncScopes, [](Stream &, Entry &block) { block.code = static_cast<unsigned>(BundleTags); })},
      {"error operand-range load.align", Load, set("load", "align", 34)},
      {"error operand-range binop.opcode", Add, set("binop", "opcode", 13)},
      {"error operand-range alloca.flags", function("alloca i8"), set("alloca", "flags", 0x740)},
      {"error operand-range integer.width", Load, set("integer", "width", 0)},
      {"error operand-range group.key", Call, set("group", "key", 999)},
      {"error operand-range group.slot", Call, set("group", "slot", 1U << 31)},
      {"error operand-range DIExpression.header", Debug, set("DIExpression", "header", 8)},
      {"error operand-range DISubprogram.header", Debug, set("DISubprogram", "header", 5)},
      {"error operand-range blockaddress.block", "@g = global ptr blockaddress(@f, %a)\n" + Loop, set("blockaddress", "block", 0)},
      {"error operand-count fence.extra", function("fence acquire"), extend("fence", 1)},
      {"error operand-count br.", Loop, extend("br", 1)},
      {"error operand-count aggregate.", Pair, extend("aggregate", 1)},
      {"error operand-count cstring.", "@g = global [2 x i8] c\"a\\00\"", extend("cstring", 1)},
      {"error operand-count data.", "@g = global [2 x i16] [i16 1, i16 2]", extend("data", 1)},
      {"error operand-count float.", "@g = global x86_fp80 0xK3FFF8000000000000000", cut("float", "moreBits")},
      {"error operand-count DIFile.", Debug, cut("DIFile", "checksum")},
      {"error operand-count extractvalue.", function("extractvalue {i32, i8} %s, 0"), cut("extractvalue", "indices")},
      {"error wrong-kind DILocalVariable.name", Debug, relink("DILocalVariable", FieldId::Name, "DIFile")},
      {"error wrong-kind dbg_value_simple.variable", Debug, relink("dbg_value_simple", FieldId::Variable, "DIFile")},
      {"error wrong-kind DICompileUnit.imports", Debug, relink("DICompileUnit", FieldId::Imports, "DIFile")},
      {"error wrong-kind DICompileUnit.imports", Imports, relink("DILexicalBlock", FieldId::Scope, "DIFile")},
      {"error wrong-kind DISubrange.count", "!n = !{!0, !1} !0 = !{ptr null} !1 = !DISubrange(count: 1)", relink("DISubrange", FieldId::Count, "value")},
      {"error operand-range DIMacro.type", R"(!n = !{!0} !0 = !DIMacro(type: 1, name: "m"))", set("DIMacro", "type", 1 << 16)},
      {"error bad-text DIMacro.value", R"(!n = !{!0} !0 = !DIMacro(type: 1, name: "m", value: "m"))", retext("string", FieldId::Text, " m")},
      {"error operand-range kind.id", "", set("kind", "id", UINT32_MAX)},
      {"error wrong-type landingpad.type", function("ret void\npad: landingpad i32 cleanup"), inGraph([](Graph &graph) { graph.find(named(graph, "landingpad"), FieldId::Type)->setLink(graph.linkOf(named(graph, "function"), FieldId::Type)); })},
      {"error wrong-kind debug_loc.scope", Debug, set("debug_loc", "scope", 0)},
      {"error wrong-kind switch.cases", function("switch i32 %i, label %a [i32 1, label %a]\na: add i32 undef, %i"), relink("switch", FieldId::Cases, "undef")},
      {"error forward-reference array.element", "@g = global [1 x i8] undef", relink("[1 x i8]", FieldId::Element, "[1 x i8]")},
      {"error forward-reference variable.section", "@g = global i8 0, section \"a\"", moveLast("section")},
      {"error forward-reference DIFile.filename", Debug, inGraph([](Graph &graph) {
         const NodeId name = graph.linkOf(named(graph, "DIFile"), FieldId::Filename);
         graph.append(graph.parent(name), name); })},
      {"error bad-type vector.element", Load, both(inGraph([](Graph &graph) { graph.insert(named(graph, "types"), 0, named(graph, "void")); }), relink("<2 x i32>", FieldId::Element, "void"))},
      {"error type-mismatch binop.rhs", Add, set("binop", "rhs", 1)},
      {"error type-mismatch call.arguments", Call, relink("call", FieldId::Arguments, "argument")},
      {"error type-mismatch phi.values", Loop, relink("phi", FieldId::Values, "argument")},
      {"error type-mismatch ret.", "define i8 @f() { ret i8 0 }", cut("ret", "value")},
      {"error type-mismatch variable.initializer", Pair, relink("variable", FieldId::Initializer, "null")},
      {"error type-mismatch aggregate.elements", Pair, relink("aggregate", FieldId::Elements, "null")},
      {"error type-mismatch alias.aliasee", Pair + "\n@a = alias i8, ptr @g", relink("alias", FieldId::Aliasee, "null")},
      {"error type-mismatch value.value", Debug, relink("value", FieldId::Type, "ptr")},
      {"error type-mismatch insertvalue.value", function("insertvalue {i32, i8} %s, i32 %i, 0"), set("insertvalue", "indices", 1)},
      {"error wrong-type load.pointer", Load, set("load", "pointer", 1)},
      {"error wrong-type select.condition", function("select i1 %c, i32 %i, i32 %i"), set("select", "condition", 2)},
      {"error wrong-type extractelement.vector", function("extractelement <2 x i32> %v, i32 %i"), set("extractelement", "vector", 1)},
      {"error wrong-type integer.", Pair, retype("integer", "ptr")},
      {"error wrong-type function.type", Load, relink("function", FieldId::Type, "i32")},
      {"error wrong-type landingpad.clauses", function("landingpad i8 catch ptr null"), set("landingpad", "clauseKinds", 1)},
      {"error wrong-type cleanupret.pad", function("%a = cleanuppad within none []\ncleanupret from %a unwind to caller\nb:"), relink("cleanupret", FieldId::Pad, "argument")},
      {"error bad-operator cast.opcode", function("zext i32 %i to i64"), set("cast", "opcode", 0)},
      {"error bad-operator binop.opcode", function("fadd float %x, %x"), set("binop", "opcode", 12)},
      {"error bad-operator compare.predicate", function("icmp eq i32 %i, %i"), set("compare", "predicate", 1)},
      {"error bad-index extractvalue.indices", function("extractvalue {i32, i8} %s, 0"), set("extractvalue", "indices", 2)},
      {"error bad-index gep.indices", function("getelementptr {i32, i8}, ptr %p, i32 %i, i32 1"), set("integer", "value", 4)},
      {"error bad-index shufflevector.mask", function("shufflevector <2 x i32> %v, <2 x i32> %v, <2 x i32> <i32 1, i32 3>"), set("data", "elements", 4)},
      {"error constant-cycle binop.lhs", Sum, relink("binop", FieldId::Lhs, "binop")},
      {"error atomic load_atomic.ordering", function("load atomic i32, ptr %p acquire, align 4"), set("load_atomic", "ordering", 4)},
      {"error atomic store_atomic.align", function("store atomic i32 0, ptr %p release, align 4"), set("store_atomic", "align", 0)},
      {"error fast-math phi.flags", Loop, extend("phi", 1)},
      {"error unsized load.type", function("load i32, ptr %p", "%o = type opaque\n@g = external global %o"), both(relink("load", FieldId::Type, "%o"), set("load", "align", 0))},
      {"error inline-asm asm.constraints", Asm, retext("asm", FieldId::Constraints, "r")},
      {"error inline-asm call.attributes", Asm, set("call", "attributes", 0)},
      {"error attribute group.form", Call, set("group", "key", 1)},
      {"error attribute group.integer", "declare void @g(ptr align 8)", set("group", "integer", 6)},
      {"error attribute group.range", "declare void @g(i8 range(i8 1, 2))", set("group", "range", 2, 2)},
      {"error attribute group.ranges", "declare void @g(ptr initializes((1, 2)))", set("group", "ranges", 0, 3)},
      {"error attachment attachment.nodes", function("load i32, ptr %p, !prof !{!\"a\"}"), cut("tuple", "operands")},
      {"error module-flag named.operands", DebugVersion, extend("tuple", 1)},
      {"error data-layout datalayout.text", "target datalayout = \"e\"", retext("datalayout", FieldId::Text, "e-i32:12")},
      {"error no-reader variable.initializer", Sum, set("binop", "opcode", 3)},

      {"warning dangling-id call.attributes", Call, set("call", "attributes", 9)},
      {"warning unknown-block .", Load, inBlock(BundleTags, [](Stream &, Entry &block) { block.code = 99; })},
      {"warning unknown-record record.", Load, recode("source_filename", 99)},
      {"warning extra-operands variable.", Sum, extend("variable", 30)},
      {"error operand-count DILocalVariable.extra", Debug, extend("DILocalVariable", 9)},
      {"warning stated-type cast.value", "@g = global i64 ptrtoint (ptr @g to i64)", relink("cast", FieldId::ValueType, "i64")},
      {"warning wide-character source_filename.text", Load, set("source_filename", "text", 300)},
      {"warning stray-name name.", function("alloca i8"), relink("name", FieldId::Value, "function")},
      {"warning odd-operand integer.value", "@g = global i8 -1", set("integer", "width", 128)},
      {"warning odd-operand load.volatile", Load, set("load", "volatile", 2)},
      {"warning odd-operand function.linkage", Load, set("function", "linkage", 99)},
      {"warning debug-info DILocalVariable.scope", Debug, relink("DILocalVariable", FieldId::Scope, "DIFile")},
      {"warning pointee-mismatch variable.initializer", "@g = global ptr @h\n@h = global i8 0", inGraph([](Graph &graph) {
         const NodeId pointer = named(graph, "ptr");
         graph.setRow(pointer, rowOf(Kind::TypeTypedPointer));
         graph.setOperands(pointer, std::array{Operand::makeLink(0, graph.add(Kind::TypeOpaque, {graph.addText(0, "o"), Operand::makeNumber(1, 0)}))}); })},

      // What only the verifier refuses is an error when the reader runs it.
      {"warning dominance binop.lhs", function("%a = add i32 %b, 1\n%b = add i32 %i, 1")},
      {"error dominance binop.lhs", Add + DebugVersion, relink("binop", FieldId::Lhs, "binop")},
      {"warning module-flag tuple.operands", "!llvm.module.flags = !{!0}\n!0 = !{i32 7, !\"a\", !\"b\"}"},
      {"warning control-flow br.target", Loop, set("br", "target", 0)},
      {"warning control-flow phi.", Loop, set("phi", "blocks", 2)},
      {"warning global function.linkage", "declare void @g()", set("function", "linkage", 3)},
      {"warning attribute group.key", Call, set("group", "slot", 0xFFFFFFFF)},
      {"warning attribute function.attributes", Call, set("group", "slot", 2)},
      {"warning debug-info debug_loc.inlinedAt", Debug, [](const std::string &bytes) {
         return relink("debug_loc", FieldId::InlinedAt, "DIFile")(inGraph([](Graph &graph) { graph.removeIf([&](NodeId node) { return graph.kind(node) == Kind::MdNamed; }); })(bytes)); }},
      {"error debug-info debug_loc.inlinedAt", Debug, relink("debug_loc", FieldId::InlinedAt, "DIFile")},
      {"error local-metadata tuple.operands", Debug, inGraph([](Graph &graph) {
         const NodeId local = graph.children(graph.child(named(graph, "body"), Kind::MetadataBlock)).back();
         graph.append(graph.parent(local), graph.add(Kind::MdTuple, {Operand::makeLink(0, local)})); })},
  };
  // clang-format on
}

std::vector<std::string> findings(const LintReport &report) {
  std::vector<std::string> found;
  for (const auto &[severity, list] : {std::pair("error ", &report.errors), {"warning ", &report.warnings}})
    for (const Diagnostic &one : *list)
      found.push_back(std::string(severity)
                          .append(one.rule)
                          .append(" ")
                          .append(one.place.record)
                          .append(".")
                          .append(one.place.operand));
  return found;
}

void expectToFire(const Case &one) {
  const std::string valid = assembled(one.source), changed = one.change(valid);
  const LintReport report = lint(changed);
  EXPECT_THAT(lint(valid).errors, IsEmpty());
  EXPECT_THAT(findings(report), Contains(one.expected));
  EXPECT_EQ(report.errors.empty(), one.expected.starts_with("warning"));
  // The graph has no lengths or offsets, and cannot do without an attribute list as LLVM does.
  if (!one.expected.starts_with("error wrong-offset") && !one.expected.starts_with("error wrong-length") &&
      !one.expected.starts_with("warning dangling-id"))
    EXPECT_EQ(wellFormed(link(changed)), report.errors.empty());
}

TEST(Lint, EachRuleFiresWhereTheFaultIs) {
  for (const Case &one : cases()) {
    SCOPED_TRACE(one.expected);
    EXPECT_NO_THROW(expectToFire(one));
  }
}

TEST(Lint, TheManualListsExactlyTheRulesThatAreTested) {
  // These are for whole files, and fire in tests/cli/damage.test and lint-reader.test.
  std::set<std::string> tested = {"no-bitcode", "framing", "never-written", "symbol-table",
                                  "wrong-hash", "reader",  "intrinsic",     "ignored"},
                        listed;
  for (const Case &one : cases())
    tested.insert(llvm::StringRef(one.expected).split(' ').second.split(' ').first.str());
  const auto manual = llvm::MemoryBuffer::getFile(BITWRING_SOURCE_DIR "/docs/lint.md");
  ASSERT_TRUE(manual);
  for (llvm::StringRef line : llvm::split((*manual)->getBuffer().split("\n## Rules").second.split("\n## ").first, '\n'))
    if (line.consume_front("| `"))
      listed.insert(line.split('`').first.str());
  EXPECT_EQ(listed, tested);
}

TEST(Lint, AnErrorSaysWhereAndWhat) {
  const LintReport report = lint(set("load", "align", 34)(assembled(Load)));
  ASSERT_EQ(report.errors.size(), 1U);
  EXPECT_EQ(report.errors[0].text(),
            "bit " + std::to_string(report.errors[0].place.bit) +
                ", module/body in @f, load, operand 'align': is 34, and the most is 33 [operand-range]");
  const std::string longer = inBlock(BlockId::ValueSymbols, [](Stream &stream, Entry &block) {
    ++stream.operands(block)[0], block.pinned = true;
  })(assembled(Load));
  EXPECT_THAT(lint(longer).warnings.at(0).text(), HasSubstr("module/body/symbols in @f: the block says it has"));
}

TEST(Lint, AnOldSubprogramCannotBeItsOwnFunction) {
  const auto findingsWith = [](const std::string &function) {
    return findings(lint(
        assemble("bitwring-text 1\nmodule {\nversion 1\nmetadata {\n!0 = DISubprogram_unitless function=" + function +
                 "\n}\n}\n")
            .bytes));
  };
  EXPECT_THAT(findingsWith("!0"), Contains("error wrong-kind DISubprogram_unitless.function"));
  EXPECT_THAT(findingsWith("none"), testing::Each(testing::StartsWith("warning")));
}

TEST(Lint, AnOffsetThatEncodingCannotComputeIsPinned) {
  Stream stream = decode(assembled(Load)).stream;
  const auto localNames = std::ranges::find_if(stream.entries, [](const Entry &entry) {
    return entry.type == Entry::Type::EnterBlock && entry.code == static_cast<std::uint32_t>(BlockId::ValueSymbols);
  });
  const auto position = localNames - stream.entries.begin() + 1;
  stream.entries.insert(localNames + 1,
                        stream.record(codeOf(Kind::FunctionEntry), std::array<std::uint64_t, 2>{0, 77}));
  EXPECT_TRUE(decode(encode(stream)).stream.entries[position].pinned);
}

TEST(Lint, EverySeedIsClean) {
  for (const EmbeddedFile &seed : corpus::seeds())
    EXPECT_THAT(findings(lint(seed.contents)), testing::Each(testing::StartsWith("warning"))) << seed.name;
}

TEST(Lint, NamesWhatStopsOlderAndNewerReleases) {
  const LintReport newer = lint(assembled("declare void @g(i8 range(i8 1, 2))"));
  EXPECT_EQ(describeReleases(newer.oldest, newer.newest), "LLVM 19 or later");
  EXPECT_EQ(newer.obstacles.at(0).what, "form 'range'");

  const LintReport retired =
      lint(both(set("binop", "opcode", 7), retext("producer", FieldId::Text, "LLVM15.0.0"))(assembled(Sum)));
  EXPECT_THAT(retired.errors, IsEmpty());
  EXPECT_EQ(describeReleases(retired.oldest, retired.newest), "LLVM 15 to 18");
  EXPECT_EQ(retired.obstacles.at(0).place.operand, "initializer");
}

TEST(Lint, AStructParameterBeforeItsDefinitionStopsLlvm21) {
  const std::string bytes = both(moveLast("%s"), retext("producer", FieldId::Text, "LLVM19.0.0"))(
      assembled("%s = type {i8}\ndeclare void @f(%s)"));
  EXPECT_EQ(lint(bytes).newest, Release{20});
}

TEST(Lint, WhatALaterReleaseWroteIsOnlyAWarning) {
  const LintReport report =
      lint(both(retext("producer", FieldId::Text, "LLVM99.0.0"), set("group", "key", 999))(assembled(Call)));
  EXPECT_EQ(findings(report), std::vector<std::string>{"warning operand-range group.key"});
  EXPECT_GT(report.oldest, NewestRelease);
}

TEST(Lint, DominanceAgreesWithLlvmOnRandomControlFlow) {
  Random random(1);
  std::set<bool> verdicts;
  for (int round = 0; round < 400; ++round) {
    const std::uint64_t blocks = random.between(3, 12), definer = random.below(blocks), user = random.below(blocks);
    std::string text = "define void @f(i1 %c) {\n";
    for (std::uint64_t block = 0; block < blocks; ++block) {
      text += "b" + std::to_string(block) + ":\n" + (block == user ? "freeze i1 %v\n" : "") +
              (block == definer ? "%v = freeze i1 %c\n" : "");
      text += "br i1 %c, label %b" + std::to_string(std::min(block + 1, blocks - 1));
      text += ", label %b" + std::to_string(random.between(1, std::min(block + 3, blocks - 1))) + "\n";
    }
    bool verifies = false;
    const std::string bytes = assembled(text + "}", &verifies);
    EXPECT_EQ(lint(bytes).warnings.empty(), verifies) << text;
    verdicts.insert(verifies);
  }
  EXPECT_EQ(verdicts.size(), 2U);
}

TEST(Lint, DataLayoutsAgreeWithLlvm) {
  const Release grammar = {LLVM_VERSION_MAJOR};
  Random random(1);
  for (int round = 0; round < 3000; ++round) {
    std::string layout = "e-m:e-p270:32:32:64:16-i8:8:32-f80:128-v64:64:128-a:0:64-n8:16-ni:1:2-S128-Fi8-A5";
    const char replacement = random.pick(std::string_view("012468:-afimnpsvxAEGS"));
    layout[random.below(layout.size())] = replacement;
    EXPECT_EQ(checkDataLayout(layout, grammar).why.empty(),
              !llvm::errorToBool(llvm::DataLayout::parse(layout).takeError()))
        << layout;
  }
}

TEST(Lint, LongChainsNeedNoStack) {
  const std::string bytes = inGraph([](Graph &graph) {
    // Each refers to the next, so the first walk is as deep as the chain is long.
    NodeId last = named(graph, "binop");
    for (int i = 0; i < 200000; ++i) {
      const std::vector operands(graph.operands(last).begin(), graph.operands(last).end());
      const NodeId next = graph.add(graph.row(last), operands, graph.type(last));
      graph.append(graph.parent(last), next);
      graph.find(last, FieldId::Lhs)->setLink(next);
      last = next;
    }
  })(assembled(Sum));
  EXPECT_TRUE(wellFormed(link(bytes)));
}

} // namespace
} // namespace bitwring::records
