// Hashes what each record shows into a counter.
#include "fuzzers/mutators/features.h"

#include "records/random.h"

#include <algorithm>
#include <array>
#include <bit>

namespace bitwring::mutators {
namespace {

using namespace records;

/// Which of the narrow encodings and odd bytes the text needs, and whether it is empty or long.
std::uint64_t classOfText(std::string_view text) {
  std::uint64_t bits = text.empty() ? 1 : text.size() > 255 ? 2 : 0;
  for (const unsigned char byte : text)
    bits |= byte == 0 ? 4 : byte < ' ' ? 8 : byte > 127 ? 16 : 0;
  return bits;
}

/// Only the widths at which an encoding or a C++ type ends are told apart.
std::uint64_t magnitude(std::uint64_t value) {
  return value < 2 ? value : 2 + std::bit_width(static_cast<unsigned>(std::bit_width(value) - 1) / 8U);
}

std::uint64_t featureOf(const Row &row, std::uint64_t field, std::uint64_t aspect, std::uint64_t value) {
  return scramble(scramble(row.index | field << 16 | aspect << 24) + value);
}

/// Calls `visit` with an aspect and its value, for each that an operand has if it is a number.
template <typename Visit> void forEachSetting(const Field &field, std::uint64_t number, Visit &&visit) {
  if (field.role == Role::Enum && number < 256)
    visit(6, number);
  else if (field.role == Role::Flags)
    for (const Part &part : field.parts)
      visit(8 + part.shift, magnitude((number & part.mask()) >> part.shift));
  else if (field.role == Role::Number || field.role == Role::Signed || field.role == Role::Enum)
    visit(7, magnitude(number));
}

template <typename Visit> void forEachPair(const Graph &graph, Visit &&visit) {
  graph.forEach([&](NodeId node) {
    const Row &row = graph.row(node);
    // More than a record has fields. Only a list is cut short.
    std::array<std::uint64_t, 24> settings;
    std::size_t count = 0;
    const auto note = [&](std::uint64_t setting) {
      const std::span<const std::uint64_t> earlier(settings.data(), count);
      if (count == settings.size() || std::ranges::count(earlier, setting) != 0)
        return;
      for (const std::uint64_t other : earlier)
        visit(other + setting);
      settings[count++] = setting;
    };
    if (row.is(trait::Node) && graph.isDistinct(node))
      note(featureOf(row, 0, 0, 1));
    for (const Operand &operand : graph.operands(node))
      if (operand.is() == Operand::Is::Number && operand.number() != 0)
        forEachSetting(graph.field(node, operand), operand.number(), [&](std::uint64_t aspect, std::uint64_t value) {
          if (value != 0)
            note(featureOf(row, operand.field(), aspect, value));
        });
  });
}

} // namespace

bool Pairings::covers(const Graph &graph) const {
  bool all = true;
  forEachPair(graph, [&](std::uint64_t pair) { all &= seen[pair & (seen.size() - 1)]; });
  return all;
}

void Pairings::add(const Graph &graph) {
  forEachPair(graph, [&](std::uint64_t pair) { seen[pair & (seen.size() - 1)] = true; });
}

void markFeatures(const Graph &graph, std::span<std::uint8_t> counters) {
  graph.forEach([&](NodeId node) {
    const Row &row = graph.row(node);
    const auto mark = [&](std::uint64_t field, std::uint64_t aspect, std::uint64_t value) {
      counters[featureOf(row, field, aspect, value) & (counters.size() - 1)] = 1;
    };
    const bool distinct = row.is(trait::Node) && graph.isDistinct(node);
    const bool local = graph.kind(graph.parent(graph.parent(node))) == Kind::FunctionBlock;
    mark(0, 0, distinct | local << 1);
    if (row.defines == Space::Value)
      mark(0, 1, static_cast<std::uint64_t>(graph.kind(graph.type(node))));
    // Where a record ends is a reader's only sign of its age.
    if (const std::span<const Operand> all = graph.operands(node); !all.empty())
      mark(all.back().field(), 0xFF, all.back().is() == Operand::Is::Null || all.back().number() == 0);

    for (const Operand &operand : graph.operands(node)) {
      if (operand.isLink()) {
        mark(operand.field(), 2, static_cast<std::uint64_t>(graph.kind(operand.node())));
        mark(operand.field(), 3, operand.forward() | distinct << 1 | local << 2 | (operand.node() == node) << 3);
      } else if (operand.is() == Operand::Is::Text) {
        mark(operand.field(), 4, classOfText(graph.text(operand)));
      } else if (operand.is() == Operand::Is::Null) {
        mark(operand.field(), 5, 0);
      } else {
        forEachSetting(graph.field(node, operand), operand.number(),
                       [&](std::uint64_t aspect, std::uint64_t value) { mark(operand.field(), aspect, value); });
      }
    }
  });
}

void markMessage(std::string_view message, std::span<std::uint8_t> counters) {
  std::uint64_t hash = 0;
  // From the first quote or sigil on, a message shows the input's own names.
  for (const char byte : message.substr(0, message.find_first_of("\n'\"@%:(")))
    if (byte < '0' || byte > '9')
      hash = scramble(hash + static_cast<unsigned char>(byte));
  counters[hash & (counters.size() - 1)] = 1;
}

} // namespace bitwring::mutators
