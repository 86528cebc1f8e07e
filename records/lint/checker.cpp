// Turns what the rules report into diagnostics and obstacles.
#include "records/lint/checker.h"

#include <algorithm>

namespace bitwring::records::rules {
namespace {

std::string spell(const Graph &graph, const Word &word) {
  constexpr std::size_t LongestQuote = 80;
  if (const auto *text = std::get_if<std::string_view>(&word))
    return std::string(text->substr(0, LongestQuote)) + (text->size() > LongestQuote ? "..." : "");
  if (const auto *node = std::get_if<NodeId>(&word))
    return graph.row(*node).defines == Space::Type ? describeType(graph, *node) : describeNode(graph, *node);
  return std::to_string(std::get<std::uint64_t>(word));
}

/// LLVM 15 began to read every pointer as opaque.
constexpr Release OpaqueRelease{15};

} // namespace

Checker::Checker(const Graph &subject, LintReport *destination)
    : graph(subject), producer(releaseOfProducer(subject.producer())), report(destination),
      hasError(report && !report->errors.empty()), known(subject.size()) {}

Diagnostic Checker::diagnose(std::string_view rule, At at, std::string_view format, Words words) const {
  std::string message;
  for (const Word &word : words) {
    const std::size_t gap = format.find("{}");
    message.append(format.substr(0, gap)).append(spell(graph, word));
    format.remove_prefix(gap + 2);
  }
  return {rule, placeOf(graph, at.node, at.operand ? &graph.field(at.node, *at.operand) : nullptr),
          message.append(format)};
}

void Checker::error(std::string_view rule, At at, std::string_view format, Words words) {
  hasError = true;
  if (!done())
    report->errors.push_back(diagnose(rule, at, format, words));
}

void Checker::warning(std::string_view rule, At at, std::string_view format, Words words) {
  if (report && report->warnings.size() < LintReport::MaxDiagnostics)
    report->warnings.push_back(diagnose(rule, at, format, words));
}

void Checker::invalid(std::string_view rule, At at, std::string_view format, Words words) {
  readerVerifies ? error(rule, at, format, words) : warning(rule, at, format, words);
}

void Checker::unknown(std::string_view rule, At at, std::string_view format, Words words) {
  if (!fromFuture())
    return error(rule, at, format, words);
  warning(rule, at, format, words);
  since(FutureRelease, at, "what the schema lacks");
}

void Checker::noteSince(Release release, At at, std::string_view what, Words words) {
  oldest = std::max(oldest, release);
  addObstacle(release, NoEnd, at, what, words);
}

void Checker::until(Release release, At at, std::string_view what, Words words) {
  newest = std::min(newest, release);
  addObstacle(OldestRelease, release, at, what, words);
}

void Checker::addObstacle(Release first, Release last, At at, std::string_view what, Words words) {
  const auto sameBound = [&](const Obstacle &other) { return other.since == first && other.until == last; };
  if (!report || std::ranges::any_of(report->obstacles, sameBound))
    return;
  Diagnostic described = diagnose({}, at, what, words);
  report->obstacles.push_back({first, last, std::move(described.place), std::move(described.message)});
}

void Checker::finish() {
  const Release wanted = std::max(oldest, producer.value_or(OldestRelease));
  hasError |= wanted > newest;
  if (!report)
    return;
  report->oldest = oldest;
  report->newest = newest;
  std::ranges::sort(report->obstacles, [](const Obstacle &a, const Obstacle &b) {
    return a.until != b.until ? a.until < b.until : a.since > b.since;
  });
  if (wanted > newest) {
    const Obstacle &retired = report->obstacles.front();
    report->errors.push_back({"no-reader", retired.place,
                              "no LLVM after " + newest.text() + " reads " + retired.what + ", but the module " +
                                  (wanted == oldest ? "needs" : "was written by") + " LLVM " + wanted.text()});
  }
}

std::span<const Operand> Checker::from(NodeId node, FieldId id) const {
  const Operand *first = graph.find(node, id);
  if (!first)
    return {};
  const std::span<const Operand> all = graph.operands(node);
  std::span<const Operand> rest = all.subspan(first - all.data());
  while (!rest.empty() && rest.back().field() == Operand::Extra)
    rest = rest.first(rest.size() - 1);
  return rest;
}

bool Checker::isConstantInteger(NodeId value) const {
  const Kind kind = graph.kind(value);
  return (kind == Kind::ConstInteger || kind == Kind::ConstWideInteger || kind == Kind::ConstNull) &&
         graph.kind(graph.type(value)) == Kind::TypeInteger;
}

bool Checker::sameShape(NodeId a, NodeId b) const {
  if (graph.kind(a) != Kind::TypeVector || graph.kind(b) != Kind::TypeVector)
    return graph.kind(a) != Kind::TypeVector && graph.kind(b) != Kind::TypeVector;
  return graph.numberAt(a, 0) == graph.numberAt(b, 0) && (graph.numberAt(a, 2) != 0) == (graph.numberAt(b, 2) != 0);
}

void Checker::compareTypes(At at, NodeId actual, NodeId wanted) {
  if (actual == NodeId::None || wanted == NodeId::None || sameType(graph, actual, wanted))
    return;
  const std::optional<std::uint64_t> space = addressSpace(graph, scalarType(graph, actual));
  if (!space || space != addressSpace(graph, scalarType(graph, wanted)) || !sameShape(actual, wanted))
    return error("type-mismatch", at, "has type {}, where {} is needed", {actual, wanted});
  warning("pointee-mismatch", at, "has type {}, where {} is needed", {actual, wanted});
  since(OpaqueRelease, at, "{} in place of {}", {actual, wanted});
}

bool Checker::expect(bool holds, At at, NodeId type, std::string_view wanted) {
  if (type == NodeId::None || scalarKind(type) == Kind::UnknownType || scalarType(graph, type) == NodeId::None)
    return false;
  if (!holds)
    error("wrong-type", at, "has type {}, where {} is needed", {type, wanted});
  return holds;
}

bool isStorable(Kind type) {
  return type != Kind::TypeVoid && type != Kind::TypeLabel && type != Kind::TypeMetadata && type != Kind::TypeToken &&
         !isFunction(type);
}

std::span<const Operand> membersOf(const Graph &graph, NodeId type) {
  const Operand *first = isStruct(graph.kind(type)) ? graph.find(type, FieldId::Members) : nullptr;
  return first ? graph.operands(type).subspan(first - graph.operands(type).data()) : std::span<const Operand>();
}

} // namespace bitwring::records::rules
