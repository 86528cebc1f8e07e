// What a function's block holds: instructions, operand bundles, debug locations and debug records.
#include "records/schema/table.h"

namespace bitwring::records::spelling {
namespace {

// clang-format off
constexpr Enumerator Orderings[] = {
    {0, "notatomic"}, {1, "unordered"}, {2, "monotonic"}, {3, "acquire"}, {4, "release"}, {5, "acq_rel"}, {6, "seq_cst"}};
constexpr Enumerator RmwOperations[] = {
    {0, "xchg"}, {1, "add"}, {2, "sub"}, {3, "and"}, {4, "nand"}, {5, "or"}, {6, "xor"}, {7, "max"}, {8, "min"},
    {9, "umax"}, {10, "umin"}, {11, "fadd", {9}}, {12, "fsub", {9}}, {13, "fmax", {15}}, {14, "fmin", {15}},
    {15, "uinc_wrap", {16}}, {16, "udec_wrap", {16}}, {17, "usub_cond", {20}}, {18, "usub_sat", {20}},
    {19, "fmaximum", {21}}, {20, "fminimum", {21}}, {21, "fmaximumnum", {23}}, {22, "fminimumnum", {23}},
    // Each again with bit 5, for a vector whose elements are each atomic.
    {32, "xchg_elementwise", {23}}, {33, "add_elementwise", {23}}, {34, "sub_elementwise", {23}},
    {35, "and_elementwise", {23}}, {36, "nand_elementwise", {23}}, {37, "or_elementwise", {23}},
    {38, "xor_elementwise", {23}}, {39, "max_elementwise", {23}}, {40, "min_elementwise", {23}},
    {41, "umax_elementwise", {23}}, {42, "umin_elementwise", {23}}, {43, "fadd_elementwise", {23}},
    {44, "fsub_elementwise", {23}}, {45, "fmax_elementwise", {23}}, {46, "fmin_elementwise", {23}},
    {47, "uinc_wrap_elementwise", {23}}, {48, "udec_wrap_elementwise", {23}}, {49, "usub_cond_elementwise", {23}},
    {50, "usub_sat_elementwise", {23}}, {51, "fmaximum_elementwise", {23}}, {52, "fminimum_elementwise", {23}},
    {53, "fmaximumnum_elementwise", {23}}, {54, "fminimumnum_elementwise", {23}}};
constexpr Enumerator Clauses[] = {{0, "catch"}, {1, "filter"}};
constexpr Part CallFlags[] = {
    {"tail", 0}, {"callingConvention", 1, 10}, {"musttail", 14}, {"explicitType", 15, 1, true}, flag("notail", 16, {3, 8}),
    {"hasFastMath", 17, 1, true}};
constexpr Part CallBrFlags[] = {{"callingConvention", 1, 10}, {"explicitType", 15, 1, true}};
constexpr Part InvokeFlags[] = {{"callingConvention", 0, 10}, {"explicitType", 13, 1, true}};
constexpr Part FastMath[] = {
    {"unsafe", 0, 1, true}, {"nnan", 1}, {"ninf", 2}, {"nsz", 3}, {"arcp", 4}, flag("contract", 5, {5}),
    flag("afn", 6, {6}), flag("reassoc", 7, {6})};
constexpr Part FastMathAboveNneg[] = {
    {"nnan", 2}, {"ninf", 3}, {"nsz", 4}, {"arcp", 5}, {"contract", 6}, {"afn", 7}, {"reassoc", 8}};
constexpr Part AllocaFlags[] = {
    {"align", 0, 5}, {"inalloca", 5}, {"explicitType", 6, 1, true}, flag("swifterror", 7, {3, 9}),
    {"alignHigh", 8, 3, false, {14}}};

using On = OperatorFlags::On;
constexpr Part Wrapping[] = {{"nuw", 0}, {"nsw", 1}}, Exact[] = {{"exact", 0}}, Disjoint[] = {{"disjoint", 0}},
               NonNegative[] = {{"nneg", 0}}, SameSign[] = {{"samesign", 0}};
constexpr OperatorFlags Operators[] = {
    {Wrapping, {"add", "sub", "mul", "shl"}, On::Integers},
    {Wrapping, {"trunc"}, On::Anything, {19}},
    {Exact, {"udiv", "sdiv", "lshr", "ashr"}, On::Integers},
    {Disjoint, {"or"}, On::Integers, {18}},
    {NonNegative, {"zext"}, On::Anything, {18}},
    {NonNegative, {"uitofp"}, On::Anything, {19}},
    {SameSign, {"compare"}, On::Integers, {20}},
    {FastMath, {"binop", "unop", "compare", "compare_old"}, On::Floats},
    {FastMath, {"select"}, On::Floats, {9}},
    {FastMath, {"phi"}, On::Floats, {10}},
    {FastMath, {"fptrunc", "fpext"}, On::Anything, {20}},
    {FastMath, {"sitofp"}, On::Anything, {23}},
    {FastMathAboveNneg, {"uitofp"}, On::Anything, {23}}};
// clang-format on

constexpr Draft Volatile = boolean("volatile"), Ordering = choice("ordering", Orderings);
constexpr Draft CastFlags = {{.name = "flags", .max = 0x1FF, .optional = true, .holdsOperatorFlags = true}};
constexpr Draft Scope = id("syncScope", Space::SyncScope);

class Instructions {
public:
  explicit Instructions(Table &schema) : table(schema) {}

  void addComputations() {
    value(Kind::Binop, "binop",
          {typed("lhs"), relative("rhs"), choice("opcode", BinaryOpcodes).enforced(), OperatorFlagsField});
    value(Kind::Unop, "unop", {typed("value"), choice("opcode", UnaryOpcodes).enforced(), OperatorFlagsField}).since(8);
    value(Kind::Cast, "cast", {typed("value"), type(), choice("opcode", CastOpcodes).enforced(), CastFlags});
    value(Kind::Compare, "compare",
          {typed("lhs"), relative("rhs"), choice("predicate", Predicates).enforced(), OperatorFlagsField});
    value(Kind::CompareOld, "compare_old",
          {typed("lhs"), relative("rhs"), choice("predicate", Predicates).enforced(), OperatorFlagsField})
        .until(3, 0);
    value(Kind::Select, "select", {typed("ifTrue"), relative("ifFalse"), typed("condition"), OperatorFlagsField});
    value(Kind::SelectOld, "select_old", {typed("ifTrue"), relative("ifFalse"), relative("condition")}).until(3, 0);
    value(Kind::Freeze, "freeze", {typed("value")}).since(10);
    value(
        Kind::Phi, "phi",
        {type(), id("values", Space::Value, Coding::RelativeSigned).repeat(2, 1), block("blocks"), OperatorFlagsField});
    value(Kind::VaArg, "va_arg", {type("listType"), relative("list"), type()});
    value(Kind::ExtractElement, "extractelement", {typed("vector"), typed("index")});
    value(Kind::InsertElement, "insertelement", {typed("vector"), relative("element"), typed("index")});
    value(Kind::Shuffle, "shufflevector", {typed("lhs"), relative("rhs"), typed("mask").wants(trait::Constant)});
    value(Kind::ExtractValue, "extractvalue", {typed("aggregate"), number("indices", Max32).enforced().repeat()});
    value(Kind::InsertValue, "insertvalue",
          {typed("aggregate"), typed("value"), number("indices", Max32).enforced().repeat()});
  }

  void addMemory() {
    constexpr Draft Pointer = typed("pointer"), Indices = typed("indices").repeat();
    value(Kind::Alloca, "alloca",
          {type(), type("sizeType"), absolute("size"), flags("flags", AllocaFlags),
           number("addressSpace", Max24).enforced().since(15)});
    value(Kind::Gep, "gep", {flags("flags", GepFlags), type("sourceType"), Pointer, Indices}).since(3, 7);
    value(Kind::GepOld, "gep_old", {Pointer, Indices}).until(3, 6);
    value(Kind::InboundsGepOld, "inbounds_gep_old", {Pointer, Indices}).until(3, 6);
    value(Kind::Load, "load", {Pointer, type().ifRemaining(3), alignment(), Volatile});
    value(Kind::LoadAtomic, "load_atomic", {Pointer, type().ifRemaining(5), alignment(), Volatile, Ordering, Scope});
    plain(Kind::Store, "store", {Pointer, typed("value"), alignment(), Volatile}).since(3, 7);
    plain(Kind::StoreOld, "store_old", {Pointer, relative("value"), alignment(), Volatile}).until(3, 6);
    plain(Kind::StoreAtomic, "store_atomic", {Pointer, typed("value"), alignment(), Volatile, Ordering, Scope})
        .since(3, 7);
    plain(Kind::StoreAtomicOld, "store_atomic_old",
          {Pointer, relative("value"), alignment(), Volatile, Ordering, Scope})
        .until(3, 6);
    plain(Kind::Fence, "fence", {Ordering, Scope});

    constexpr Draft Failure = choice("failureOrdering", Orderings),
                    Operation = choice("operation", RmwOperations).enforced();
    value(Kind::CmpXchg, "cmpxchg",
          {Pointer, typed("expected"), relative("value"), Volatile, Ordering, Scope, Failure, boolean("weak"),
           alignment().since(13)})
        .since(3, 7);
    value(Kind::CmpXchgOld, "cmpxchg_old",
          {Pointer, relative("expected"), relative("value"), Volatile, Ordering, Scope, Failure.since(3, 5),
           boolean("weak").since(3, 5)})
        .until(3, 6);
    value(Kind::AtomicRmw, "atomicrmw",
          {Pointer, typed("value"), Operation, Volatile, Ordering, Scope, alignment().optional()})
        .since(13);
    value(Kind::AtomicRmwOld, "atomicrmw_old",
          {Pointer, relative("value"), Operation, Volatile, Ordering, Scope, alignment().optional()})
        .until(12);
  }

  void addCalls() {
    constexpr Draft Attributes = id("attributes", Space::AttributeList, Coding::PlusOne);
    constexpr Draft Signature = type("functionType").wants(trait::FunctionType), Callee = typed("callee");
    constexpr Draft Arguments = id("arguments", Space::Value, Coding::Argument).repeat();
    value(Kind::Call, "call",
          {Attributes, flags("flags", CallFlags), flags("fastMath", FastMath).ifSet("flags", 1U << 17),
           Signature.ifSet("flags", 1U << 15), Callee, Arguments});
    value(Kind::Invoke, "invoke",
          {Attributes, flags("flags", InvokeFlags), block("normal"), block("unwind"),
           Signature.ifSet("flags", 1U << 13), Callee, Arguments})
        .is(trait::Terminator);
    value(Kind::CallBr, "callbr",
          {Attributes, flags("flags", CallBrFlags), block("default"), count("targetCount"),
           block("targets").countedBy("targetCount"), Signature.ifSet("flags", 1U << 15), Callee, Arguments})
        .is(trait::Terminator)
        .since(9);
    table
        .add(Kind::OperandBundle, "bundle",
             {id("tag", Space::BundleTag), id("inputs", Space::Value, Coding::BundleInput).repeat()})
        .since(3, 8);
  }

  void addBranches() {
    terminator(Kind::Ret, "ret", {typed("value").optional()});
    terminator(Kind::Br, "br", {block("target"), block("otherwise").optional(), relative("condition").optional()});
    terminator(Kind::Switch, "switch",
               {type(), relative("condition"), block("default"), constant("cases").repeat(2), block("targets")})
        .when({.mask = 0xFFFF0000, .value = 0});
    terminator(Kind::Switch, "switch_ranges",
               {number("marker"), type(), relative("condition"), block("default"), count("caseCount"),
                numbers("cases", Coding::CaseRanges).countedBy("caseCount", 2), block("targets")})
        .when({.mask = 0xFFFF0000, .value = 0x04B50000})
        .since(3, 2)
        .until(3, 3);
    terminator(Kind::IndirectBr, "indirectbr", {type(), relative("address"), block("targets").repeat()});
    terminator(Kind::Unreachable, "unreachable");
  }

  void addExceptions() {
    constexpr Draft Clause = choice("clauseKinds", Clauses).countedBy("clauseCount", 2);
    constexpr Draft ClauseValue = typed("clauses").wants(trait::Constant);
    value(Kind::LandingPad, "landingpad", {type(), boolean("cleanup"), count("clauseCount"), Clause, ClauseValue})
        .since(3, 7);
    value(Kind::LandingPadOld, "landingpad_old",
          {type(), typed("personality").wants(trait::Constant), boolean("cleanup"), count("clauseCount"), Clause,
           ClauseValue})
        .until(3, 6);
    terminator(Kind::Resume, "resume", {typed("value")});

    constexpr Draft Arguments = typed("arguments").countedBy("argumentCount");
    value(Kind::CatchPad, "catchpad", {relative("parent"), count("argumentCount"), Arguments}).since(3, 8);
    value(Kind::CleanupPad, "cleanuppad", {relative("parent"), count("argumentCount"), Arguments}).since(3, 8);
    value(Kind::CatchSwitch, "catchswitch",
          {relative("parent"), count("handlerCount"), block("handlers").countedBy("handlerCount"),
           block("unwind").optional()})
        .is(trait::Terminator)
        .since(3, 8);
    terminator(Kind::CatchRet, "catchret", {relative("pad"), block("target")}).since(3, 8);
    terminator(Kind::CleanupRet, "cleanupret", {relative("pad"), block("unwind").optional()}).since(3, 8);
  }

  void addDebugInfo() {
    const auto trailer = [&](Kind kind, std::string_view name, std::initializer_list<Draft> fields = {}) {
      return table.add(kind, name, fields).is(trait::Trailer);
    };
    trailer(Kind::DebugLoc, "debug_loc",
            {number("line", Max32), number("column", Max16), metadata("scope", trait::LocalScope).enforced(),
             metadata("inlinedAt", trait::Location).enforced(), boolean("isImplicitCode").since(8),
             number("atomGroup", (std::uint64_t{1} << 61) - 1).since(21), number("atomRank", 7).since(21)});
    trailer(Kind::DebugLocAgain, "debug_loc_again");

    constexpr std::uint32_t Operand = trait::ValueAsMetadata | trait::ArgList | trait::Tuple;
    constexpr Draft Location = requiredMetadata("location", trait::Location),
                    Value = requiredMetadata("value", Operand);
    constexpr Draft Variable = requiredMetadata("variable", trait::LocalVariable);
    constexpr Draft Expression = requiredMetadata("expression", trait::Expression);
    trailer(Kind::DebugValue, "dbg_value", {Location, Variable, Expression, Value}).since(19);
    trailer(Kind::DebugValueSimple, "dbg_value_simple", {Location, Variable, Expression, typed("value")}).since(19);
    trailer(Kind::DebugDeclare, "dbg_declare", {Location, Variable, Expression, Value}).since(19);
    trailer(Kind::DebugDeclareValue, "dbg_declare_value", {Location, Variable, Expression, Value}).since(22);
    trailer(Kind::DebugAssign, "dbg_assign",
            {Location, Variable, Expression, Value, requiredMetadata("assignId", trait::AssignId),
             requiredMetadata("addressExpression", trait::Expression),
             requiredMetadata("address", trait::ValueAsMetadata | trait::Tuple)})
        .since(19);
    trailer(Kind::DebugLabel, "dbg_label", {Location, requiredMetadata("label", trait::Label)}).since(19);
  }

private:
  RowDraft plain(Kind kind, std::string_view name, std::initializer_list<Draft> fields) {
    return table.add(kind, name, fields).is(trait::Instruction);
  }
  RowDraft value(Kind kind, std::string_view name, std::initializer_list<Draft> fields) {
    return plain(kind, name, fields).defines(Space::Value);
  }
  RowDraft terminator(Kind kind, std::string_view name, std::initializer_list<Draft> fields = {}) {
    return plain(kind, name, fields).is(trait::Terminator);
  }

  Table &table;
};

} // namespace

void addInstructionRows(Table &table) {
  table.add(Kind::DeclareBlocks, "declare_blocks", {number("count")}).is(trait::Derived);
  table.add(Kind::Argument, "argument").defines(Space::Value);
  table.add(Kind::BasicBlock, "block").defines(Space::Block);
  table.add(Kind::BlockAddressUsers, "blockaddress_users", {absolute("functions").wants(trait::Function).repeat()})
      .is(trait::Annotation)
      .since(15);

  table.operatorFlags.assign(std::begin(Operators), std::end(Operators));
  Instructions instructions(table);
  instructions.addComputations();
  instructions.addMemory();
  instructions.addCalls();
  instructions.addBranches();
  instructions.addExceptions();
  instructions.addDebugInfo();
  table.close({Kind::Compare,    Kind::CompareOld, Kind::Freeze,     Kind::Alloca,      Kind::Load,
               Kind::LoadAtomic, Kind::Store,      Kind::StoreOld,   Kind::StoreAtomic, Kind::StoreAtomicOld,
               Kind::Fence,      Kind::CmpXchg,    Kind::CmpXchgOld, Kind::AtomicRmw,   Kind::AtomicRmwOld,
               Kind::Ret,        Kind::Br,         Kind::CatchPad,   Kind::CleanupPad,  Kind::CatchSwitch,
               Kind::CatchRet,   Kind::CleanupRet});
}

} // namespace bitwring::records::spelling
