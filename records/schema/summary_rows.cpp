// ThinLTO summaries, of one module and combined. The full-LTO summary block has the same records.
#include "records/schema/table.h"

namespace bitwring::records::spelling {
namespace {

consteval Draft global(std::string_view name) { return id(name, Space::Value, Coding::GlobalOrNumber); }
consteval Draft fromVersion(Draft draft, std::uint64_t version) {
  return draft.when(Condition::Test::SummaryVersion, version);
}
consteval Draft rest(std::string_view name) { return number(name).repeat(); }

constexpr Draft Value = global("value"), Flags = number("flags"), Module = number("module"),
                Instructions = number("instructions");
constexpr Draft FunctionFlags = fromVersion(number("functionFlags"), 4),
                VariableFlags = fromVersion(number("variableFlags"), 5);
constexpr Draft EntryCount = fromVersion(number("entryCount"), 6), ReferenceCount = count("referenceCount");
constexpr Draft ReadOnly = fromVersion(number("readOnly"), 5), WriteOnly = fromVersion(number("writeOnly"), 7);
constexpr Draft References = global("references").countedBy("referenceCount");
constexpr Draft Callees = global("callees").repeat(2), WeightedCallees = global("callees").repeat(3),
                Sites = number("callSites").when(Condition::Test::FirstSummary), Weights = number("weights");

} // namespace

void addSummaryRows(Table &table) {
  table.add(makeKind(BlockId::ModulePaths, 1), "path", {number("module"), text("path")}).since(3, 8);
  table.add(makeKind(BlockId::ModulePaths, 2), "hash", {number("words", Max32).repeat()}).since(3, 9);

  const auto add = [&](unsigned code, std::string_view name, std::initializer_list<Draft> fields) {
    return table.add(makeKind(BlockId::Summary, code), name, fields).since(3, 9);
  };
  add(1, "function",
      {Value, Flags, Instructions, FunctionFlags, ReferenceCount, ReadOnly, WriteOnly, References, Callees, Sites})
      .until(17);
  add(2, "function_profile",
      {Value, Flags, Instructions, FunctionFlags, ReferenceCount, ReadOnly, WriteOnly, References, WeightedCallees,
       Sites, Weights});
  add(3, "variable", {Value, Flags, VariableFlags, global("references").repeat()});
  add(4, "combined_function",
      {Value, Module, Flags, Instructions, FunctionFlags, EntryCount, ReferenceCount, ReadOnly, WriteOnly, References,
       Callees, Sites});
  add(5, "combined_function_profile",
      {Value, Module, Flags, Instructions, FunctionFlags, EntryCount, ReferenceCount, ReadOnly, WriteOnly, References,
       WeightedCallees, Sites, Weights});
  add(6, "combined_variable", {Value, Module, Flags, VariableFlags, global("references").repeat()});
  add(7, "alias", {Value, Flags, global("aliasee")});
  add(8, "combined_alias", {Value, Module, Flags, global("aliasee")});
  add(9, "original_name", {number("guid")});
  add(10, "version", {number("version")});
  add(11, "type_tests", {rest("guids")}).since(4);
  add(12, "type_test_assume_vcalls", {number("guids").repeat(2), number("offsets")}).since(5);
  add(13, "type_checked_load_vcalls", {number("guids").repeat(2), number("offsets")}).since(5);
  add(14, "type_test_assume_const_vcall", {number("guid"), number("offset"), rest("arguments")}).since(5);
  add(15, "type_checked_load_const_vcall", {number("guid"), number("offset"), rest("arguments")}).since(5);
  add(16, "value_guid", {Value, number("guid"), number("guidLow", Max32).since(20)}).since(5);
  add(17, "cfi_definitions", {text("names", Coding::StringTable).repeat()}).since(5);
  add(18, "cfi_declarations", {text("names", Coding::StringTable).repeat()}).since(5);
  add(19, "function_frequency",
      {Value, Flags, Instructions, FunctionFlags, ReferenceCount, ReadOnly, WriteOnly, References, WeightedCallees,
       Sites, Weights})
      .since(7);
  add(20, "flags", {Flags}).since(7);
  add(21, "type_id", {text("name", Coding::StringTable), rest("resolutions")}).since(7);
  add(22, "type_id_metadata", {text("name", Coding::StringTable), number("offsets").repeat(2), global("vtables")})
      .since(9);
  add(23, "vtable",
      {Value, Flags, number("variableFlags"), ReferenceCount, References, global("functions").repeat(2),
       number("offsets")})
      .since(9);
  add(24, "block_count", {number("count")}).since(11);
  add(25, "parameter_access", {rest("accesses")}).since(11);
  add(26, "callsite", {global("callee"), rest("stackIndices")}).since(16);
  add(27, "allocation", {rest("contexts")}).since(16);
  add(28, "combined_callsite", {global("callee"), number("stackCount"), number("versionCount"), rest("indices")})
      .since(16);
  add(29, "combined_allocation", {rest("contexts")}).since(16);
  add(30, "stack_ids", {rest("ids")}).since(16);
  add(31, "allocation_context_ids", {rest("ids")}).since(20);
  add(32, "context_radix_tree", {rest("entries")}).since(20);
  add(33, "combined_allocation_no_context", {rest("contexts")}).since(21);
}

} // namespace bitwring::records::spelling
