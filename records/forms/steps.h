// The steps of `modernise`, and the numbers that it shares with its reverse.
#pragma once

#include "records/forms/editor.h"

namespace bitwring::records {

void moderniseGlobals(Editor &editor);
void moderniseAttributeMasks(Editor &editor);
void moderniseCode(Editor &editor);
void moderniseMetadata(Editor &editor);
/// Reads the expressions as they were, so it comes before `moderniseMetadata`.
void moderniseDebugCalls(Editor &editor);

namespace bit {
inline constexpr std::uint64_t ExplicitVariableType = 2, ExplicitAllocaType = 64, Inbounds = 1;
} // namespace bit

namespace dwarf {
inline constexpr std::uint64_t Deref = 0x06, Constu = 0x10, Minus = 0x1C, Plus = 0x22, PlusUconst = 0x23,
                               BitPiece = 0x9D, StackValue = 0x9F, Fragment = 0x1000;
} // namespace dwarf

/// The attribute of each bit of a mask from before LLVM 3.3. Bits 16 to 31 hold `align`, and 37 to 39 `alignstack`.
inline constexpr std::pair<unsigned, std::string_view> MaskBits[] = {{0, "zeroext"},
                                                                     {1, "signext"},
                                                                     {2, "noreturn"},
                                                                     {3, "inreg"},
                                                                     {4, "sret"},
                                                                     {5, "nounwind"},
                                                                     {6, "noalias"},
                                                                     {7, "byval"},
                                                                     {8, "nest"},
                                                                     {9, "readnone"},
                                                                     {10, "readonly"},
                                                                     {11, "noinline"},
                                                                     {12, "alwaysinline"},
                                                                     {13, "optsize"},
                                                                     {14, "ssp"},
                                                                     {15, "sspreq"},
                                                                     {32, "nocapture"},
                                                                     {33, "noredzone"},
                                                                     {34, "noimplicitfloat"},
                                                                     {35, "naked"},
                                                                     {36, "inlinehint"},
                                                                     {40, "returns_twice"},
                                                                     {41, "uwtable"},
                                                                     {42, "nonlazybind"},
                                                                     {43, "sanitize_address"},
                                                                     {44, "minsize"},
                                                                     {45, "noduplicate"},
                                                                     {46, "sspstrong"},
                                                                     {47, "sanitize_thread"},
                                                                     {48, "sanitize_memory"},
                                                                     {49, "nobuiltin"},
                                                                     {50, "returned"},
                                                                     {51, "cold"}};
inline constexpr unsigned MaskAlignShift = 16, MaskStackAlignShift = 37;

std::vector<std::uint64_t> operatorsOf(const Graph &graph, NodeId expression);
void setOperators(Editor &editor, NodeId expression, unsigned version, std::span<const std::uint64_t> operators);

} // namespace bitwring::records
