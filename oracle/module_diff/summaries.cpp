// Flattens each entry of a summary into named lists of numbers, and compares those.
#include "oracle/module_diff/summaries.h"

#include "oracle/llvm/compat.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/ModuleSummaryIndex.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MD5.h"
#include "llvm/Support/xxhash.h"

#include <map>

namespace bitwring::oracle {
namespace {

using Numbers = llvm::SmallVector<std::uint64_t, 2>;

/// Entries of one kind have the same fields, in the same order.
class Fields {
public:
  template <typename... Number> Numbers &add(const char *name, Number... numbers) {
    return list.emplace_back(name, Numbers{static_cast<std::uint64_t>(numbers)...}).second;
  }

  const char *kind = "";
  std::vector<std::pair<const char *, Numbers>> list;
};

/// The reader leaves a null where it cannot resolve an id.
std::uint64_t guidOf(llvm::ValueInfo value) { return value ? value.getGUID() : 0; }

class Flattener {
public:
  Flattener(const llvm::ModuleSummaryIndex &whole, SummaryForm written, const BackendShare *part = nullptr)
      : index(whole), form(written), share(part) {}

  llvm::SmallVector<const llvm::GlobalValueSummary *, 1> summariesOf(llvm::ValueInfo value) const {
    llvm::SmallVector<const llvm::GlobalValueSummary *, 1> kept;
    if (value)
      for (const auto &summary : value.getSummaryList())
        if (!share || share->contains(summary.get()))
          kept.push_back(summary.get());
    return kept;
  }

  Fields entry(const llvm::GlobalValueSummary &summary) const {
    Fields fields;
    fields.list.reserve(32);
    llvm::GlobalValueSummary::GVFlags flags = summary.flags();
    fields.add("linkage", flags.Linkage);
    fields.add("visibility", flags.Visibility);
    fields.add("notEligibleToImport", flags.NotEligibleToImport);
    fields.add("live", flags.Live);
    fields.add("dsoLocal", flags.DSOLocal);
    fields.add("canAutoHide", flags.CanAutoHide);
    fields.add("importType", flags.ImportType != 0 || (share && share->lookup(&summary)));
    if (form != SummaryForm::PerModule)
      fields.add("module", llvm::xxh3_64bits(summary.modulePath()));
    if (form == SummaryForm::Combined)
      fields.add("originalName", llvm::GlobalValue::isLocalLinkage(summary.linkage()) ? summary.getOriginalName() : 0);

    if (const auto *function = llvm::dyn_cast<llvm::FunctionSummary>(&summary)) {
      addFunction(*function, fields);
    } else if (const auto *variable = llvm::dyn_cast<llvm::GlobalVarSummary>(&summary)) {
      addVariable(*variable, fields);
    } else {
      const auto &alias = llvm::cast<llvm::AliasSummary>(summary);
      fields.kind = "alias";
      fields.add("aliasee",
                 alias.hasAliasee() && (!share || share->contains(&alias.getAliasee())) ? alias.getAliaseeGUID() : 0);
    }
    return fields;
  }

  Fields whole() const {
    Fields fields;
    fields.kind = "index";
    fields.add("flags", index.getFlags());
    fields.add("blockCount", index.getBlockCount());
    if (form == SummaryForm::PerModule) {
      Numbers &vtables = fields.add("typeidCompatibleVTable");
      for (const auto &[name, members] : index.typeIdCompatibleVtableMap())
        for (const llvm::TypeIdOffsetVtableInfo &member : members)
          vtables.append({llvm::xxh3_64bits(name), member.AddressPointOffset, guidOf(member.VTableVI)});
      return fields;
    }
    Numbers &modules = fields.add("modules");
    for (const auto &module : index.modulePaths())
      modules.push_back(llvm::xxh3_64bits(
          module.first().str() + llvm::toHex(llvm::StringRef(reinterpret_cast<const char *>(module.second.data()),
                                                             sizeof(llvm::ModuleHash)))));
    llvm::sort(modules);
    addFunctionNames(compat::namesIn(index.cfiFunctionDefs()), fields.add("cfiFunctionDefs"));
    addFunctionNames(compat::namesIn(index.cfiFunctionDecls()), fields.add("cfiFunctionDecls"));
    addTypeIds(fields);
    return fields;
  }

private:
  /// The writer keeps those that the summary mentions, and for certain those that it defines.
  void addFunctionNames(const std::vector<llvm::StringRef> &names, Numbers &into) const {
    for (const llvm::StringRef name : names)
      if (!summariesOf(index.getValueInfo(llvm::MD5Hash(llvm::GlobalValue::dropLLVMManglingEscape(name)))).empty())
        into.push_back(llvm::xxh3_64bits(name));
    llvm::sort(into);
  }

  /// Likewise it keeps the type ids that some function tests.
  void addTypeIds(Fields &fields) const {
    llvm::DenseSet<std::uint64_t> tested;
    for (const auto &entry : index)
      for (const llvm::GlobalValueSummary *summary : summariesOf(index.getValueInfo(entry)))
        if (const auto *function = llvm::dyn_cast<llvm::FunctionSummary>(summary))
          tested.insert(function->type_tests().begin(), function->type_tests().end());
    Numbers names, tests, calls, byArguments;
    for (const auto &[guid, named] : index.typeIds()) {
      if (!tested.contains(guid))
        continue;
      const llvm::TypeTestResolution &test = named.second.TTRes;
      names.push_back(llvm::xxh3_64bits(named.first));
      tests.append({test.TheKind, test.SizeM1BitWidth, test.AlignLog2, test.SizeM1, test.BitMask, test.InlineBits});
      for (const auto &[offset, call] : named.second.WPDRes) {
        calls.append({offset, call.TheKind, llvm::xxh3_64bits(call.SingleImplName)});
        for (const auto &[arguments, result] : call.ResByArg) {
          byArguments.append({result.TheKind, result.Info, result.Byte, result.Bit, arguments.size()});
          llvm::append_range(byArguments, arguments);
        }
      }
    }
    fields.add("typeIds") = std::move(names);
    fields.add("typeIds/typeTestRes") = std::move(tests);
    fields.add("typeIds/wpdRes") = std::move(calls);
    fields.add("typeIds/resByArg") = std::move(byArguments);
  }

  bool isKept(llvm::ValueInfo target) const {
    return form == SummaryForm::PerModule || !target || !summariesOf(target).empty();
  }

  void addVariable(const llvm::GlobalVarSummary &variable, Fields &fields) const {
    fields.kind = "variable";
    fields.add("readonly", variable.maybeReadOnly());
    fields.add("writeonly", variable.maybeWriteOnly());
    fields.add("constant", variable.isConstant());
    fields.add("vcall_visibility", variable.getVCallVisibility());
    // The writer sorts a variable's references.
    Numbers &references = fields.add("refs");
    for (llvm::ValueInfo reference : variable.refs())
      if (isKept(reference))
        references.push_back(guidOf(reference));
    llvm::sort(references);
    // Only the link step needs a table's functions, so a combined summary has none.
    Numbers &slots = fields.add("vTableFuncs");
    if (form == SummaryForm::PerModule)
      for (const llvm::VirtFuncOffset &slot : variable.vTableFuncs())
        slots.append({guidOf(slot.FuncVI), slot.VTableOffset});
  }

  void addFunction(const llvm::FunctionSummary &function, Fields &fields) const {
    fields.kind = "function";
    fields.add("insts", function.instCount());
    llvm::FunctionSummary::FFlags flags = function.fflags();
    fields.add("funcFlags", flags.ReadNone, flags.ReadOnly, flags.NoRecurse, flags.ReturnDoesNotAlias, flags.NoInline,
               flags.AlwaysInline, flags.NoUnwind, flags.MayThrow, flags.HasUnknownCall, flags.MustBeUnreachable);

    Numbers references, access, callees, hotness, tails;
    for (llvm::ValueInfo reference : function.refs())
      if (isKept(reference)) {
        references.push_back(guidOf(reference));
        access.push_back(reference ? reference.getAccessSpecifier() : 0);
      }
    for (const auto &[callee, edge] : function.calls())
      if (isKept(callee)) {
        callees.push_back(guidOf(callee));
        hotness.push_back(edge.Hotness);
        tails.push_back(edge.HasTailCall);
      }
    fields.add("refs") = std::move(references);
    fields.add("refs/access") = std::move(access);
    fields.add("calls") = std::move(callees);
    fields.add("calls/hotness") = std::move(hotness);
    fields.add("calls/tail") = std::move(tails);

    addTypeTests(function, fields);
    addParameters(function, fields.add("params"));
    addMemoryProfile(function, fields);
  }

  static void addTypeTests(const llvm::FunctionSummary &function, Fields &fields) {
    llvm::append_range(fields.add("typeTests"), function.type_tests());
    auto virtualCalls = [](Numbers &into, llvm::ArrayRef<llvm::FunctionSummary::VFuncId> calls) {
      for (const llvm::FunctionSummary::VFuncId &call : calls)
        into.append({call.GUID, call.Offset});
    };
    auto constantCalls = [](Numbers &into, llvm::ArrayRef<llvm::FunctionSummary::ConstVCall> calls) {
      for (const llvm::FunctionSummary::ConstVCall &call : calls) {
        into.append({call.VFunc.GUID, call.VFunc.Offset, call.Args.size()});
        llvm::append_range(into, call.Args);
      }
    };
    virtualCalls(fields.add("typeTestAssumeVCalls"), function.type_test_assume_vcalls());
    virtualCalls(fields.add("typeCheckedLoadVCalls"), function.type_checked_load_vcalls());
    constantCalls(fields.add("typeTestAssumeConstVCalls"), function.type_test_assume_const_vcalls());
    constantCalls(fields.add("typeCheckedLoadConstVCalls"), function.type_checked_load_const_vcalls());
  }

  void addParameters(const llvm::FunctionSummary &function, Numbers &into) const {
    auto range = [&](const llvm::ConstantRange &bounds) {
      llvm::ConstantRange wide = bounds.sextOrTrunc(llvm::FunctionSummary::ParamAccess::RangeWidth);
      into.append({wide.getLower().getZExtValue(), wide.getUpper().getZExtValue()});
    };
    for (const llvm::FunctionSummary::ParamAccess &parameter : function.paramAccesses()) {
      if (!llvm::all_of(parameter.Calls, [&](const auto &call) { return isKept(call.Callee); }))
        continue;
      into.append({parameter.ParamNo, parameter.Calls.size()});
      range(parameter.Use);
      for (const llvm::FunctionSummary::ParamAccess::Call &call : parameter.Calls) {
        into.append({call.ParamNo, guidOf(call.Callee)});
        range(call.Offsets);
      }
    }
  }

  void addMemoryProfile(const llvm::FunctionSummary &function, Fields &fields) const {
    auto stack = [&](Numbers &into, llvm::ArrayRef<unsigned> positions) {
      into.push_back(positions.size());
      for (unsigned position : positions)
        into.push_back(position < index.stackIds().size() ? index.stackIds()[position] : 0);
    };
    Numbers &sites = fields.add("callsites");
    for (const llvm::CallsiteInfo &site : function.callsites()) {
      sites.push_back(isKept(site.Callee) ? guidOf(site.Callee) : 0);
      stack(sites, site.StackIdIndices);
      llvm::append_range(sites, site.Clones);
    }
    // Releases that have this option leave the contexts out of a combined summary unless it is set.
    static const bool optional = llvm::cl::getRegisteredOptions().lookup("combined-index-memprof-context") != nullptr;
    Numbers &allocations = fields.add("allocs");
    for (const llvm::AllocInfo &allocation : function.allocs()) {
      llvm::append_range(allocations, allocation.Versions);
      for (const llvm::MIBInfo &context : allocation.MIBs) {
        allocations.push_back(static_cast<std::uint64_t>(context.AllocType));
        if (form == SummaryForm::PerModule || !optional)
          stack(allocations, context.StackIdIndices);
      }
    }
  }

  const llvm::ModuleSummaryIndex &index;
  SummaryForm form;
  const BackendShare *share;
};

std::string spell(llvm::ArrayRef<std::uint64_t> numbers) {
  constexpr std::size_t Most = 8;
  std::string text =
      llvm::join(llvm::map_range(numbers.take_front(Most), [](auto each) { return llvm::utostr(each); }), ", ");
  return numbers.empty() ? "none" : numbers.size() > Most ? text + ", ..." : text;
}

std::string placeOf(llvm::ValueInfo value) {
  if (!value)
    return "the summary";
  bool named = value.haveGVs() && value.getValue();
  return "the summary of " + (named ? describe(value.getValue()) : "GUID " + llvm::utostr(value.getGUID()));
}

class SummaryComparer {
public:
  void report(llvm::ValueInfo value, const std::string &symptom, const std::string &expected,
              const std::string &actual) {
    if (llvm::none_of(differences, [&](const Difference &earlier) { return earlier.symptom == symptom; }))
      differences.push_back({symptom, placeOf(value) + " differs in `" + symptom + "`\n  expected: " + expected +
                                          "\n  actual:   " + actual});
  }

  void compare(llvm::ValueInfo value, const Fields &expected, const Fields &actual) {
    std::string kind = expected.kind;
    if (kind != actual.kind)
      return report(value, kind + "/kind", kind, actual.kind);
    llvm::StringRef differing;
    for (const auto &[one, other] : llvm::zip(expected.list, actual.list)) {
      // "calls/tail" follows "calls".
      if (one.second == other.second || llvm::StringRef(one.first).split('/').first == differing)
        continue;
      differing = one.first;
      report(value, kind + "/" + one.first, spell(one.second), spell(other.second));
    }
  }

  std::vector<Difference> differences;
};

} // namespace

std::vector<Difference> compareSummaries(const llvm::ModuleSummaryIndex &expected,
                                         const llvm::ModuleSummaryIndex &actual, SummaryForm form,
                                         const BackendShare *share) {
  const Flattener one(expected, form, share), other(actual, form);
  SummaryComparer comparer;
  comparer.compare({}, one.whole(), other.whole());
  for (const auto &entry : expected) {
    llvm::ValueInfo value = expected.getValueInfo(entry), mate = actual.getValueInfo(entry.first);
    const auto summaries = one.summariesOf(value), mates = other.summariesOf(mate);
    if (summaries.size() > mates.size())
      comparer.report(value, one.entry(*summaries.front()).kind + std::string("/missing"), "an entry", "none");
    else if (summaries.size() == mates.size())
      for (const auto &[summary, counterpart] : llvm::zip(summaries, mates))
        comparer.compare(value, one.entry(*summary), other.entry(*counterpart));
  }
  // An entry under the wrong GUID is both missing and extra.
  if (llvm::none_of(comparer.differences, [](const Difference &each) { return each.symptom.ends_with("/missing"); }))
    for (const auto &entry : actual) {
      llvm::ValueInfo value = actual.getValueInfo(entry), mate = expected.getValueInfo(entry.first);
      if (other.summariesOf(value).size() > one.summariesOf(mate).size())
        comparer.report(value, "index/extra", "no entry", "an entry");
    }
  return std::move(comparer.differences);
}

} // namespace bitwring::oracle
