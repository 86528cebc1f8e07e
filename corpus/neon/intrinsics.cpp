// Reads arm_neon.h, which is generated and so has one shape for functions and one for macros.
#include "corpus/neon/intrinsics.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <map>
#include <set>

namespace bitwring::corpus {
namespace {

using llvm::StringRef;

StringRef lastWord(StringRef text) { return text.substr(text.rfind(' ') + 1); }

/// `static __inline__ __attribute__((target("dotprod,neon"))) uint32x2_t vdot_u32(uint32x2_t __p0, ...) {`
Intrinsic parseFunction(StringRef line) {
  const auto [head, list] = line.rsplit(')').first.rsplit('(');
  const auto [before, name] = head.rsplit(' ');
  Intrinsic intrinsic = {name.str(), lastWord(before).str()};
  for (const StringRef parameter : llvm::split(list, ','))
    if (parameter.contains("__p"))
      intrinsic.parameters.push_back({parameter.split("__p").first.trim().str()});
  for (const StringRef feature : llvm::split(head.split("target(\"").second.split('"').first, ','))
    if (!feature.empty() && feature != "neon")
      intrinsic.features.push_back(feature.str());
  return intrinsic;
}

/// `#define vget_lane_u8(__p0,__p1) __extension__ ({ uint8_t __ret; uint8x8_t __s0 = __p0; ...`. Each value is copied
/// into a local of its type. What is not copied is an immediate, or the address that a load or store starts with.
Intrinsic parseMacro(StringRef line) {
  const auto [name, rest] = line.split(' ').second.split('(');
  const auto [list, body] = rest.split(')');
  Intrinsic intrinsic = {name.str(), body.contains(" __ret") ? lastWord(body.split(" __ret").first).str() : "void"};
  for (const StringRef parameter : llvm::split(list, ',')) {
    const std::size_t copy = body.find((" = " + parameter + ";").str());
    if (copy != StringRef::npos)
      intrinsic.parameters.push_back({lastWord(body.take_front(copy).rsplit(' ').first).str()});
    else
      intrinsic.parameters.push_back(
          {intrinsic.parameters.empty() && (name.starts_with("vld") || name.starts_with("vst")) ? "void *" : ""});
  }
  return intrinsic;
}

std::set<std::string> traitsOf(const Intrinsic &intrinsic) {
  std::set<std::string> traits(intrinsic.features.begin(), intrinsic.features.end());
  traits.insert(intrinsic.result);
  for (const Parameter &parameter : intrinsic.parameters)
    traits.insert(parameter.type);
  traits.insert(
      std::to_string(intrinsic.parameters.size()) + "/" +
      std::to_string(llvm::count_if(intrinsic.parameters, [](const Parameter &each) { return each.isImmediate(); })));
  return traits;
}

} // namespace

std::vector<Intrinsic> parseIntrinsics(std::string_view preprocessed) {
  std::map<std::string, Intrinsic> byName;
  for (const StringRef line : llvm::split(preprocessed, '\n')) {
    const bool isMacro = line.starts_with("#define v") && line.contains("(__p0");
    if (!isMacro && !(line.starts_with("static __inline__") && line.ends_with(") {")))
      continue;
    // The header's own helpers have other names.
    if (const Intrinsic intrinsic = isMacro ? parseMacro(line) : parseFunction(line); intrinsic.name.starts_with('v'))
      byName[intrinsic.name] = intrinsic;
  }
  std::vector<Intrinsic> all;
  llvm::append_range(all, llvm::make_second_range(byName));
  return all;
}

std::string callerOf(const Intrinsic &intrinsic, std::string_view suffix, const std::vector<std::int64_t> &immediates) {
  std::vector<std::string> parameters, arguments;
  auto immediate = immediates.begin();
  for (const Parameter &parameter : intrinsic.parameters) {
    arguments.push_back(parameter.isImmediate() ? std::to_string(*immediate++)
                                                : "a" + std::to_string(arguments.size()));
    if (!parameter.isImmediate())
      parameters.push_back(parameter.type + " " + arguments.back());
  }
  return "FEATURES " + intrinsic.result + " call_" + intrinsic.name + std::string(suffix) + "(" +
         llvm::join(parameters, ", ") + ") { " + (intrinsic.result == "void" ? "" : "return ") + intrinsic.name + "(" +
         llvm::join(arguments, ", ") + "); }\n";
}

std::string callersOf(const Intrinsic &intrinsic) {
  std::vector<std::int64_t> least, most;
  for (const Parameter &parameter : intrinsic.parameters)
    if (parameter.isImmediate()) {
      least.push_back(parameter.least);
      most.push_back(parameter.most);
    }
  return least == most ? callerOf(intrinsic, "", least)
                       : callerOf(intrinsic, "_least", least) + callerOf(intrinsic, "_most", most);
}

std::vector<Intrinsic> coveringSubset(const std::vector<Intrinsic> &all) {
  std::vector<Intrinsic> chosen;
  std::set<std::string> covered;
  // Those that bring the most come first.
  for (const std::ptrdiff_t wanted : {3, 2, 1})
    for (const Intrinsic &intrinsic : all) {
      std::set<std::string> traits = traitsOf(intrinsic);
      if (llvm::count_if(traits, [&](const std::string &trait) { return !covered.contains(trait); }) < wanted)
        continue;
      covered.merge(traits);
      chosen.push_back(intrinsic);
    }
  return chosen;
}

} // namespace bitwring::corpus
