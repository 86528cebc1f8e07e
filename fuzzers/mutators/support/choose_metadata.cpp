// Chooses metadata for a field, and makes a node of any row that the schema has.
#include "fuzzers/mutators/support/mutation.h"

namespace bitwring::mutators {
namespace {

/// The bits of a header that tell a reader that the record has the layout of the module's release.
std::uint64_t headerOf(const Row &row, Release release) {
  std::uint64_t header = row.selector.value;
  for (const Part &part : row.fields[0].parts) {
    if (!part.form || (part.mask() & row.selector.mask) != 0)
      continue;
    if (part.id == FieldId::Version)
      header |= (row.kind == Kind::DIExpression ? 3 : release >= Release{4}) << part.shift;
    else if (part.since <= release && row.until == NoEnd)
      header |= part.mask();
  }
  return header;
}

/// Whether the verifier refuses a node that has nothing in the field, whatever else it has.
bool isRequired(Kind kind, const Field &field) {
  if (field.group != 0)
    return false;
  return field.coding == Coding::Plain || field.wants == trait::LocalScope ||
         kind == Kind::DIGlobalVariableExpression || (kind == Kind::DICompileUnit && field.id == FieldId::File) ||
         (kind == Kind::DIFile && field.id == FieldId::Filename) ||
         (isAnyOf(kind, {Kind::DIMacro, Kind::DIModule}) && field.id == FieldId::Name) ||
         (kind == Kind::DISubrange && field.id == FieldId::Count) ||
         (kind == Kind::DIGenericSubrange && field.id != FieldId::UpperBound);
}

struct Operation {
  std::uint16_t code;
  std::uint8_t arguments = 0;
  std::uint8_t since = 5;
};
// deref, constu, consts, dup, over, minus, mul, not, plus, plus_uconst, xor, eq, lit0, breg0, bregx, deref_size,
// push_object_address, and LLVM's convert, tag_offset and extract_bits_zext.
constexpr Operation Operations[] = {{0x06},       {0x10, 1},     {0x11, 1, 12},  {0x12, 0, 8},   {0x14, 0, 12},
                                    {0x1C},       {0x1E, 0, 6},  {0x20, 0, 7},   {0x22},         {0x23, 1},
                                    {0x27, 0, 7}, {0x29, 0, 17}, {0x30, 0, 8},   {0x70, 1, 10},  {0x92, 2, 10},
                                    {0x94, 1, 9}, {0x97, 0, 11}, {0x1001, 2, 9}, {0x1002, 1, 9}, {0x1007, 2, 19}};
constexpr std::uint64_t StackValue = 0x9F;

} // namespace

Givens Mutation::chooseExpression() {
  Givens givens;
  for (std::uint64_t left = random.below(4); left > 0; --left) {
    const Operation operation = random.pick(Operations);
    if (release() < Release{operation.since})
      continue;
    givens.emplace_back(FieldId::Elements, operation.code);
    for (unsigned i = 0; i < operation.arguments; ++i)
      givens.emplace_back(FieldId::Elements, chooseNumber(random));
  }
  if (random.oneIn(3))
    givens.emplace_back(FieldId::Elements, StackValue);
  return givens;
}

NodeId Mutation::createMetadata(const Row &row, NodeId body) {
  // The module lists its units, so they and their files cannot be a function's.
  body = row.is(trait::Unit) ? None : body;
  Givens givens = row.is(trait::Expression) ? chooseExpression() : Givens();
  const bool isDefinition = row.is(trait::Subprogram) && !random.oneIn(4);
  for (const Field &field : row.fields) {
    if (field.id == FieldId::Header) {
      givens.emplace_back(field.id, headerOf(row, release()) | (isDefinition || row.is(trait::Unit | trait::AssignId)));
    } else if (field.id == FieldId::Tag) {
      givens.emplace_back(field.id, tagsOf(row.kind).empty() ? random.between(1, 0xFFFF) : tagsOf(row.kind).front());
    } else if (field.id == FieldId::BitWidth) {
      const std::uint64_t width = random.pick({1, 32, 64, 64, 65, 128, 200});
      givens.emplace_back(field.id, width);
      for (const std::uint64_t word : chooseWords(width))
        givens.emplace_back(FieldId::Value, word);
    } else if (field.coding == Coding::WideInt) {
      givens.insert(givens.end(), {{field.id, std::uint64_t{1} << 32 | 32}, {field.id, 0}});
    } else if (field.space == Space::Metadata &&
               (isRequired(row.kind, field) || (isDefinition && field.id == FieldId::Unit) ||
                (row.is(trait::Subprogram) && field.id == FieldId::Type && release() >= Release{23}))) {
      givens.emplace_back(field.id,
                          chooseMetadata(row.kind == Kind::DIGenericSubrange ? trait::Expression : field.wants, body));
    }
  }
  if (isDefinition)
    givens.insert(givens.end(), {{FieldId::SpFlags, 8}, {FieldId::IsDefinition, 1}});
  if (row.kind == Kind::DIMacro || row.kind == Kind::DIMacroFile)
    givens.emplace_back(FieldId::Type, row.kind == Kind::DIMacro ? 1 : 3);
  if (row.kind == Kind::DIFixedPointType)
    givens.emplace_back(FieldId::Encoding, 0x0D);
  if (row.is(trait::Unit))
    givens.emplace_back(FieldId::Language, 12);

  const NodeId node = make(row, givens);
  if (!obeysRules(node))
    return None;
  place(node, body);
  if (row.is(trait::Unit))
    addUnit(node);
  return node;
}

NodeId Mutation::chooseMetadata(std::uint32_t wants, NodeId body) {
  if (release() < Release{3, 9})
    return None;
  const bool isAny = wants == 0;
  wants = isAny ? random.pick<std::uint32_t>({trait::Node, trait::Node, trait::String, trait::ValueAsMetadata}) : wants;
  // A local scope must lead to a definition, and there is little else to make one from.
  const bool isCostly = (wants & (trait::LocalScope | trait::Unit)) != 0;
  if (!random.oneIn(isCostly ? 20 : 3)) {
    const NodeId old = pick([&](NodeId node) {
      const Row &row = graph.row(node);
      if (!row.is(wants) || row.kind == Kind::MdOldFunctionNode)
        return false;
      if (row.is(trait::ValueAsMetadata))
        return !isLocal(graph, graph.linkAt(node, 1)) &&
               (isAny ||
                (graph.kind(graph.linkAt(node, 0)) == Kind::TypeInteger &&
                 scalarBits(graph, graph.linkAt(node, 0)) <= 64 && integerValue(graph, graph.linkAt(node, 1))));
      if (row.is(trait::String))
        return isAny || !firstText(graph, node).empty();
      return wants != trait::LocalScope || graph.isDistinct(subprogramOf(graph, node));
    });
    if (old != None && (canSee(body, old) || hoist(old)))
      return old;
  }

  std::vector<const Row *> candidates;
  for (const Row &row : rows())
    if (row.is(wants) && writes(row) && row.defines == Space::Metadata && row.kind != Kind::UnknownMetadata)
      candidates.push_back(&row);
  const Row *row = random.pick(candidates);
  if (row == nullptr || row->is(trait::ArgList))
    return None;
  if (row->is(trait::String))
    return metadataString(isAny ? varyText(random, "s", true) : chooseName(random));
  if (row->is(trait::ValueAsMetadata))
    return metadataValue(isAny ? chooseConstant(chooseType())
                               : integer(integerType(64), chooseNumber(random, ~0ULL >> 1)));
  return createMetadata(*row, body);
}

} // namespace bitwring::mutators
