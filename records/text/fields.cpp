// Turns the named fields of one line into a record's operands.
#include "records/text/fields.h"

#include "records/bitstream/bits.h"

#include <algorithm>

namespace bitwring::records::text {
namespace {

constexpr std::size_t MaxFields = 64, HashWords = 5;

bool isRun(const Field &field) { return field.role == Role::Number && field.coding != Coding::Plain; }

template <typename Named> std::string namesOf(std::span<const Named> all) {
  constexpr std::size_t MaxListed = 30;
  std::string names;
  for (const Named &one : all.first(std::min(all.size(), MaxListed)))
    names.append(names.empty() ? "" : ", ").append(one.name);
  return all.empty() ? "none" : all.size() > MaxListed ? names + ", ..." : names;
}

class FieldReader {
public:
  FieldReader(const Line &subject, const Row &layout, const Numbering &labels, Surroundings &around, RecordData &result,
              Errors &sink)
      : line(subject), row(layout), fields(layout.fields), numbering(labels), surroundings(around), record(result),
        out(result.operands), errors(sink) {}

  void run() {
    sortTerms();
    for (std::size_t i = 0; i < fields.size() && !errors; i += std::max<std::size_t>(fields[i].group, 1)) {
      if (fields[i].group > 1)
        readGroups(i);
      else if (fields[i].group == 1)
        readList(i);
      else if (given[i] || !fields[i].optional || i < lastGiven || extra)
        readOrDefault(i, given[i], line.name);
    }
    if (extra)
      readNumbers(*extra);
  }

private:
  /// The first field of the group that a field is in, or the field itself.
  std::size_t headOf(std::size_t field) const {
    for (std::size_t i = 0; i < field; ++i)
      if (i + fields[i].group > field)
        return i;
    return field;
  }

  std::optional<std::size_t> fieldOf(const Term &term) {
    if (term.key.empty() && hasSoleField(row))
      return fields.size() - 1;
    const std::optional<std::size_t> field = row.fieldNamed(term.key);
    if (field && fields[*field].coding == Coding::NameRecord)
      errors.add(term.key, "the name goes in a 'name' record on the line before");
    else if (!field)
      errors.add(term.key.empty() ? term.text : term.key,
                 (term.key.empty() ? "expected FIELD=VALUE" : cited(row.name) + " has no field " + cited(term.key)) +
                     "; its fields are: " + namesOf(fields));
    return errors ? std::nullopt : field;
  }

  void sortTerms() {
    for (const Term &term : line.top()) {
      if (term.key == extraField().name) {
        extra = &term;
        continue;
      }
      const bool group = term.is == Term::Is::Group;
      if (group && (term.inner == 0 || !term.key.empty()))
        return errors.add(term.text, "parentheses hold one round of fields that repeat together: (FIELD=VALUE ...)");
      const std::optional<std::size_t> field = fieldOf(group ? *(&term + 1) : term);
      if (!field)
        return;
      const std::size_t head = headOf(*field);
      if (group != (fields[head].group > 1))
        return errors.add(term.text, group ? cited(fields[head].name) + " does not go in parentheses"
                                           : "each round of " + namesOf(fields.subspan(head, fields[head].group)) +
                                                 " goes in parentheses");
      if (given[head] && !group)
        return errors.add(term.text, cited(fields[head].name) + " is given twice");
      given[head] = &term;
      lastGiven = std::max(lastGiven, head);
      if (group)
        groups.emplace_back(head, &term);
    }
  }

  void readGroups(std::size_t head) {
    for (const auto &[field, group] : groups) {
      if (field != head)
        continue;
      std::array<const Term *, MaxFields> members{};
      for (const Term &term : Terms::within(*group)) {
        const std::optional<std::size_t> member = fieldOf(term);
        if (!member || headOf(*member) != head || members[*member])
          return errors.add(term.text, "expected one each of " + namesOf(fields.subspan(head, fields[head].group)));
        members[*member] = &term;
      }
      for (std::size_t i = head; i < head + fields[head].group; ++i)
        readOrDefault(i, members[i], group->text);
    }
  }

  void readList(std::size_t field) {
    if (!given[field])
      return out.resize(out.size() + (row.kind == Kind::Hash ? HashWords : 0));
    if (given[field]->is != Term::Is::List)
      return errors.add(given[field]->text, cited(fields[field].name) + " is a list: put it in square brackets");
    record.pinned |= isComputed(row, fields[field]);
    std::size_t position = 0;
    for (const Term &term : Terms::within(*given[field]))
      read(field, term, position++);
  }

  bool applies(const Condition &condition) const {
    const std::uint64_t other = numbers[condition.field];
    switch (condition.test) {
    case Condition::Test::BitsSet:
      return (other & condition.value) != 0;
    case Condition::Test::BitsClear:
      return (other & condition.value) == 0;
    case Condition::Test::OneOf:
      return other < 64 && (condition.value >> other & 1) != 0;
    case Condition::Test::StringTable:
      return numbering.version() >= 2;
    case Condition::Test::NoStringTable:
      return numbering.version() < 2;
    case Condition::Test::FirstSummary:
      return numbering.summaryVersion() == 1;
    case Condition::Test::SummaryVersion:
      return numbering.summaryVersion() >= condition.value;
    default:
      return true;
    }
  }

  std::string whyAbsent(const Condition &condition) const {
    if (condition.test == Condition::Test::StringTable || condition.test == Condition::Test::NoStringTable)
      return "in a module of version " + std::to_string(numbering.version());
    if (condition.test == Condition::Test::SummaryVersion || condition.test == Condition::Test::FirstSummary)
      return "in a summary of version " + std::to_string(numbering.summaryVersion());
    const Field &other = fields[condition.field];
    return "with " + std::string(other.name) + "=" + spell(other, numbers[condition.field]);
  }

  void readOrDefault(std::size_t index, const Term *term, std::string_view where) {
    const Field &field = fields[index];
    if (!applies(field.condition)) {
      if (term)
        errors.add(term->text, cited(row.name) + " has no " + cited(field.name) + " " + whyAbsent(field.condition));
    } else if (term) {
      read(index, *term);
    } else if (field.condition.test == Condition::Test::Remaining || field.coding == Coding::NameRecord) {
      return;
    } else if (!hasDefault(field)) {
      errors.add(where, cited(row.name) + " needs " + cited(field.name));
    } else if (field.role == Role::Text) {
      putText(field, {}, {});
    } else {
      out.push_back(numbers[index] = defaultOf(index));
    }
  }

  std::uint64_t defaultOf(std::size_t index) const {
    if (isTotal(row))
      return numbering.total();
    if (fields[index].role == Role::OwnId)
      return numbering.next(row.defines);
    if (fields[index].role != Role::Count)
      return 0;
    const std::size_t head =
        std::ranges::find(fields, std::optional<std::uint8_t>(index), &Field::countedBy) - fields.begin();
    if (fields[head].group > 1)
      return std::ranges::count(groups, head, &std::pair<std::size_t, const Term *>::first);
    return given[head] ? given[head]->inner : 0;
  }

  void read(std::size_t index, const Term &term, std::size_t position = 0) {
    const Field &field = fields[index];
    if (term.is == Term::Is::List && (field.role == Role::Text || isRun(field)))
      return readNumbers(term);
    if (field.role == Role::Text) {
      if (!term.at.empty() && field.coding != Coding::StringTable)
        errors.add(term.at, cited(field.name) + " is not kept in the string table, so it has no offset");
      return putText(field, errors.string(term), term.at);
    }
    if (term.is != Term::Is::Atom || isRun(field))
      return errors.add(term.text, cited(field.name) + " takes " + (isRun(field) ? "a list" : "one word or number"));
    if (field.role == Role::Id)
      return readId(field, term.text, position);
    record.pinned |= isComputed(row, field);
    out.push_back(numbers[index] = valueOf(field, term.text));
  }

  void readNumbers(const Term &list) {
    if (list.is != Term::Is::List)
      errors.add(list.text, "expected numbers in square brackets");
    for (const Term &term : Terms::within(list))
      out.push_back(errors.number(term));
  }

  void putText(const Field &field, std::string bytes, std::string_view at) {
    if (field.coding == Coding::Blob) {
      record.blob = std::move(bytes);
    } else if (field.coding == Coding::StringTable) {
      const std::size_t size = bytes.size();
      const auto stated = at.empty() ? std::nullopt : std::optional(errors.number(at));
      out.insert(out.end(), {surroundings.placeName(std::move(bytes), stated, out.size()), size});
    } else {
      if (field.coding == Coding::Sized)
        out.push_back(bytes.size());
      for (const char character : bytes)
        out.push_back(static_cast<unsigned char>(character));
      if (field.coding == Coding::ZeroEnded)
        out.push_back(0);
    }
  }

  static bool startsAsNumber(std::string_view atom) { return atom.empty() || (atom[0] >= '0' && atom[0] <= '9'); }

  std::uint64_t valueOf(const Field &field, std::string_view atom) {
    if (field.role == Role::Signed) {
      const bool negative = atom.starts_with('-');
      const std::uint64_t size =
          errors.number(atom.substr(negative ? 1 : 0), std::uint64_t{INT64_MAX} + (negative ? 1 : 0));
      return packSigned(static_cast<std::int64_t>(negative ? 0 - size : size));
    }
    if (field.role == Role::Flags)
      return flagsOf(field, atom);
    if (field.role != Role::Enum || startsAsNumber(atom))
      return errors.number(atom);
    if (const auto found = std::ranges::find(field.values, atom, &Enumerator::name); found != field.values.end())
      return found->value;
    errors.add(atom, cited(atom) + " is no " + std::string(field.name) + "; there are: " + namesOf(field.values));
    return 0;
  }

  std::uint64_t flagsOf(const Field &field, std::string_view atom) {
    std::uint64_t value = 0;
    for (std::size_t start = 0; start <= atom.size() && !errors;) {
      const std::string_view piece = atom.substr(start, atom.find('|', start) - start);
      const std::string_view name = piece.substr(0, piece.find(':'));
      start += piece.size() + 1;
      const auto part = std::ranges::find(field.parts, name, &Part::name);
      if (startsAsNumber(piece))
        value |= errors.number(piece);
      else if (part == field.parts.end())
        errors.add(name, cited(name) + " is not among the " + std::string(field.name) + ": " + namesOf(field.parts));
      else
        value |= (name == piece ? 1 : errors.number(piece.substr(name.size() + 1), part->mask() >> part->shift))
                 << part->shift;
    }
    return value;
  }

  /// Most fields allow one space. Arguments, bundle inputs and old metadata operands allow several.
  static Space spaceOf(const Field &field, std::string_view label) {
    const bool mixed = field.coding == Coding::Argument || field.coding == Coding::BundleInput ||
                       field.coding == Coding::ByType || field.coding == Coding::RelativeTyped;
    if (mixed && label.starts_with('!'))
      return Space::Metadata;
    return field.coding == Coding::Argument && label.starts_with('^') ? Space::Block : field.space;
  }

  const Definition *find(Space space, std::string_view label, std::optional<std::uint64_t> inFunction = {}) {
    const Definition *found = numbering.hasLabels() ? numbering.find(space, label, inFunction) : nullptr;
    if (!found && numbering.hasLabels())
      errors.add(label, "no " + std::string(name(space)) + " is labelled " + cited(label) +
                            (inFunction ? " in that function" : ""));
    return found;
  }

  std::uint64_t typeNamed(std::string_view atom) {
    if (!isLabel(atom))
      return errors.number(atom);
    const Definition *type = find(Space::Type, atom);
    return type ? type->id : 0;
  }

  void readId(const Field &field, std::string_view atom, std::size_t position) {
    const std::string_view label = atom.substr(0, atom.find(':'));
    const std::optional<std::uint64_t> type =
        label == atom ? std::nullopt : std::optional(typeNamed(atom.substr(label.size() + 1)));
    if (!isLabel(label)) {
      const bool none = label == "none" && (field.coding == Coding::PlusOne || field.coding == Coding::ByType);
      if (!none && !startsAsNumber(label))
        errors.add(label, "expected a label or a number for " + cited(field.name) + ", and found " + cited(label));
      out.push_back(none ? 0 : errors.number(label));
      if (type)
        out.push_back(*type);
      return;
    }
    const Space space = spaceOf(field, label);
    const Definition *target =
        find(space, label, field.coding == Coding::ForeignBlock ? std::optional(out.back()) : std::nullopt);
    const bool marked = field.coding == Coding::BundleInput && space == Space::Metadata && !type;
    if (marked)
      out.push_back(BundleMetadataMarker);
    out.push_back(target ? operandFor(target->id, space == Space::Block ? Coding::Plain : field.coding, numbering) : 0);
    if (target && !marked && space != Space::Block && target->id >= numbering.next(Space::Value) &&
        takesType(field, position, type.has_value(), space))
      out.push_back(type ? *type : surroundings.typeOf(*target, label));
  }

  bool takesType(const Field &field, std::size_t position, bool stated, Space space) {
    if (field.coding == Coding::Argument)
      return stated || (space == Space::Value && surroundings.isVariadic(position));
    return field.coding == Coding::RelativeTyped || field.coding == Coding::BundleInput;
  }

  const Line &line;
  const Row &row;
  std::span<const Field> fields;
  const Numbering &numbering;
  Surroundings &surroundings;
  RecordData &record;
  std::vector<std::uint64_t> &out;
  Errors &errors;

  std::array<const Term *, MaxFields> given{};
  std::vector<std::pair<std::size_t, const Term *>> groups;
  const Term *extra = nullptr;
  std::size_t lastGiven = 0;
  /// The last number of each field.
  std::array<std::uint64_t, MaxFields> numbers{};
};

} // namespace

void readFields(const Line &line, const Row &row, const Numbering &numbering, Surroundings &surroundings,
                RecordData &record, Errors &errors) {
  record.operands.clear();
  record.blob.reset();
  record.pinned = false;
  FieldReader(line, row, numbering, surroundings, record, errors).run();
}

bool isComputed(const Row &row, const Field &field) { return field.role == Role::Offset || row.kind == Kind::Hash; }

bool isTotal(const Row &row) { return row.kind == Kind::TypeCount || row.kind == Kind::DeclareBlocks; }

bool hasDefault(const Field &field) { return field.role == Role::Id ? field.coding == Coding::PlusOne : !isRun(field); }

bool hasSoleField(const Row &row) {
  return row.fields.size() == 1 || (row.fields.size() == 2 && row.fields[0].coding == Coding::NameRecord);
}

std::string spell(const Field &field, std::uint64_t value) {
  if (field.role == Role::Signed)
    return std::to_string(unpackSigned(value));
  if (const auto found = std::ranges::find(field.values, value, &Enumerator::value); found != field.values.end())
    return std::string(found->name);
  std::string text;
  for (const Part &part : field.parts) {
    if ((value & part.mask()) == 0)
      continue;
    text.append(text.empty() ? "" : "|").append(part.name);
    if (part.width > 1)
      text += ":" + std::to_string((value & part.mask()) >> part.shift);
    value &= ~part.mask();
  }
  return text.empty() ? numberText(value) : value == 0 ? text : text + "|" + hexText(value);
}

std::uint64_t operandFor(std::uint64_t id, Coding coding, const Numbering &numbering) {
  const std::uint32_t back = numbering.next(Space::Value) - id;
  switch (coding) {
  case Coding::PlusOne:
    return id + 1;
  case Coding::Relative:
  case Coding::RelativeTyped:
  case Coding::Argument:
  case Coding::BundleInput:
    return numbering.version() == 0 ? id : back;
  case Coding::RelativeSigned:
    return numbering.version() == 0 ? id : packSigned(static_cast<std::int32_t>(back));
  default:
    return id;
  }
}

} // namespace bitwring::records::text
