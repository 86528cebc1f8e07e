// One row for each part that a target's layout has gained.
#include "oracle/intended/data_layout.h"

#include "oracle/intended/targets.h"
#include "records/edits/facts.h"
#include "records/forms/layouts.h"

#include <charconv>

namespace bitwring::oracle::intended {
namespace {

using Words = std::vector<std::string_view>;

struct Gain {
  /// How the target's triples begin.
  std::string_view targets;
  std::uint8_t since;
  std::string_view parts;
  /// The parts whose place it may take.
  std::string_view replaces = {};
};

constexpr std::string_view X86 = "x86_64 amd64 i386 i486 i586 i686 i786 i886 i986", AArch64 = "aarch64 arm64",
                           PowerPc = "powerpc ppc ppu", SystemZ = "s390x systemz";
constexpr std::string_view MixedPointers = "p270:32:32 p271:32:32 p272:64:64";

constexpr Gain Gains[] = {
    {X86, 10, MixedPointers},
    {X86, 14, "f80:128", "f80:32"},
    {X86, 18, "i128:128"},
    {AArch64, 19, "Fn32"},
    {AArch64, 20, MixedPointers},
    {"riscv64", 16, "n32:64", "n64"},
    {"loongarch64", 19, "n32:64", "n64"},
    {"amdgcn r600", 12, "G1"},
    {"amdgcn", 17, "ni:7:8 p7:160:256:256:32 p8:128:128", "ni:7"},
    {"amdgcn", 18, "ni:7:8:9 p9:192:256:256:32", "ni:7 ni:7:8"},
    {"amdgcn", 21, "p8:128:128:128:48", "p8:128:128"},
    {"amdgcn r600", 22, "m:e"},
    {"spir", 19, "G1"},
    {"sparc mips wasm", 20, "i128:128"},
    {PowerPc, 20, "i128:128"},
    {PowerPc, 22, "f64:32:64"},
    {SystemZ, 22, "S64"},
};

bool lists(std::string_view words, std::string_view word) { return std::ranges::count(split(words, ' '), word) != 0; }

/// The numbers that follow the last part that begins so, such as "i64:".
std::vector<unsigned> numbersOf(std::string_view layout, std::string_view start) {
  std::vector<unsigned> numbers;
  for (const std::string_view part : split(layout, '-'))
    if (part.starts_with(start)) {
      numbers.clear();
      for (const std::string_view word : split(part.substr(start.size()), ':'))
        std::from_chars(word.data(), word.data() + word.size(), numbers.emplace_back());
    }
  return numbers;
}

} // namespace

std::string_view missingLayoutPart(std::string_view triple, std::string_view before, std::string_view after,
                                   records::Release release) {
  const auto isGiven = [&](const records::TargetLayout &each) {
    return each.triple == triple && each.layout == before;
  };
  if (std::ranges::none_of(records::targetLayouts(), isGiven))
    return {};
  const Words own = split(records::layoutIn(triple, release), '-'), kept = split(after, '-');
  for (const Gain &gain : Gains)
    for (const std::string_view part : split(gain.parts, ' '))
      if (gain.since <= release.major && startsWithAny(triple, gain.targets) && std::ranges::count(own, part) != 0 &&
          std::ranges::count(kept, part) == 0)
        return part;
  return {};
}

std::optional<ScalarLayout> layoutOf(const records::Graph &graph, records::NodeId type, std::string_view layout) {
  if (addressSpace(graph, type) == 0) {
    const std::vector<unsigned> stated = numbersOf(layout, layout.find("p0:") == std::string_view::npos ? "p:" : "p0:");
    return stated.size() < 2 ? ScalarLayout{64, 64, 64}
                             : ScalarLayout{stated[0], stated[1], stated[stated.size() > 2 ? 2 : 1]};
  }
  const auto bits = static_cast<unsigned>(scalarBits(graph, type));
  if (scalarType(graph, type) != type || !records::isAnyOf(bits, {8, 16, 32, 64}))
    return std::nullopt;
  const std::vector<unsigned> stated =
      numbersOf(layout, (isFloat(graph, type) ? "f" : "i") + std::to_string(bits) + ":");
  return stated.empty() ? ScalarLayout{bits, bits == 64 && isInteger(graph, type) ? 32 : bits, bits}
                        : ScalarLayout{bits, stated.front(), stated.back()};
}

unsigned programSpaceOf(std::string_view layout) {
  const std::vector<unsigned> stated = numbersOf(layout, "P");
  return stated.empty() ? 0 : stated.front();
}

bool isLayoutUpgrade(std::string_view triple, std::string_view before, std::string_view after,
                     records::Release release) {
  const Words old = split(before, '-');
  auto next = old.begin();
  for (const std::string_view part : split(after, '-')) {
    if (next != old.end() && *next == part) {
      ++next;
      continue;
    }
    const Gain *gain = std::ranges::find_if(Gains, [&](const Gain &each) {
      return each.since <= release.major && startsWithAny(triple, each.targets) && lists(each.parts, part);
    });
    if (gain == std::end(Gains))
      return false;
    next += next != old.end() && lists(gain->replaces, *next);
  }
  return next == old.end();
}

std::string_view knownLayoutFault(std::string_view triple, std::string_view layout) {
  if (triple.starts_with("amdgcn") && (layout.ends_with("ni:7") || layout.ends_with("ni:7:8")))
    return "/non-integral-last";
  if (startsWithAny(triple, "powerpc ppc ppu sparc mips wasm") &&
      std::ranges::any_of(split(layout, '-'),
                          [](std::string_view part) { return part.starts_with("i64:64") && part != "i64:64"; }))
    return "/long-i64-part";
  return startsWithAny(triple, SystemZ) && !layout.empty() && layout != "E" && !layout.starts_with("E-")
             ? "/not-big-endian-first"
             : "";
}

} // namespace bitwring::oracle::intended
