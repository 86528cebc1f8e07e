// Adds a keyword, an attribute, an attachment or a field.
#include "fuzzers/mutators/support/spelling.h"

namespace bitwring::mutators {
namespace {

bool isGlobalHead(const Assembly &module, std::size_t i) {
  return isAmong(module.at(i), {"define", "declare"}) || (module.at(i) == "=" && module.at(i - 1).text[0] == '@');
}

/// Where a clause may go, and the clauses that may go there.
struct Clauses {
  bool (*follows)(const Assembly &, std::size_t);
  std::string_view patterns;
};

constexpr Clauses ClauseTable[] = {
    {isGlobalHead, "private|internal|available_externally|linkonce|weak|common|appending|extern_weak|linkonce_odr|"
                   "weak_odr|dso_local|dso_preemptable|hidden|protected|dllimport|dllexport|thread_local|"
                   "thread_local(localdynamic)|thread_local(localexec)|unnamed_addr|local_unnamed_addr|"
                   "externally_initialized|cc `N"},
    {[](const Assembly &module, std::size_t i) {
       return module.at(i + 1) == "\n" && module.at(module.lineOf(i).begin).text[0] == '@';
     },
     ", section `S|, partition `S|, comdat|, align `A|, code_model \"tiny\"|, code_model \"large\"|"
     ", no_sanitize_address|, no_sanitize_hwaddress|, sanitize_address_dyninit|, sanitize_memtag|, !k `M|"
     ", !k `M, !k `M|`S=`S|`S"},
    {[](const Assembly &module, std::size_t i) {
       return (module.at(i + 1) == "\n" || (module.at(i + 1) == "{" && module.at(i + 2) == "\n")) &&
              module.at(i) != "{" && isAmong(module.at(module.lineOf(i).begin), {"define", "declare"});
     },
     "unnamed_addr|addrspace(`N)|`S=`S|`S|section `S|partition `S|comdat|align `A|gc `S|prefix `V|prologue `V|"
     "personality `V|!k `M|alignstack(`A)|allocsize(`N)|vscale_range(`A)|vscale_range(`A, `A)|uwtable(sync)|"
     "memory(argmem: read)|allockind(\"alloc\")|`K|`K|`K|`K|`K"},
    {[](const Assembly &module, std::size_t i) {
       return isScalarType(module.at(i)) && isAmong(module.at(i - 1), {"(", ","});
     },
     "`S=`S|`S|align `A|alignstack(`A)|dereferenceable(`N)|dereferenceable_or_null(`N)|byval(`T)|byref(`T)|sret(`T)|"
     "inalloca(`T)|elementtype(`T)|nofpclass(`N)|range(i32 `N, `N)|initializes((`N, `N))|"
     "`K|`K|`K|`K|`K|`K"},
    {[](const Assembly &module, std::size_t i) {
       return module.at(i + 1) == "\n" && startsInstruction(module, module.lineOf(i).begin);
     },
     ", !k `M|, !dbg `M|, !llvm.loop `M|, !prof `M|, !tbaa `M|, align `A|, addrspace(`N)|`K|`S=`S|[ `S(`V) ]|[ `S() ]"},
    {[](const Assembly &module, std::size_t i) {
       return module.at(i).is == Is::Word && module.at(i - 1) == "=" && module.at(i - 2).text[0] == '%';
     },
     "nuw|nsw|exact|disjoint|nneg|samesign|inbounds|nusw|fast|nnan|ninf|nsz|arcp|contract|afn|reassoc|volatile|weak|"
     "inalloca|swifterror|cc `N|addrspace(`N)"},
    {[](const Assembly &module, std::size_t i) {
       return module.at(i + 1).text.starts_with("!DI") ||
              (module.at(i) == "=" && module.at(i - 1).is == Is::NodeNumber);
     },
     "distinct"},
    {[](const Assembly &module, std::size_t i) {
       return module.at(i) == "(" && module.at(i - 1).text.starts_with("!DI");
     },
     "name: `S,|linkageName: `S,|identifier: `S,|source: `S,|line: `N,|column: `N,|size: `N,|align: `N,|offset: `N,|"
     "flags: `N,|spFlags: `N,|arg: `N,|cc: `N,|encoding: `N,|runtimeLang: `N,|dwarfAddressSpace: `N,|"
     "thisAdjustment: -`N,|virtualIndex: `N,|scope: `M,|file: `M,|type: `M,|baseType: `M,|annotations: `M,|"
     "elements: `M,|extraData: `M,|extraData: `V,|templateParams: `M,|isImplicitCode: true,|atomGroup: `N,|"
     "atomRank: `N,|ptrAuthKey: `N,|num_extra_inhabitants: `N,|enumKind: `N,|coroSuspendIdx: `N,"},
};

} // namespace

bool spellClause(Assembly &module) {
  const Clauses clauses = module.random.pick(ClauseTable);
  std::size_t after = module.pick([&](std::size_t i) { return module.at(i) != "\n" && clauses.follows(module, i); });
  if (after == Nowhere)
    return false;
  // The parser wants keywords in its own order, so try a place among those that are there.
  while (clauses.follows == isGlobalHead && module.at(after + 2).is == Is::Word && module.random.oneIn(2))
    ++after;
  module.insert(after + 1, expand(module, after, pickAlternative(module.random, clauses.patterns)));
  return true;
}

} // namespace bitwring::mutators
