// The `module` check: each kind of field is compared, named, and reported without its consequences.
#include "tests/unit/oracle/tampering.h"

#include "oracle/check.h"
#include "oracle/module_diff/compare.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"

#include <gmock/gmock.h>

namespace bitwring::oracle {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Symptoms = std::vector<std::string>;

/// `text` holds one module twice: "«a|b»" is `a` in the first and `b` in the second.
std::string side(llvm::StringRef text, bool second) {
  std::string result;
  while (!text.empty()) {
    auto [before, rest] = text.split("«");
    auto [choice, after] = rest.split("»");
    result += before.str() + (second ? choice.split('|').second : choice.split('|').first).str();
    text = after;
  }
  return result;
}

struct TwoModules {
  explicit TwoModules(llvm::StringRef text)
      : texts{side(text, false), side(text, true)}, one(texts[0], options), other(texts[1], options) {}

  Options options;
  std::string texts[2];
  RoundTrip one, other;
};

Symptoms symptomsOf(const std::vector<Difference> &differences) {
  Symptoms symptoms;
  for (const Difference &difference : differences)
    symptoms.push_back(difference.symptom);
  llvm::sort(symptoms);
  return symptoms;
}

/// What the walk and then the printer find between the two sides.
std::string differences(llvm::StringRef text) {
  TwoModules two(text);
  if (!two.one.has(Needs::Bitcode) || !two.other.has(Needs::Bitcode))
    return two.one.result().reason + two.other.result().reason;
  Comparison walked = compareModules(two.one.original(), two.other.original());
  llvm::append_range(walked.differences, comparePrinted(two.one.original(), two.other.original(), walked));
  return llvm::join(symptomsOf(walked.differences), " ");
}

struct Case {
  const char *text;
  const char *expected;
};

void expectAll(std::initializer_list<Case> cases, const std::string &before = "", const std::string &after = "") {
  for (const Case &each : cases)
    EXPECT_EQ(differences(before + each.text + after), each.expected) << each.text;
}

TEST(Module, FieldsOfTheModuleAndItsGlobals) {
  expectAll({
      {R"(source_filename = "«a|b»")", "Module/source-filename"},
      {R"(target triple = "«wasm32|avr»")", "Module/triple"},
      {R"(target datalayout = "«e|E»")", "Module/data-layout"},
      {R"(module asm "«a|b»")", "Module/assembly"},
      {"@«a|b» = global i8 0 @p = global ptr @«a|b»", "GlobalVariable/name"},
      {"«@a = global i8 0|» @b = global i8 1 @p = global ptr @b", "GlobalVariable/missing"},
      {"«|@a = global i8 0» @b = global i8 1", "GlobalVariable/extra"},
      {"declare void @«a|b»() declare void @«b|a»()", "Function/order"},
      {"@a = «internal|weak» global i8 0", "GlobalVariable/linkage"},
      {"@a = «hidden|» global i8 0", "GlobalVariable/visibility"},
      {"@a = «dso_local|» global i8 0", "GlobalVariable/dso-local"},
      {"@a = «dllexport|» global i8 0", "GlobalVariable/dll-storage"},
      {"@a = thread_local«(localexec)|» global i8 0", "GlobalVariable/thread-local"},
      {"@a = «local_|»unnamed_addr global i8 0", "GlobalVariable/unnamed-addr"},
      {"@a = «addrspace(1)|» global i8 0", "GlobalVariable/address-space"},
      {"@a = «constant|global» i8 0, align «2|4»", "GlobalVariable/alignment GlobalVariable/constant"},
      {"@a = «externally_initialized|» global i8 0", "GlobalVariable/externally-initialized"},
      {R"(@a = global i8 0, section "«a|b»", partition "«a|b»")", "GlobalVariable/partition GlobalVariable/section"},
      {R"(@a = global i8 0, code_model "«small|large»")", "GlobalVariable/code-model"},
      {"@a = global i8 0, «no_sanitize_address|no_sanitize_hwaddress»", "GlobalVariable/sanitizer"},
      {R"(@a = global i8 0 "k"="«a|b»")", "Attribute/string"},
      {"$c = comdat «any|largest» @a = global i8 0, comdat($c)", "Comdat/selection"},
      {"$c = comdat any $d = comdat any @a = global i8 0, comdat($«c|d»)", "GlobalVariable/comdat"},
      {"@a = global i8 0 @b = global i8 0 @c = alias i8, ptr @«a|b»", "GlobalAlias/aliasee"},
      {"@i = «unnamed_addr|» ifunc void (), ptr @r define ptr @r() { ret ptr null }", "GlobalIFunc/unnamed-addr"},
      {R"(declare «fastcc|coldcc» void @f() gc "«a|b»")", "Function/calling-convention Function/gc"},
      {"define void @f() «prefix|prologue» i8 1 { ret void }", "Function/prefix Function/prologue"},
      {"declare void @f(i8 «zeroext|», i8 «|zeroext»)", "Attribute/zeroext"},
      {"declare void @f(ptr dereferenceable(«4294967297|1»))", "Attribute/dereferenceable"},
      {"declare void @f(i8 range(i8 1, «5|6»))", "Attribute/range"},
      {"declare void @f(ptr initializes((0, «4|8»)))", "Attribute/initializes"},
      {"declare void @f(ptr byval(«i8|float»))", "Attribute/byval"},
      {"declare void @f() «cold nounwind|»", "Function/attributes"},
  });
}

TEST(Module, TypesAndConstants) {
  expectAll({
      {"%t = type «<|»{ i8 }«>|» @a = external global %t @b = external global [2 x %t]", "StructType/packed"},
      {"%«t|u» = type { i8 } @a = global %«t|u» { i8 «1|2» }", "ConstantInt/value StructType/name"},
      {"%t = type { i8, «i8|float» } @a = external global %t", "StructType/element"},
      {"%0 = type { i8 } %1 = type { i8 } @a = external global %0 @b = external global %«1|0»", "GlobalVariable/type"},
      {"@a = external global [«4294967297|1» x i8]", "ArrayType/length"},
      {"@a = external global i8 @b = external global «i8|i16»", "GlobalVariable/type"},
      {"declare void @f(i8«, ...|»)", "FunctionType/vararg"},
      {R"(declare void @f(target("t", «1|2»)))", "TargetExtType/integers"},
      {"@a = global i128 «18446744073709551617|1»", "ConstantInt/value"},
      {"@a = global double «0x7FF8000000000001|0x7FF8000000000000»", "ConstantFP/value"},
      {"@a = global i8 «poison|undef»", "PoisonValue/kind"},
      {R"(@a = global [2 x i8] c"a«b|c»")", "ConstantDataArray/elements"},
      {"@a = global i8 0 @b = global { ptr, ptr } { ptr @a, ptr @«a|b» }", "ConstantStruct/operand"},
      {"@a = global ptr getelementptr «nuw|» (i8, ptr @a, i64 1)", "ConstantExpr/nuw"},
      {"@a = global ptr getelementptr inrange(0, «4|8») (i8, ptr @a, i64 1)", "ConstantExpr/inrange"},
      {"@a = global ptr blockaddress(@f, %«x|y») define void @f() { br label %x x: br label %y y: ret void }",
       "BlockAddress/block"},
      {R"(define void @f() { call void asm «sideeffect|» "", ""() ret void })", "InlineAsm/side-effects"},
  });
}

TEST(Module, Instructions) {
  expectAll(
      {
          {"%x = «add|sub» i32 %a, %b", "BinaryOperator/opcode"},
          {"%x = add «nuw|» nsw i32 %a, %b", "BinaryOperator/nuw"},
          {"%x = or «disjoint|» i32 %a, %b", "BinaryOperator/disjoint"},
          {"%x = fneg «nnan arcp|» float 1.0", "UnaryOperator/fast-math-flags"},
          {"%x = zext «nneg|» i32 %a to i64", "ZExtInst/nneg"},
          {"%x = sub i32 «%a, %b|%b, %a»", "BinaryOperator/operand"},
          {"%«x|y» = add i32 %a, %b %z = add i32 %«x|y», 1", "Instruction/name"},
          {"«%x = add i32 %a, %b|» store i32 %a, ptr %p", "BasicBlock/instruction-count"},
          {"%x = icmp «slt|ult» i32 %a, %b", "ICmpInst/predicate"},
          {"%x = alloca «inalloca|» i32, align «4|8»", "AllocaInst/alignment AllocaInst/inalloca"},
          {"%x = load «volatile|» i32, ptr %p", "LoadInst/volatile"},
          {"%x = load «i32|float», ptr %p", "LoadInst/type"},
          {R"(store atomic i32 %a, ptr %p syncscope("«a|b»") release, align 4)", "StoreInst/sync-scope"},
          {"fence «acquire|release»", "FenceInst/ordering"},
          {"%x = cmpxchg «weak|» ptr %p, i32 %a, i32 %b seq_cst «acquire|monotonic»",
           "AtomicCmpXchgInst/failure-ordering AtomicCmpXchgInst/weak"},
          {"%x = atomicrmw «min|umin» ptr %p, i32 %a seq_cst", "AtomicRMWInst/operation"},
          {"%x = getelementptr «i32|float», ptr %p, i32 %a", "GetElementPtrInst/type"},
          {"%x = extractvalue { i8, i8 } undef, «0|1»", "ExtractValueInst/indices"},
          {"%x = shufflevector <1 x i8> undef, <1 x i8> undef, <1 x i32> <i32 «0|1»>", "ShuffleVectorInst/mask"},
          {"«tail|notail» call void @g(i32 «%a|%b»)", "CallInst/argument CallInst/tail"},
          {R"(call void @g(i32 %a) ["«a|b»"(i32 «%a|%b»)])", "OperandBundle/operand OperandBundle/tag"},
          {"switch i32 %a, label %n [i32 «1|2», label %n] n:", "ConstantInt/value"},
          {"br i1 true, label %«l|r», label %«r|l» l: br label %r r:", "BranchInst/successor"},
          {"br i1 true, label %l, label %r l: br label %r r: %x = phi i32 [%a, %«l|0»], [%b, %«0|l»]",
           "PHINode/incoming-block"},
          {"%x = load i32, ptr %p, !«noundef|mine» !{}", "Instruction/attachment Instruction/attachment-noundef"},
      },
      "declare void @g(i32) define void @f(i32 %a, i32 %b, ptr %p) {", " ret void }");
}

TEST(Module, MetadataGraphsMatchOneToOne) {
  expectAll({
      {"!«a|b» = !{}", "NamedMDNode/extra NamedMDNode/missing"},
      {"!k = !{!0} !0 = «distinct|» !{}", "MDTuple/distinct"},
      {"!k = !{!0} !0 = «|distinct» !{}", "MDTuple/uniqued"},
      {"!k = !{!0, !«1|0»} !0 = distinct !{} !1 = distinct !{}", "NamedMDNode/operand"},
      {"!k = !{!0, !«0|1»} !0 = distinct !{} !1 = distinct !{}", "NamedMDNode/operand"},
      // A cycle of two nodes against one that goes round twice.
      {R"(!k = !{!0} !0 = !{!1, !"a"} !1 = !{!«0|2», !"b"} !2 = !{!3, !"a"} !3 = !{!0, !"b"})", "MDTuple/operand"},
      {"!k = !{!0} !0 = !{«null|i8 0»}", "MDTuple/operand"},
      {"!k = !{!0} !0 = !{!0«, null|»}", "MDTuple/operand-count"},
      {R"(!k = !{!0} !0 = !DIBasicType(name: "«a|b»", align: «8|16»))", "DIBasicType/align DIBasicType/name"},
      {R"(!k = !{!0} !0 = !DIFile(filename: "«a|b»", directory: "«b|a»"))", "DIFile/directory-swapped-with-filename"},
      {R"(!k = !{!0} !0 = !DIEnumerator(name: "a", value: «2|3»))", "DIEnumerator/value"},
      {"!k = !{!DIExpression(DW_OP_constu, «1|2»)}", "DIExpression/elements"},
      {"!k = !{!0} !0 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: null«, dwarfAddressSpace: 0|»)",
       "DIDerivedType/dwarfAddressSpace"},
  });
}

TEST(Module, AWrongReferenceIsNotTakenForWrongFields) {
  EXPECT_EQ(differences(R"(!k = !{!0, !1, !2}
                           !0 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !«1|2»)
                           !1 = !DIBasicType(name: "int", align: 32)
                           !2 = !DIBasicType(name: "char", align: 8))"),
            "DIDerivedType/baseType");
}

TEST(Module, NodesThatMergeAboveALostFieldAreAConsequence) {
  EXPECT_EQ(differences(R"(!k = !{!0, !1} !0 = !{!2} !1 = !{!3}
                           !2 = !DIBasicType(name: "a", align: «8|0») !3 = !DIBasicType(name: "a"))"),
            "DIBasicType/align");
}

constexpr std::string_view DebugInfo = R"(
  !llvm.module.flags = !{!0}
  !llvm.dbg.cu = !{!1}
  !0 = !{i32 2, !"Debug Info Version", i32 3}
  !1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2)
  !2 = !DIFile(filename: "a.c", directory: "")
  !3 = distinct !DISubprogram(name: "f", unit: !1, type: !DISubroutineType(types: null), spFlags: DISPFlagDefinition)
  !4 = !DILocalVariable(name: "a", scope: !3)
  !5 = !DILocalVariable(name: "b", scope: !3)
  !6 = !DILocation(line: 1, scope: !3)
)";

TEST(Module, LocationsAndDebugRecords) {
  expectAll(
      {
          {"ret void, !dbg !DILocation(line: 1, column: «2|3», scope: !3)", "DILocation/column"},
          {"ret void«, !dbg !6|»", "Instruction/location"},
          {"«#dbg_value(ptr %p, !4, !DIExpression(), !6)|» ret void", "Instruction/debug-record-count"},
          {"#dbg_«value|declare»(ptr %p, !4, !DIExpression(), !6) ret void", "DbgVariableRecord/kind"},
          {"#dbg_value(ptr «%p|%q», !4, !DIExpression(), !6) ret void", "DbgVariableRecord/value"},
          {"#dbg_value(!DIArgList(ptr «%p|%q»), !4, !DIExpression(), !6) ret void", "DIArgList/operand"},
          {"#dbg_value(ptr %p, !«4|5», !DIExpression(), !6) ret void", "DbgVariableRecord/variable"},
      },
      "define void @f(ptr %p, ptr %q) !dbg !3 {", " } !k = !{!4, !5}" + std::string(DebugInfo));
}

TEST(Module, ThePrinterCatchesWhatTheWalkMisses) {
  TwoModules two(R"(define void @f(ptr %p) { %x = load «volatile|» i8, ptr %p ret void }
                    !k = !{!0} !0 = !DIBasicType(name: "a", align: «8|16»))");
  Comparison blind = compareModules(two.one.original(), two.other.original());
  blind.blamed.clear();
  blind.codeDiffers = false;
  EXPECT_THAT(symptomsOf(comparePrinted(two.one.original(), two.other.original(), blind)),
              ElementsAre("printed/DIBasicType/align", "printed/load/volatile"));
}

TEST(Module, AMessageGivesThePlaceAndBothValues) {
  TamperingCodec codec({.afterRead = [](llvm::Module &module) {
    llvm::cast<llvm::LoadInst>(module.getFunction("f")->front().front()).setAlignment(llvm::Align(2));
  }});
  Report report = examine("define void @f(ptr %p) { %x = load i8, ptr %p, align 8 ret void }",
                          {.only = {"module"}, .codec = &codec});
  ASSERT_EQ(report.findings.size(), 1U);
  EXPECT_EQ(report.findings[0].signature, "module/LoadInst/alignment");
  EXPECT_EQ(report.findings[0].message, "function @f, block 0, instruction 0 (load): LoadInst differs in `alignment`\n"
                                        "  expected: 8\n  actual:   2");
}

TEST(Module, ALongChainOfMetadataTakesNoStack) {
  constexpr int Length = 100000;
  std::string text = "!k = !{!" + std::to_string(Length) + "}\n!0 = !{}\n";
  for (int link = 1; link <= Length; ++link)
    text += "!" + std::to_string(link) + " = !{!" + std::to_string(link - 1) + "}\n";
  EXPECT_THAT(signaturesOf(text, {"module"}), IsEmpty());
}

TEST(Module, ConstantsTooLargeToPrintAreStillCompared) {
  auto nest = [](llvm::Module &module, int leaf) {
    llvm::Constant *constant = llvm::ConstantInt::get(llvm::Type::getInt8Ty(module.getContext()), leaf);
    for (int depth = 0; depth < 64; ++depth)
      constant = llvm::ConstantStruct::getAnon({constant, constant});
    llvm::Metadata *wrapped = llvm::ConstantAsMetadata::get(constant);
    module.getOrInsertNamedMetadata("k")->addOperand(llvm::MDTuple::get(module.getContext(), wrapped));
  };
  llvm::LLVMContext context, otherContext;
  llvm::Module one("", context), other("", otherContext);
  nest(one, 1);
  nest(other, 2);
  Comparison walked = compareModules(one, other);
  EXPECT_THAT(symptomsOf(walked.differences), ElementsAre("ConstantInt/value"));
  EXPECT_THAT(walked.differences[0].message, HasSubstr("expected: i8 1"));
  walked.codeDiffers = false;
  EXPECT_THAT(comparePrinted(one, other, walked), IsEmpty());
}

} // namespace
} // namespace bitwring::oracle
