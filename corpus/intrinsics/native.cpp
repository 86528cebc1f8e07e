// Writes a program that calls each variant with the evaluator's operands, and digests what it prints.
#include "corpus/intrinsics/native.h"

#include "records/edits/facts.h"
#include "records/graph/describe.h"
#include "records/graph/encode.h"
#include "support/files.h"
#include "support/process.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

#include <bit>
#include <map>

namespace bitwring::corpus {
namespace {

using namespace records;
using namespace oracle::lanes;
using llvm::formatv;

/// Those that retired intrinsics need, and an Ice Lake has.
constexpr std::string_view Features = "-mattr=+avx512vbmi,+avx512ifma,+avx512vbmi2,+avx512vnni,+avx512bitalg,"
                                      "+avx512vpopcntdq,+aes,+pclmul,+sha,+adx,+f16c,+fma";

/// Each run has a row of slots in one buffer: one for each parameter, and one for the result.
class Program {
public:
  Program(const Graph &probe, unsigned variants) : graph(probe) {
    for (unsigned variant = 0; variant < TrimmedVariant; ++variant)
      if ((variants >> variant & 1) != 0)
        addVariant(variant);
  }

  std::string text() const {
    std::string escaped;
    llvm::raw_string_ostream stream(escaped);
    for (const unsigned char byte : buffer)
      stream << '\\' << llvm::hexdigit(byte >> 4) << llvm::hexdigit(byte & 15);
    return formatv("@all = global [{0} x i8] c\"{1}\", align 128\n{2}declare i64 @write(i32, i8*, i64)\n"
                   "define i32 @main() {{\n%all = bitcast [{0} x i8]* @all to i8*\n{3}"
                   "call i64 @write(i32 1, i8* %all, i64 {0})\nret i32 0\n}\n",
                   buffer.size(), escaped, functions, calls);
  }

  void digest(std::string_view printed, Results &results) const {
    for (const auto &[variant, start] : starts) {
      const NodeId body = oracle::bodyOfVariant(graph, variant);
      Digest digest;
      std::size_t at = start;
      for (unsigned run = 0; run < oracle::RunsPerVariant; ++run, at += SlotBytes) {
        Operands operands(graph, body, oracle::seedOfRun(variant, run));
        const Signature signature = signatureFor(body);
        for (std::size_t i = 0; i < signature.parameters.size(); ++i, at += SlotBytes)
          if (isPointer(graph, signature.parameters[i].node()))
            operands.memory.replace(i * SlotBytes, SlotBytes, printed.substr(at, SlotBytes));
        llvm::APInt bits(8 * SlotBytes, 0);
        llvm::LoadIntFromMemory(bits, llvm::arrayRefFromStringRef(printed.substr(at)).data(), SlotBytes);
        const bool isVoid = graph.kind(signature.result) == Kind::TypeVoid;
        oracle::addRun(digest, graph, body, isVoid ? Value() : unpacked(bits, {graph, signature.result}),
                       operands.memory);
      }
      results[variant] = digest.text(oracle::ResultDigits);
    }
  }

  std::string buffer;

private:
  Signature signatureFor(NodeId body) const {
    return *signatureOf(graph, graph.linkOf(graph.linkOf(body, FieldId::Function), FieldId::Type));
  }

  void addVariant(unsigned variant) {
    const NodeId body = oracle::bodyOfVariant(graph, variant);
    addCaller(variant, signatureFor(body));
    starts[variant] = buffer.size();
    for (unsigned run = 0; run < oracle::RunsPerVariant; ++run) {
      calls += formatv("%at{0} = getelementptr i8, i8* %all, i64 {0}\ncall void @run{1}(i8* %at{0})\n", buffer.size(),
                       variant);
      Operands operands(graph, body, oracle::seedOfRun(variant, run));
      for (std::size_t i = 0; i < operands.values.size(); ++i)
        if (!isPointer(graph, signatureFor(body).parameters[i].node()))
          llvm::StoreIntToMemory(packed(operands.values[i]).zext(8 * SlotBytes),
                                 reinterpret_cast<std::uint8_t *>(&operands.memory[i * SlotBytes]), SlotBytes);
      buffer += operands.memory + std::string(SlotBytes, '\0');
    }
  }

  void addCaller(unsigned variant, const Signature &signature) {
    std::string code;
    const auto slot = [&](std::size_t i, const std::string &pointer) {
      code += formatv("%s{0} = getelementptr i8, i8* %row, i64 {1}\n%p{0} = bitcast i8* %s{0} to {2}\n", i,
                      i * SlotBytes, pointer);
    };
    std::vector<std::string> types, arguments;
    for (const Operand &parameter : signature.parameters) {
      const std::size_t i = types.size();
      const std::string &type = types.emplace_back(describeType(graph, parameter.node()));
      const bool isAddress = isPointer(graph, parameter.node());
      slot(i, isAddress ? type : type + "*");
      code += isAddress ? "" : formatv("%v{0} = load {1}, {1}* %p{0}\n", i, type).str();
      arguments.push_back(formatv("{0} %{1}{2}", type, isAddress ? "p" : "v", i));
    }
    const std::string result = describeType(graph, signature.result), name = probeFunctionName(variant);
    const std::string call = formatv("call {0} @{1}({2})\n", result, name, llvm::join(arguments, ", "));
    if (graph.kind(signature.result) == Kind::TypeVoid) {
      code += call;
    } else {
      slot(types.size(), result + "*");
      code += formatv("%result = {0}store {1} %result, {1}* %p{2}\n", call, result, types.size());
    }
    functions += formatv("declare {0} @{1}({2})\ndefine void @run{3}(i8* %row) {{\n{4}ret void\n}\n", result, name,
                         llvm::join(types, ", "), variant, code);
  }

  const Graph &graph;
  std::map<unsigned, std::size_t> starts;
  std::string functions, calls;
};

bool tryRun(const std::string &lli, const RetiredIntrinsic &intrinsic, Results &results) {
  const Graph probe = makeProbe(intrinsic);
  const Program program(probe, intrinsic.variants);
  const support::ScratchFolder folder;
  support::require(support::writeFile(folder.path() + "/probe.bc", *encode(probe)));
  const support::Outcome ran =
      support::run({.command = {lli, "-mcpu=skx", std::string(Features), "-extra-module=probe.bc"},
                    .input = program.text(),
                    .directory = folder.path(),
                    .limits = {.time = std::chrono::seconds(10)}});
  if (!ran.succeeded() || ran.out.size() != program.buffer.size())
    return false;
  program.digest(ran.out, results);
  return true;
}

} // namespace

Results runNatively(const std::string &lli, RetiredIntrinsic intrinsic) {
  Results results;
  const unsigned variants = intrinsic.variants &= ~(1U << TrimmedVariant);
  // Structs and vectors of bits lie otherwise in memory than lane by lane, and the clock is never the same twice.
  if (!intrinsic.name.starts_with("llvm.x86.") || intrinsic.name.ends_with("rdtscp") ||
      intrinsic.signature.starts_with('{') || llvm::Regex("[0-9]i1[^0-9]").match(intrinsic.signature) ||
      tryRun(lli, intrinsic, results) || std::popcount(variants) == 1)
    return results;
  // Some immediate has no instruction. If the default rounding mode has none, nothing has.
  for (const unsigned variant : {4U, 0U, 1U, 2U, 3U, 5U, 6U, 7U, 8U, 9U, 10U, 11U, 12U, 13U, FullMaskVariant})
    if (intrinsic.variants = variants & 1U << variant;
        intrinsic.variants != 0 && !tryRun(lli, intrinsic, results) && variant == 4)
      break;
  return results;
}

} // namespace bitwring::corpus
