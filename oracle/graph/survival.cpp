// Compares one record of the input with what it came back as, field by field, and follows its links.
#include "oracle/graph/survival.h"

#include "records/graph/describe.h"
#include "records/graph/types.h"

#include "llvm/ADT/StringExtras.h"

namespace bitwring::oracle {

using namespace records;

namespace {

/// Steps through the operands of one field.
class FieldCursor {
public:
  FieldCursor(std::span<const Operand> operands, std::uint8_t wanted) : rest(operands), field(wanted) {}

  const Operand *next() {
    for (; !rest.empty(); rest = rest.subspan(1))
      if (rest.front().field() == field)
        return std::exchange(rest, rest.subspan(1)).data();
    return nullptr;
  }

private:
  std::span<const Operand> rest;
  std::uint8_t field;
};

std::string spell(const Field &field, std::uint64_t value) {
  const auto named = std::ranges::find(field.values, value, &Enumerator::value);
  return named != field.values.end() ? std::string(named->name) : std::to_string(value);
}

/// Older metadata records keep a negative number as its complement, and not as its magnitude.
std::uint64_t unrotateSign(std::uint64_t operand) { return operand & 1 ? ~(operand >> 1) : operand >> 1; }

/// As an argument, a node whose one operand is a constant becomes that constant, and one whose operand is null the
/// empty tuple.
bool collapsesAsArgument(const Graph &graph, NodeId node) {
  if (graph.kind(node) == Kind::DIEnumerator)
    return graph.linkOf(node, "name") == NodeId::None;
  if (graph.kind(node) == Kind::GenericDINode)
    return !graph.find(node, "operands") && graph.linkOf(node, "text") == NodeId::None;
  return graph.row(node).is(trait::Tuple) &&
         graph.operands(node).size() == (graph.kind(node) == Kind::MdOldNode ? 2 : 1) &&
         !graph.row(graph.linkOf(node, "operands")).is(trait::Node | trait::String);
}

bool isOwnOperand(const Graph &graph, NodeId node) {
  return llvm::any_of(graph.operands(node), [&](const Operand &operand) { return operand.node() == node; });
}

} // namespace

bool nameSurvives(std::string_view before, std::string_view after) {
  llvm::StringRef suffix(after);
  if (before == after || before.empty() || !suffix.consume_front(before))
    return before == after;
  suffix.consume_front(".");
  return !suffix.empty() && llvm::all_of(suffix, llvm::isDigit);
}

Survival::Survival(RoundTrip &running, const Graph &input)
    : trip(running), in(input), out(trip.shared<WrittenGraph>().graph), folds(in, trip.debugInfoStripped()),
      mates(in.size()), origins(out.size()) {}

void Survival::lose(Pair pair, std::string_view what, const llvm::Twine &inInput, const llvm::Twine &cameBack) {
  ++losses;
  const void *object = trip.shared<OriginalPairing>().objects[index(pair.out)];
  // A fault that strikes the second reading too has been reported from there.
  if (object && trip.isBlamed(object))
    return;
  trip.report(llvm::Twine(labelOf(out, pair.out)) + "/" + what, llvm::Twine(locate(in, pair.in)) + " of the input, " +
                                                                    what + ":\n  the input has " + inInput +
                                                                    "\n  it is written back as " + cameBack);
}

void Survival::loseLink(Pair user, std::string_view field, Pair target) {
  const auto words = [](const Graph &graph, NodeId node) {
    const Operand *text = graph.row(node).is(trait::String) ? graph.find(node, "text") : graph.find(node, "name");
    return text && text->is() == Operand::Is::Text ? inQuotes(graph.text(*text)) : describeNode(graph, node);
  };
  lose(user, field, words(in, target.in), words(out, target.out));
}

void Survival::drain() {
  while (!pending.empty()) {
    const Pair pair = pending.back();
    pending.pop_back();
    const Row &row = in.row(pair.in);
    if (row.defines == Space::Metadata)
      compareMetadata(pair);
    else if (row.kind == Kind::ConstAggregate || out.kind(pair.out) == Kind::ConstAggregate)
      compareElements(pair);
    else
      compareFields(pair);
  }
}

void Survival::compareFields(Pair pair) {
  if (folds.replaces(pair.in))
    return;
  const Row &row = in.row(pair.in);
  const std::size_t lossesBefore = losses, pendingBefore = pending.size();
  std::size_t groupEnd = 0;
  for (std::size_t i = 0; i < row.fields.size(); ++i) {
    const Field &field = row.fields[i];
    groupEnd = std::max(groupEnd, i + field.group);
    if (!field.unused && field.role != Role::Count && field.since <= linkedRelease() && !folds.rewrites(pair.in, field))
      compareField(pair, i, i < groupEnd || field.coding == Coding::WideInt);
  }
  // It may be the wrong node altogether, and then so are its operands.
  if (losses != lossesBefore && blockOf(row.kind) != BlockId::Function && !row.is(trait::Global))
    pending.resize(pendingBefore);
}

void Survival::compareField(Pair pair, std::uint8_t position, bool repeats) {
  const Row &row = in.row(pair.in), &newRow = out.row(pair.out);
  const Field &field = row.fields[position];
  if (field.coding == Coding::Range) {
    if (!sameRange(operandsOf(in, pair.in, field.name), operandsOf(out, pair.out, field.name)))
      lose(pair, field.name, "one range", "another");
    return;
  }
  // These have a comparison of their own, whatever their layout.
  if ((row.kind == Kind::DISubprogram && field.name == "spFlags") ||
      (row.kind == Kind::DIEnumerator && field.name == "value"))
    return;
  std::optional<std::uint8_t> newPosition = &row == &newRow ? position : newRow.fieldIndex(field.name);
  if (row.is(trait::DebugType) && (field.name == "size" || field.name == "offset") && !out.find(pair.out, field.name))
    newPosition = newRow.fieldIndex(std::string(field.name) + "Node");
  if (!newPosition)
    return;

  FieldCursor before(in.operands(pair.in), position), after(out.operands(pair.out), *newPosition);
  const Operand *a = before.next(), *b = after.next();
  if (field.role != Role::Id && newRow.fields[*newPosition].role == Role::Id) {
    // Later layouts keep some numbers as constants.
    const std::uint64_t value = field.role == Role::Signed ? unrotateSign(a->number()) : a->number();
    const std::uint64_t constant = b ? integerValue(out, out.linkOf(b->node(), "value")).value_or(0) : 0;
    if (value != constant)
      lose(pair, field.name, llvm::Twine(value), llvm::Twine(constant));
    return;
  }
  if (!repeats)
    return compareOperands(pair, field, a, b);
  for (; a && b; a = before.next(), b = after.next())
    compareOperands(pair, field, a, b);
  if (a || b)
    lose(pair, field.name, "a list", a ? "a shorter one" : "a longer one");
}

void Survival::compareOperands(Pair pair, const Field &field, const Operand *a, const Operand *b) {
  if (field.role == Role::Text) {
    const std::string_view before = a ? in.text(*a) : "", after = b ? out.text(*b) : "";
    if (field.name == "name" ? !nameSurvives(before, after) : before != after)
      lose(pair, field.name, inQuotes(before), inQuotes(after));
  } else if (field.role != Role::Id) {
    compareNumbers(pair, field, a ? a->number() : 0, b ? b->number() : 0);
  } else if (field.space == Space::AttributeList) {
    compareAttributes(pair, {a ? a->node() : NodeId::None, b ? b->node() : NodeId::None});
  } else if (!a || a->is() != Operand::Is::Number) {
    const Pair target{a ? a->node() : NodeId::None, b ? b->node() : NodeId::None};
    const bool isArgument = field.coding == Coding::Argument || field.coding == Coding::BundleInput;
    if (!isArgument || !collapsesAsArgument(in, target.in))
      follow(pair, field.name, target);
  }
}

void Survival::compareNumbers(Pair pair, const Field &field, std::uint64_t a, std::uint64_t b) {
  if (a == b && field.name != "flags" && field.name != "dsoLocal")
    return;
  const std::optional<std::uint64_t> expected = isDeclared(field, a) ? folds.number(pair.in, field, a) : std::nullopt;
  if (!expected || *expected == b)
    return;
  if (field.role != Role::Flags)
    return lose(pair, field.name, spell(field, a), spell(field, b));
  // Without an explicit type, a variable takes its address space from its pointer type.
  const bool lacksAddressSpace = in.kind(pair.in) == Kind::GlobalVariable && (a & 2) == 0;
  for (const Part &part : field.parts) {
    const bool isNewer = (part.name == "isArtificial" && linkedRelease() < Release{21});
    if (part.form || part.name == "distinct" || isNewer || (lacksAddressSpace && part.name == "addressSpace") ||
        ((*expected ^ b) & part.mask()) == 0)
      continue;
    // One fault can change any of the many debug-info flags, and should still have one signature.
    const bool isOneField = field.parts.size() > 6;
    lose(pair, isOneField ? field.name : part.name,
         llvm::Twine(part.name) + " = " + llvm::Twine((*expected & part.mask()) >> part.shift),
         llvm::Twine((b & part.mask()) >> part.shift));
  }
}

void Survival::compareMetadata(Pair pair) {
  if (folds.replaces(pair.in))
    return;
  if (const Operand *header = in.find(pair.in, "header")) {
    // A bit that this release does not know may pass for `distinct`, or select a layout that it cannot read.
    const Field &field = in.field(pair.in, *header);
    const std::uint64_t unknown = header->number() & ~out.numberOf(pair.out, "header");
    const auto isUnknown = [&](const Part &part) {
      return part.form && part.width == 1 && (unknown & part.mask()) != 0;
    };
    if (!isDeclared(field, header->number()) || llvm::any_of(field.parts, isUnknown))
      return;
  }
  if (in.row(pair.in).is(trait::Node)) {
    const bool isDistinct = folds.isDistinct(pair.in);
    if (isDistinct != out.isDistinct(pair.out) && (isDistinct || !isOwnOperand(out, pair.out)))
      lose(pair, "distinct", isDistinct ? "a distinct node" : "a uniqued node",
           isDistinct ? "a uniqued one" : "a distinct one");
  }
  if (in.kind(pair.in) == Kind::DISubprogram) {
    const std::uint64_t flags = out.numberOf(pair.out, "spFlags");
    if (const std::uint64_t expected = folds.subprogramFlags(pair.in).value_or(flags); expected != flags)
      lose(pair, "spFlags", llvm::Twine(expected), llvm::Twine(flags));
  } else if (in.kind(pair.in) == Kind::DIEnumerator) {
    const auto width = static_cast<unsigned>(out.numberOf(pair.out, "bitWidth"));
    const llvm::APInt before = in.find(pair.in, "bitWidth")
                                   ? wideInteger(operandsOf(in, pair.in, "value"), width)
                                   : llvm::APInt(64, unrotateSign(in.numberOf(pair.in, "value"))).zextOrTrunc(width),
                      after = wideInteger(operandsOf(out, pair.out, "value"), width);
    if (before != after)
      lose(pair, "value", "0x" + toString(before, 16, false).substr(0, 80),
           "0x" + toString(after, 16, false).substr(0, 80));
  }
  compareFields(pair);
}

void Survival::follow(Pair user, std::string_view field, Pair target) {
  // Older layouts and debug records name a value where others name the metadata that wraps it.
  if (in.kind(target.in) == Kind::MdValue) {
    target.in = in.linkOf(target.in, "value");
    if (out.kind(target.out) == Kind::MdValue)
      target.out = out.linkOf(target.out, "value");
  } else if (out.kind(target.out) == Kind::MdValue && in.row(target.in).defines == Space::Value) {
    target.out = out.linkOf(target.out, "value");
  }
  // LLVM merges subranges whose bounds are equal numbers, whatever their types.
  if (in.kind(user.in) == Kind::DISubrange && integerValue(in, target.in) &&
      integerValue(in, target.in) == integerValue(out, target.out))
    return;
  if (mateOf(target.in) == target.out && (target.in == NodeId::None || target.out != NodeId::None))
    return;

  const Row &row = in.row(target.in), &newRow = out.row(target.out);
  if (row.is(trait::Global) || blockOf(row.kind) == BlockId::Function) {
    // One with no mate was upgraded, or is in a body that could not be paired.
    if (mateOf(target.in) != NodeId::None)
      loseLink(user, field, target);
    return;
  }
  switch (target.in == NodeId::None ? Space::None : row.defines) {
  case Space::Value:
    return compareConstants(user, field, target);
  case Space::Metadata:
    return followMetadata(user, field, target);
  case Space::Type: {
    if (row.kind == Kind::TypeTypedPointer && user.in != NodeId::None && in.row(user.in).is(trait::Global) &&
        field == "type" && (in.kind(user.in) != Kind::GlobalVariable || (in.numberOf(user.in, "flags") & 2) == 0))
      return; // An older global has its pointer's type here.
    const bool isRespelled =
        row.until < linkedRelease() && (row.kind != Kind::TypeTypedPointer || newRow.kind == Kind::TypePointer);
    if ((row.kind != newRow.kind && !isRespelled) || mateOf(target.in) != NodeId::None)
      return loseLink(user, field, target);
    mateOf(target.in) = target.out;
    return pending.push_back(target);
  }
  default:
    break;
  }

  // What is left is nothing, or an entry in a table of names.
  if (in.textOf(target.in, "name") != out.textOf(target.out, "name") ||
      (target.in == NodeId::None && newRow.defines != Space::Section))
    return loseLink(user, field, target);
  if (row.kind != Kind::Comdat)
    return;
  mateOf(target.in) = target.out;
  if (in.numberOf(target.in, "selection") == out.numberOf(target.out, "selection"))
    return;
  // Comdats of one name are one comdat.
  const auto isNamesake = [&](NodeId node) {
    return in.kind(node) == Kind::Comdat && in.textOf(node, "name") == in.textOf(target.in, "name");
  };
  if (llvm::count_if(in.children(in.module()), isNamesake) == 1)
    compareFields(target);
}

void Survival::followMetadata(Pair user, std::string_view field, Pair target) {
  const Row &row = in.row(target.in), &newRow = out.row(target.out);
  if (row.is(trait::String)) {
    // An older reference to a type is its identifier, and an empty name is none.
    const NodeId string = newRow.kind == Kind::DICompositeType ? out.linkOf(target.out, "identifier") : target.out;
    if ((string != NodeId::None && !out.row(string).is(trait::String)) ||
        in.textOf(target.in, "text") != out.textOf(string, "text"))
      loseLink(user, field, target);
    return;
  }
  if (folds.replaces(target.in))
    return;
  if (row.kind != newRow.kind && !(row.is(trait::Tuple) && newRow.is(trait::Tuple)))
    return loseLink(user, field, target);

  // Each function has its own argument lists, and a list of types is made again to resolve the identifiers in it.
  if (row.is(trait::ArgList) || (row.is(trait::Tuple) && !in.isDistinct(target.in))) {
    mateOf(target.in) = target.out;
    if (seen.size() < 2 * (in.size() + out.size()) && seen.insert({target.in, target.out}).second)
      pending.push_back(target);
    return;
  }
  const bool isShared = in.isDistinct(target.in) && out.isDistinct(target.out) &&
                        std::exchange(origins[index(target.out)], target.in) != NodeId::None;
  if (mateOf(target.in) != NodeId::None || isShared)
    return loseLink(user, field, target);
  mateOf(target.in) = target.out;
  pending.push_back(target);
}

} // namespace bitwring::oracle
