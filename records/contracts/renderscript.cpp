// What Android's libbcc extracts from a RenderScript module before it compiles it for the device.
#include "records/contracts/contract.h"

namespace bitwring::records {
namespace {

using enum Cell::Is;
using enum Reaction;

constexpr Part SignatureBits[] = {{"in", 0}, {"out", 1},    {"userData", 2}, {"x", 3},
                                  {"y", 4},  {"kernel", 5}, {"z", 6},        {"context", 7}};
constexpr std::uint64_t In = 0x01, Out = 0x02, Special = 0x04 | 0x08 | 0x10 | 0x40 | 0x80, LegacyRoot = 0x1F;
constexpr ParameterRule OfKernel{In, Special, Out}, OfAccumulator{In, Special, Out, 1};

constexpr Cell function(std::string_view name, bool optional = false) {
  return {.name = name, .optional = optional, .names = Kind::Function};
}
constexpr Cell signature(const ParameterRule &rule) {
  return {.name = "signature", .is = Number, .bits = SignatureBits, .parameters = &rule};
}

constexpr Cell Variable[] = {{.name = "name", .names = Kind::GlobalVariable}, {"type"}};
constexpr Cell Function[] = {function("name")};
// The compiler keeps the first slot for "root", whether the script has one or not.
constexpr Cell KernelName[] = {{.name = "name", .names = Kind::Function, .standIn = "root"}};
constexpr Cell Kernel[] = {signature(OfKernel)};
constexpr Cell Accumulator[] = {function("accumulator"), signature(OfAccumulator)};
constexpr Cell Reduction[] = {{"name"},
                              {"accumulatorSize", Number},
                              {.name = "accumulator", .is = Node, .inner = Accumulator},
                              function("initializer", true),
                              function("combiner", true),
                              function("outConverter", true),
                              function("halter", true)};
constexpr Cell Pragma[] = {{"key"}, {"value"}};
constexpr Cell Slot[] = {{.name = "variable", .is = Number, .indexes = "#rs_export_var"}};
constexpr Cell Word[] = {{"value"}};
constexpr Cell WrapperFields[] = {{"compilerVersion", Number}, {"optimisationLevel", Number}};

constexpr ContractList Lists[] = {
    {.key = "#rs_export_var", .title = "variable", .cells = Variable, .least = 1, .unique = true},
    {.key = "#rs_export_func", .title = "function", .cells = Function, .least = 1, .unique = true},
    {.key = "#rs_export_foreach_name", .cells = KernelName, .least = 1, .most = 1, .toOtherCounts = Misbehaves},
    {.key = "#rs_export_foreach",
     .title = "kernel",
     .cells = Kernel,
     .least = 1,
     .most = 1,
     .namedBy = "#rs_export_foreach_name",
     .assumed = LegacyRoot},
    {.key = "#rs_export_reduce", .title = "reduction", .cells = Reduction, .least = 3},
    {.key = "#pragma", .title = "pragma", .cells = Pragma, .least = 2, .most = 2, .toOtherCounts = Misbehaves},
    {.key = "#rs_object_slots", .title = "object slot", .cells = Slot, .least = 1, .most = 1},
    {.key = "#rs_is_threadable", .cells = Word, .least = 1, .toOtherCounts = Misbehaves, .single = true},
    {.key = "#rs_build_checksum",
     .title = "checksum",
     .cells = Word,
     .least = 1,
     .toOtherCounts = Misbehaves,
     .single = true},
    {.key = "#rs_wrapper",
     .title = "wrapper",
     .cells = WrapperFields,
     .least = 2,
     .toOtherCounts = Misbehaves,
     .single = true},
};

constexpr std::string_view Relaxed[] = {"rs_fp_relaxed", "rs_fp_imprecise"}, No[] = {"no"};
constexpr Setting Settings[] = {
    {"precision", "#pragma", Relaxed, "relaxed", "full", "rs_fp_full"},
    {"threadable", "#rs_is_threadable", No, "no", "yes"},
    // LLVM strips debug information that is not of its own version.
    {.title = "debug info", .key = "llvm.dbg.cu", .value = "yes", .otherwise = "no", .mayChange = true},
};

constexpr Contract All[] = {{"renderscript", "Android's extractor", Lists, Settings}};

} // namespace

std::span<const Contract> contracts() { return All; }

} // namespace bitwring::records
