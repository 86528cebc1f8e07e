// Reduction on the tree of blocks and records, which needs no id to lead anywhere, and on bytes, which need nothing.
#include "triage/reduce/passes.h"

#include "records/bitstream/stream.h"

#include <algorithm>
#include <memory>

namespace bitwring::triage {
namespace {

using records::Entry;
using records::Stream;

struct Place {
  std::size_t entry, operand = 0;
};

template <typename List, typename Edit> Pass makePass(std::string_view name, List list, Edit edit) {
  return {name, [=](const std::string &input) {
            const auto stream = std::make_shared<const Stream>(records::decode(input).stream);
            std::vector<Place> places;
            for (std::size_t entry = 0; entry < stream->entries.size(); ++entry)
              list(*stream, entry, places);
            return Edits{places.size(), [=](std::size_t begin, std::size_t end) {
                           Stream edited = *stream;
                           edit(edited, std::span(places).subspan(begin, end - begin));
                           return records::encode(edited);
                         }};
          }};
}

void removeEntries(Stream &stream, std::span<const Place> places) {
  std::vector<Entry> kept;
  const std::size_t size = stream.entries.size();
  std::size_t next = 0;
  for (const Place &place : places) {
    if (place.entry < next)
      continue;
    kept.insert(kept.end(), stream.entries.begin() + next, stream.entries.begin() + place.entry);
    const bool isBlock = stream.entries[place.entry].type == Entry::Type::EnterBlock;
    next = std::min(size, (isBlock ? stream.endOfBlock(place.entry) : place.entry) + 1);
  }
  kept.insert(kept.end(), stream.entries.begin() + next, stream.entries.end());
  stream.entries = std::move(kept);
}

/// A record whose abbreviation goes is written without one.
Pass removal(std::string_view name, Entry::Type type) {
  return makePass(
      name,
      [type](const Stream &stream, std::size_t entry, std::vector<Place> &places) {
        if (stream.entries[entry].type == type)
          places.push_back({entry});
      },
      removeEntries);
}

void listOperands(const Stream &stream, std::size_t entry, std::vector<Place> &places) {
  if (stream.entries[entry].type == Entry::Type::Record)
    for (std::size_t operand = 0; operand < stream.entries[entry].count; ++operand)
      places.push_back({entry, operand});
}

void removeOperands(Stream &stream, std::span<const Place> places) {
  while (!places.empty()) {
    Entry &entry = stream.entries[places[0].entry];
    const std::size_t first = places[0].operand, count = std::min(places.size(), entry.count - first);
    std::vector<std::uint64_t> operands(stream.operands(entry).begin(), stream.operands(entry).end());
    operands.erase(operands.begin() + first, operands.begin() + first + count);
    stream.setOperands(entry, operands);
    places = places.subspan(count);
  }
}

void zeroOperands(Stream &stream, std::span<const Place> places) {
  for (const Place &place : places)
    stream.operands(stream.entries[place.entry])[place.operand] = 0;
}

/// The magic number stays.
Pass byteRemoval(std::string_view name, std::size_t unit) {
  static constexpr std::size_t Magic = 4;
  return {name, [unit](const std::string &input) {
            return Edits{(std::max(input.size(), Magic) - Magic + unit - 1) / unit,
                         [unit, &input](std::size_t begin, std::size_t end) {
                           return std::string(input).erase(Magic + begin * unit, (end - begin) * unit);
                         }};
          }};
}

} // namespace

Level treeLevel() {
  const Pass wrapper = {"the wrapper", [](const std::string &input) {
                          return Edits{1, [&input](std::size_t, std::size_t) {
                                         Stream stream = records::decode(input).stream;
                                         stream.wrapper.reset();
                                         return records::encode(stream);
                                       }};
                        }};
  return {.rewrite = [](const std::string &input) { return records::encode(records::decode(input).stream); },
          .passes = {wrapper, removal("blocks", Entry::Type::EnterBlock), removal("records", Entry::Type::Record),
                     removal("abbreviations", Entry::Type::DefineAbbrev), removal("padding", Entry::Type::Padding),
                     makePass("operands", listOperands, removeOperands), makePass("bits", listOperands, zeroOperands)}};
}

Level byteLevel() { return {.passes = {byteRemoval("words", 4), byteRemoval("bytes", 1)}}; }

} // namespace bitwring::triage
