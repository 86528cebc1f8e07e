// Counts what a text's lines define, and ties labels to ids.
#include "records/text/numbering.h"

#include "records/schema/field_id.h"

#include <algorithm>

namespace bitwring::records::text {
namespace {

std::pair<Space, std::uint64_t> idKey(const Definition &definition) { return {definition.space, definition.id}; }
std::pair<Space, std::string_view> labelKey(const Definition &definition) {
  return {definition.space, definition.label};
}

bool isEarlierInText(std::string_view a, std::string_view b) { return std::less()(a.data(), b.data()); }

template <typename Key>
const Definition *search(const std::vector<Definition> &sorted, const Key &key, Key (*keyOf)(const Definition &)) {
  const auto found = std::ranges::lower_bound(sorted, key, {}, keyOf);
  return found != sorted.end() && keyOf(*found) == key ? &*found : nullptr;
}

} // namespace

bool isCall(const Row &row) { return !row.fields.empty() && row.fields.back().coding == Coding::Argument; }

std::size_t Numbering::enterScope() {
  if (!gathered)
    scopes.emplace_back();
  return ++scopesSeen;
}

void Numbering::enter(BlockId id, Dialect moduleDialect) {
  if (id == BlockId::Module) {
    state = {.dialect = moduleDialect, .module = enterScope()};
    counter(Space::AttributeGroup) = 1;
  } else if (id == BlockId::Function) {
    state.beforeBody = state.next;
    state.body = enterScope();
    if (!gathered)
      scopes[state.module].bodies.push_back(state.body);
  }
  if (!gathered)
    totals.push_back(0);
  open.push_back({id, blocksSeen++, next(Space::Type)});
}

void Numbering::leave() {
  const OpenBlock closed = open.back();
  open.pop_back();
  if (closed.id == BlockId::Module) {
    state = {};
  } else if (closed.id == BlockId::Types) {
    totals[closed.ordinal] = next(Space::Type) - closed.typesBefore;
  } else if (closed.id == BlockId::Function) {
    totals[closed.ordinal] = next(Space::Block) + (state.inBasicBlock ? 1 : 0);
    for (std::size_t i = 0; i < SpaceCount; ++i)
      if (isGivenBack(state.dialect, static_cast<Space>(i)))
        state.next[i] = state.beforeBody[i];
    state.body = 0;
    state.inBasicBlock = false;
  }
}

void Numbering::define(Space space, std::uint64_t id, std::string_view label) {
  const bool local = state.body != 0 && isGivenBack(Dialect::Modern, space);
  if (!gathered && !label.empty())
    scopes[local ? state.body : state.module].byId.push_back({label, id, space});
}

void Numbering::count(const Row &row, std::span<const std::uint64_t> operands, std::string_view label) {
  noteFacts(row, operands);
  if (row.is(trait::Instruction)) {
    define(Space::Instruction, counter(Space::Instruction)++, label);
    state.inBasicBlock = !row.is(trait::Terminator);
    counter(Space::Block) += state.inBasicBlock ? 0 : 1;
    if (label.starts_with('#'))
      label = {};
  }
  const Space space = spaceTaken(state.dialect, row);
  if (space == Space::None || (isCall(row) && label.empty()))
    return;
  const bool statesId = !row.fields.empty() && row.fields[0].role == Role::OwnId && !operands.empty();
  const std::uint64_t id = statesId ? operands[0] : next(space);
  define(space, id, label);
  counter(space) = std::max(next(space), id + 1);
}

void Numbering::noteFacts(const Row &row, std::span<const std::uint64_t> operands) {
  const std::uint64_t first = operands.empty() ? 0 : operands[0];
  if (row.kind == Kind::Version) {
    state.version = first;
  } else if (row.kind == Kind::SummaryVersion) {
    state.summaryVersion = first;
  } else if (row.kind == Kind::MdStrings) {
    counter(Space::Metadata) += first;
  } else if (row.kind == Kind::Function && !gathered) {
    // The name, which is the first field, is two operands or none.
    const std::size_t declaration = *row.fieldIndex(FieldId::Declaration) - 1 + (state.version >= 2 ? 2 : 0);
    if (declaration < operands.size() && operands[declaration] == 0)
      scopes[state.module].functions.push_back(next(Space::Value));
  }
}

std::string_view Numbering::rewind() {
  open.clear();
  state = {};
  scopesSeen = blocksSeen = 0;
  std::string_view repeated;
  for (Scope &scope : std::span(scopes).first(gathered ? 0 : scopes.size())) {
    scope.byLabel = scope.byId;
    std::ranges::sort(scope.byId, {}, idKey);
    std::ranges::sort(scope.byLabel, {}, labelKey);
    if (const auto twin = std::ranges::adjacent_find(scope.byLabel, {}, labelKey);
        twin != scope.byLabel.end() && repeated.empty())
      repeated = std::max(twin[0].label, twin[1].label, isEarlierInText);
  }
  gathered = true;
  return repeated;
}

std::optional<std::uint64_t> Numbering::function() const {
  const Scope &module = scopes[state.module];
  const std::size_t position = std::ranges::lower_bound(module.bodies, state.body) - module.bodies.begin();
  return position < module.functions.size() ? std::optional(module.functions[position]) : std::nullopt;
}

const Row &Numbering::rowFor(std::uint64_t code, std::span<const std::uint64_t> operands) const {
  if (const Row *row = findRow(state.dialect, block(), code, operands))
    return *row;
  return rowOf(block() == BlockId::Constants ? Kind::UnknownConstant
               : block() == BlockId::Types   ? Kind::UnknownType
                                             : Kind::UnknownRecord);
}

std::array<const Numbering::Scope *, 2> Numbering::scopesToSearch(std::optional<std::uint64_t> inFunction) const {
  const Scope &module = scopes[state.module];
  if (!inFunction)
    return {&scopes[state.body], &module};
  const auto found = std::ranges::lower_bound(module.functions, *inFunction);
  const std::size_t position = found - module.functions.begin();
  const bool hasBody = found != module.functions.end() && *found == *inFunction && position < module.bodies.size();
  return {&scopes[hasBody ? module.bodies[position] : 0], scopes.data()};
}

const Definition *Numbering::find(Space space, std::string_view label, std::optional<std::uint64_t> inFunction) const {
  for (const Scope *scope : scopesToSearch(inFunction))
    if (const Definition *found = search(scope->byLabel, {space, label}, labelKey))
      return found;
  return nullptr;
}

const Definition *Numbering::find(Space space, std::uint64_t id, std::optional<std::uint64_t> inFunction) const {
  for (const Scope *scope : scopesToSearch(inFunction))
    if (const Definition *found = search(scope->byId, {space, id}, idKey))
      return found;
  return nullptr;
}

} // namespace bitwring::records::text
