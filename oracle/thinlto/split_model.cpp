// Holds the two modules of a split unit to the one that they were made of.
#include "oracle/thinlto/globals.h"
#include "oracle/thinlto/models.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace bitwring::oracle {
namespace {

using namespace records;
using llvm::StringRef;

/// A local that both halves need is made external, under its name and a hash of the module.
StringRef beforePromotion(StringRef name) {
  constexpr std::size_t HashDigits = 32;
  const auto [stem, suffix] = name.rsplit('.');
  return suffix.size() == HashDigits && llvm::all_of(suffix, llvm::isHexDigit) ? stem : name;
}

struct Part {
  Global global;
  const Graph *graph;
};

class SplitModel {
public:
  SplitModel(std::span<const Graph> halves, const Graph &original) : whole(original), globals(globalsOf(original)) {
    for (const Global &global : globals)
      parts.try_emplace(global.name());
    for (const Graph &half : halves)
      for (const Global &global : globalsOf(half))
        if (const auto known =
                parts.find(parts.contains(global.name()) ? global.name() : beforePromotion(global.name()));
            known != parts.end())
          known->second.push_back({global, &half});
        else if (!global.name().starts_with("llvm."))
          add(global, "extra", "is in a half, and was not in the module");
  }

  Differences run() {
    for (const Global &global : globals)
      if (global.isDefined())
        compareDefinition(global, parts[global.name()]);
      else
        compareNeed(global, parts[global.name()]);
    return found;
  }

private:
  void add(const Global &global, const llvm::Twine &what, const llvm::Twine &message) {
    found.add(llvm::Twine(global.kindName()) + "/" + what, global.title() + " " + message);
  }

  void compareNeed(const Global &global, const std::vector<Part> &all) {
    const auto isWeak = [](const Global &each) { return each.linkage() == "extern_weak"; };
    for (const Part &part : all)
      if (part.global.isDefined())
        add(global, "newly-defined", "was only declared, and a half defines it");
      else if (isWeak(part.global) != isWeak(global))
        add(global, "needed-otherwise",
            "was " + global.linkage() + ", and a half declares it " + part.global.linkage());
  }

  void compareDefinition(const Global &global, const std::vector<Part> &all) {
    std::vector<Part> defining;
    llvm::copy_if(all, std::back_inserter(defining), [](const Part &part) { return part.global.isDefined(); });
    // Each half has its own share of such a list.
    if (global.linkage() == "appending" && !defining.empty())
      return;
    if (defining.size() != 1)
      return add(global,
                 llvm::Twine(defining.empty() ? "lost-definition" : "defined-twice") +
                     (global.comdat() != NodeId::None ? "/in-comdat" : ""),
                 defining.empty() ? "is defined in neither half" : "is defined in both halves");
    const auto &[now, half] = defining.front();
    if (llvm::any_of(all, [&](const Part &part) { return part.global.name() != now.name(); }) ||
        (now.isLocal() && all.size() > 1))
      add(global, "out-of-reach", "is declared in one half, and the other does not offer it under that name");
    const bool isPromoted = global.isLocal() && now.name() != global.name();
    if (now.kind() != global.kind() || now.linkage() != (isPromoted ? "external" : global.linkage()))
      add(global, "linkage", "was " + global.linkage() + ", and is " + now.linkage() + " once split");
    else if (now.number(FieldId::Visibility) != (isPromoted ? 1 : global.number(FieldId::Visibility)))
      add(global, "visibility", "has another visibility once split");
    const StringRef before = enumeratorOf(whole, global.comdat(), FieldId::Selection),
                    after = enumeratorOf(*half, now.comdat(), FieldId::Selection);
    if (before != after)
      add(global, before.empty() || after.empty() ? "comdat" : "comdat-kind",
          "had the comdat kind `" + before + "`, and has `" + after + "` once split");
  }

  const Graph &whole;
  const std::vector<Global> globals;
  /// By the name in the whole.
  llvm::StringMap<std::vector<Part>> parts;
  Differences found;
};

} // namespace

Differences holdToWhole(std::span<const Graph> halves, const Graph &whole) { return SplitModel(halves, whole).run(); }

} // namespace bitwring::oracle
