// Looks a name up as LLVM does, and holds a function's type to the pattern in the table.
#include "records/intrinsics/declared.h"

#include "records/graph/types.h"
#include "records/intrinsics/table_words.h"
#include "records/schema/float_bits.h"

#include <algorithm>

namespace bitwring::records {
namespace {

constexpr char Table[] =
#include "records/intrinsics/declared.inc"
    ;

struct Line {
  std::string_view name, forms;
};

/// Empty if the release has no intrinsic of the name, which lacks "llvm.".
std::string_view patternOf(std::string_view name, Release release) {
  static const std::vector<Line> lines = [] {
    std::vector<Line> all;
    for (std::string_view rest = Table; !rest.empty();)
      if (std::string_view line = takeUntil(rest, '\n'); !line.empty())
        all.push_back({takeUntil(line, ' '), line});
    return all;
  }();
  const auto line = std::ranges::lower_bound(lines, name, {}, &Line::name);
  for (std::string_view forms = line != lines.end() && line->name == name ? line->forms : ""; !forms.empty();) {
    std::string_view form = takeUntil(forms, ' '), range = takeUntil(form, ':');
    if (const Release first = releaseIn(takeUntil(range, '-')); first <= release && release <= releaseIn(range))
      return form;
  }
  return {};
}

/// As in an intrinsic's name, but for what a pointer points to.
std::string spell(const Graph &graph, NodeId type) {
  const NodeId scalar = scalarType(graph, type);
  const std::string lanes = scalar == type ? ""
                                           : (graph.numberOf(type, FieldId::Scalable) != 0 ? "nxv" : "v") +
                                                 std::to_string(graph.numberAt(type, 0));
  if (const std::optional<std::uint64_t> space = addressSpace(graph, scalar))
    return lanes + "p" + std::to_string(*space);
  switch (const Kind kind = graph.kind(scalar)) {
  case Kind::TypeInteger:
    return lanes + "i" + std::to_string(graph.numberAt(scalar, 0));
  case Kind::TypeBFloat:
    return lanes + "bf16";
  case Kind::TypePpcFp128:
    return lanes + "ppcf128";
  case Kind::TypeX86Mmx:
    return "x86mmx";
  case Kind::TypeX86Amx:
    return "x86amx";
  default:
    return floatBits(kind) != 0 ? lanes + "f" + std::to_string(floatBits(kind)) : std::string(graph.row(scalar).name);
  }
}

class Matcher {
public:
  Matcher(const Graph &module, Release reader) : graph(module), release(reader) {}

  bool matches(std::string_view pattern, const Signature &signature) {
    std::string_view results = takeUntil(pattern, '(');
    pattern.remove_suffix(1);
    if (results.find(';') == std::string_view::npos) {
      pairs.emplace_back(results, signature.result);
    } else {
      for (const Operand &member : graph.operandsOf(signature.result, FieldId::Members))
        pairs.emplace_back(takeUntil(results, ';'), member.node());
      if (!results.empty())
        return false;
    }
    for (const Operand &parameter : signature.parameters)
      pairs.emplace_back(takeUntil(pattern, ','), parameter.node());
    for (const auto &[wanted, type] : pairs)
      if (wanted.starts_with('*'))
        overloads.push_back(type);
    return pattern == (signature.variadic ? "..." : "") &&
           std::ranges::all_of(pairs, [&](const auto &pair) { return fits(pair.first, pair.second); });
  }

private:
  bool fits(std::string_view wanted, NodeId type) const {
    const Kind scalar = graph.kind(scalarType(graph, type));
    if (wanted == "?" || wanted == "*")
      return true;
    if (wanted.starts_with('*'))
      return wanted == "*i"   ? scalar == Kind::TypeInteger
             : wanted == "*f" ? floatBits(scalar) != 0
             : wanted == "*v" ? graph.kind(type) == Kind::TypeVector
                              : addressSpace(graph, type).has_value();
    const bool seesPointees = release < Release{16};
    if (wanted.starts_with('=')) {
      const std::size_t which = wanted[1] - '0';
      return which >= overloads.size() || sameType(graph, overloads[which], type) ||
             (!seesPointees && addressSpace(graph, scalarType(graph, type)) &&
              spell(graph, overloads[which]) == spell(graph, type));
    }
    const NodeId pointedTo = pointee(graph, type);
    return takeUntil(wanted, '>') == spell(graph, type) &&
           (wanted.empty() || pointedTo == NodeId::None || wanted == spell(graph, pointedTo));
  }

  const Graph &graph;
  Release release;
  std::vector<std::pair<std::string_view, NodeId>> pairs;
  std::vector<NodeId> overloads;
};

} // namespace

Acquaintance acquaintanceWith(const Graph &graph, std::string_view name, NodeId type, Release release) {
  constexpr std::string_view Prefix = "llvm.";
  constexpr std::size_t LongestName = 128;
  const std::optional<Signature> signature = signatureOf(graph, type);
  if (!name.starts_with(Prefix) || !signature)
    return Acquaintance::None;
  name.remove_prefix(Prefix.size());
  release = std::clamp(release, FirstListedRelease, NewestRelease);
  // The longest name that it starts with decides. Only an overloaded intrinsic's may go on, and a reader puts the right
  // types there.
  for (std::size_t end = name.size(); end != 0 && end != std::string_view::npos;
       end = name.rfind('.', std::min(end - 1, LongestName)))
    if (const std::string_view pattern = patternOf(name.substr(0, end), release); !pattern.empty()) {
      const bool isOverloaded = pattern.find('*') != std::string_view::npos;
      if (!isOverloaded && end != name.size())
        break;
      // Nothing shows the newest release's overloaded signatures, so it is trusted with what it wrote itself.
      const bool isTrusted = pattern == "*" || (isOverloaded && release == NewestRelease &&
                                                releaseOfProducer(graph.producer()) >= release);
      return isTrusted || Matcher(graph, release).matches(pattern, *signature) ? Acquaintance::Native
                                                                               : Acquaintance::OtherType;
    }
  return Acquaintance::None;
}

std::unordered_map<NodeId, std::string_view> reservedGlobals(const Graph &graph) {
  std::unordered_map<NodeId, std::string_view> found;
  for (const NodeId block : {graph.module(), graph.child(graph.module(), Kind::ValueSymbolsBlock)})
    for (const NodeId node : graph.children(block)) {
      const NodeId named = graph.kind(node) == Kind::ValueName ? graph.linkAt(node, 0) : node;
      if (graph.row(named).is(trait::Global) && graph.textOf(node, FieldId::Name).starts_with("llvm."))
        found[named] = graph.textOf(node, FieldId::Name);
    }
  return found;
}

} // namespace bitwring::records
