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

/// Without `isExact`, what depends on the program is "_".
std::string fill(const Graph &graph, std::string_view format, Words words, bool isExact = true,
                 bool hasNumbers = true) {
  std::string message;
  for (const Word &word : words) {
    const bool isKept = isExact || std::holds_alternative<std::string_view>(word) ||
                        (hasNumbers && std::holds_alternative<std::uint64_t>(word));
    const std::size_t gap = format.find("{}");
    message.append(format.substr(0, gap)).append(isKept ? spell(graph, word) : "_");
    format.remove_prefix(gap + 2);
  }
  return message.append(format);
}

} // namespace

Checker::Checker(const Graph &subject, Collector *destination, std::optional<Release> askedFor)
    : graph(subject), producer(releaseOfProducer(subject.producer())), reader(askedFor), collector(destination),
      report(collector ? &collector->report : nullptr), hasError(report && !report->errors.empty()),
      known(subject.size()) {}

Place Checker::placeOf(At at) const {
  return records::placeOf(graph, at.node, at.operand ? &graph.field(at.node, *at.operand) : nullptr);
}

void Checker::add(Severity severity, std::string_view rule, At at, std::string_view format, Words words) {
  if (!collector || collector->isFull())
    return;
  // In the other rules a number is an id, a length or an index.
  const bool hasNumbers = rule == "odd-operand" || rule == "operand-range" || rule == "reader" ||
                          rule == "never-written" || rule == "ignored";
  const Place place = {.bit = graph.bit(at.node),
                       .record = graph.row(at.node).name,
                       .operand = at.operand ? graph.field(at.node, *at.operand).name : ""};
  collector->add(severity, {rule, place, fill(graph, format, words), fill(graph, format, words, false, hasNumbers)},
                 [&] { return placeOf(at); });
}

void Checker::error(std::string_view rule, At at, std::string_view format, Words words) {
  hasError = true;
  add(Severity::Error, rule, at, format, words);
}

void Checker::warning(std::string_view rule, At at, std::string_view format, Words words) {
  add(Severity::Warning, rule, at, format, words);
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

void Checker::noteAnachronism(At at, std::string_view what, Words words) {
  hasError = true;
  if (!report)
    return;
  const std::string format =
      "damaged: LLVM " + producer->text() + ", the file's producer, never writes " + std::string(what);
  if (report->damage.empty())
    report->damage = fill(graph, format, words);
  add(Severity::Error, "never-written", at, format, words);
}

void Checker::noteSince(Release release, At at, std::string_view what, Words words) {
  oldest = std::max(oldest, release);
  addObstacle(release, NoEnd, at, what, words);
}

void Checker::until(Release release, At at, std::string_view what, Words words) {
  newest = std::min(newest, release);
  addObstacle(OldestRelease, release, at, what, words);
}

void Checker::withdrawnAfter(Release release, At at, std::string_view what, Words words) {
  until(release, at, what, words);
  if (report)
    std::ranges::find(report->obstacles, release, &Obstacle::until)->isWithdrawn = true;
}

void Checker::ignoredBefore(Release release, At at, std::string_view what, Words words) {
  if (reader && *reader < release)
    warning("ignored", at,
            "LLVM " + reader->text() + " passes over " + std::string(what) + ", which came with " + release.text(),
            words);
}

void Checker::addObstacle(Release first, Release last, At at, std::string_view what, Words words) {
  if (!report)
    return;
  if (reader && (*reader < first || last < *reader))
    add(Severity::Error, "reader", at,
        std::string(what) + " needs " + describeReleases(first, last) + ", and the reader is " + reader->text(), words);
  report->oldest = oldest;
  report->newest = newest;
  const auto sameBound = [&](const Obstacle &other) { return other.since == first && other.until == last; };
  if (std::ranges::any_of(report->obstacles, sameBound))
    return;
  report->obstacles.push_back({first, last, placeOf(at), fill(graph, what, words)});
  std::ranges::sort(report->obstacles, [](const Obstacle &a, const Obstacle &b) {
    return a.until != b.until ? a.until < b.until : a.since > b.since;
  });
}

void Checker::finish() {
  const Release wanted = std::max(oldest, producer.value_or(OldestRelease));
  hasError |= wanted > newest;
  if (!report || wanted <= newest)
    return;
  const Obstacle &retired = report->obstacles.front();
  collector->add(Severity::Error, {"no-reader", retired.place,
                                   "no LLVM after " + newest.text() + " reads " + retired.what + ", but the module " +
                                       (wanted == oldest ? "needs" : "was written by") + " LLVM " + wanted.text()});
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

void Checker::expectStated(At value, NodeId type) {
  const NodeId actual = typeOf(value);
  if (!graph.row(value.node).is(trait::Constant))
    return expectType(value, type);
  if (actual == NodeId::None || type == NodeId::None || sameType(graph, actual, type))
    return;
  warning("stated-type", value, "has type {}, where the record states {}", {actual, type});
  since({15}, value, "an operand whose stated type is wrong");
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
