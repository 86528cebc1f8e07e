// Lint names each shape of RenderScript's metadata that Android's extractor refuses, mishandles or lets pass.
#include "records/lint/lint.h"
#include "tests/unit/text/texts.h"

#include <gmock/gmock.h>

#include <sstream>

namespace bitwring::records {
namespace {

constexpr std::string_view Globals = R"(bitwring-text 1
module {
  version 2
  types {
    count
    $void = void
    $i32 = integer 32
    $ptr = pointer 0
    $object = struct members=[$ptr]
    $two = function result=$void parameters=[$ptr $i32]
  }
  @object = variable name="object" type=$object flags=explicitType
  @number = variable name="number" type=$i32 flags=explicitType
  @two = function name="two" type=$two declaration=1
  metadata {
)";

/// A module with the lists in `lists`, such as "#pragma ( key value ) ( key null )".
std::string moduleWith(std::string_view lists) {
  std::string definitions, named;
  std::vector<std::string> open;
  std::istringstream words{std::string(lists)};
  int count = 0;
  const auto define = [&](const std::string &record) {
    definitions += "!" + std::to_string(++count) + " = " + record + "\n";
    (open.empty() ? named : open.back()) += " !" + std::to_string(count);
  };
  for (std::string word; words >> word;) {
    if (word[0] == '#') {
      named += (named.empty() ? "" : "]\n") + ("name \"" + word + "\"\nnamed [");
    } else if (word == "(") {
      open.emplace_back();
    } else if (word == ")") {
      const std::string operands = std::move(open.back());
      open.pop_back();
      define("tuple [" + operands + "]");
    } else if (word == "null") {
      open.back() += " none";
    } else {
      define("string_old \"" + word + "\"");
    }
  }
  return assembled(std::string(Globals) + definitions + named + "]\n}\n}\n");
}

struct Shape {
  std::string_view name, lists;
  /// "error RULE" or "warning RULE", less the prefix; empty for a shape that is in order.
  std::string_view verdict;
};

// clang-format off
constexpr Shape Shapes[] = {
    {"AllInOrder", "#rs_export_var ( object 20 ) ( number 6 ) #rs_object_slots ( 0 ) #rs_export_func ( two ) "
                   "#rs_export_foreach_name ( root ) ( two ) #rs_export_foreach ( 0 ) ( 9 ) #pragma ( version 1 ) "
                   "#rs_export_reduce ( sum 4 ( two 1 ) null two ) #rs_is_threadable ( no ) #rs_build_checksum ( abc ) "
                   "#rs_wrapper ( 2400 3 )", ""},
    {"VariableWithNoOperands", "#rs_export_var ( )", "error operand-count"},
    {"VariableWithNoType", "#rs_export_var ( number )", "warning not-text"},
    {"VariableWithNullName", "#rs_export_var ( null 6 )", "warning not-text"},
    {"VariableThatDoesNotExist", "#rs_export_var ( two 6 )", "warning missing-global"},
    {"VariableTwice", "#rs_export_var ( number 6 ) ( number 6 )", "warning duplicate"},
    {"FunctionWithNoOperands", "#rs_export_func ( )", "error operand-count"},
    {"FunctionThatDoesNotExist", "#rs_export_func ( three )", "warning missing-global"},
    {"FunctionTwice", "#rs_export_func ( two ) ( two )", "warning duplicate"},
    {"SignatureWithTwoOperands", "#rs_export_foreach ( 1 1 )", "error operand-count"},
    {"SignatureThatIsNoNumber", "#rs_export_foreach ( 0x1 )", "error number"},
    {"SignatureOver32Bits", "#rs_export_foreach ( 4294967296 )", "error number"},
    {"SignatureWithUnknownBits", "#rs_export_foreach ( 256 )", "warning unknown-bits"},
    {"SignatureWhoseInputsWrap", "#rs_export_foreach_name ( two ) #rs_export_foreach ( 31 )", "error parameters"},
    {"SignatureThatLeavesParameters", "#rs_export_foreach_name ( two ) #rs_export_foreach ( 8 )", "warning parameters"},
    {"FewerNamesThanSignatures", "#rs_export_foreach_name ( root ) #rs_export_foreach ( 0 ) ( 0 )", "error list-length"},
    {"NameWithTwoOperands", "#rs_export_foreach_name ( root root ) #rs_export_foreach ( 0 )", "error operand-count"},
    {"KernelThatDoesNotExist", "#rs_export_foreach_name ( three ) #rs_export_foreach ( 1 )", "warning missing-global"},
    {"OneSignatureWithoutNames", "#rs_export_foreach ( 31 )", ""},
    {"TwoSignaturesWithoutNames", "#rs_export_foreach ( 0 ) ( 0 )", "error list-length"},
    {"NamesWithoutSignatures", "#rs_export_foreach_name ( two )", "warning list-length"},
    {"ReductionWithTwoOperands", "#rs_export_reduce ( sum 4 )", "error operand-count"},
    {"ReductionWithNullAccumulator", "#rs_export_reduce ( sum 4 null )", "error null"},
    {"ReductionWithShortAccumulator", "#rs_export_reduce ( sum 4 ( two ) )", "error operand-count"},
    {"ReductionWithoutInputBit", "#rs_export_reduce ( sum 4 ( two 0 ) )", "error parameters"},
    {"ReductionWithMissingCombiner", "#rs_export_reduce ( sum 4 ( two 1 ) null three )", "warning missing-global"},
    {"PragmaWithOneOperand", "#pragma ( version )", "error operand-count"},
    {"PragmaWithThreeOperands", "#pragma ( version 1 2 )", "error operand-count"},
    {"PragmasInConflict", "#pragma ( rs_fp_full x ) ( rs_fp_imprecise x )", "warning conflict"},
    {"SlotPastTheVariables", "#rs_export_var ( object 20 ) #rs_object_slots ( 1 )", "error index"},
    {"SlotOfNoObject", "#rs_export_var ( number 6 ) #rs_object_slots ( 0 )", "warning not-object"},
    {"ThreadableWithNoEntry", "#rs_is_threadable", "error entry-count"},
    {"ThreadableWithEmptyEntry", "#rs_is_threadable ( )", "error operand-count"},
    {"ChecksumWithNoEntry", "#rs_build_checksum", "error entry-count"},
    {"ChecksumWithEmptyEntry", "#rs_build_checksum ( )", "error operand-count"},
    {"WrapperWithOneOperand", "#rs_wrapper ( 2400 )", "error operand-count"},
    {"WrapperTwice", "#rs_wrapper ( 2400 3 ) ( 2400 3 )", "warning entry-count"},
};
// clang-format on

class RenderScript : public testing::TestWithParam<Shape> {};

TEST_P(RenderScript, LintNamesTheShape) {
  const LintReport report = lint(moduleWith(GetParam().lists));
  std::string verdict;
  for (const auto &[severity, list] : {std::pair("error ", report.errors), std::pair("warning ", report.warnings)})
    for (const Diagnostic &one : list)
      verdict.append(severity).append(one.rule.substr(one.rule.starts_with("contract-") ? 9 : 0));
  EXPECT_EQ(verdict, GetParam().verdict);
}

INSTANTIATE_TEST_SUITE_P(Shapes, RenderScript, testing::ValuesIn(Shapes),
                         [](const auto &shape) { return std::string(shape.param.name); });

} // namespace
} // namespace bitwring::records
