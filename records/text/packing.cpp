// The wrapper, abbreviations, the string table and metadata strings, to text and back.
#include "records/text/packing.h"

#include "records/bitstream/bits.h"
#include "records/bitstream/cursor.h"
#include "records/bitstream/offsets.h"

#include <algorithm>
#include <map>

namespace bitwring::records::text {
namespace {

// Byte positions in a wrapper's header.
constexpr std::size_t OffsetWord = 8, CpuWord = 16, ApiWord = 20, CompilerWord = 32, OptimisationWord = 40;
constexpr std::size_t ShortAndroidHeader = 24;
constexpr std::uint32_t DefaultOptimisation = 3;

constexpr std::array<std::string_view, 6> EncodingNames = {"", "fixed", "vbr", "array", "char6", "blob"};

std::uint32_t wordAt(std::string_view header, std::size_t byte) {
  return BitReader(header.substr(std::min(byte, header.size()))).fixed(32);
}

bool hasWidth(Encoding encoding) { return encoding == Encoding::Fixed || encoding == Encoding::Vbr; }

} // namespace

std::string spellWrapper(const Wrapper &wrapper) {
  std::string header = wrapper.header;
  // The offset and the size, which encoding sets.
  std::fill(header.begin() + OffsetWord, header.begin() + CpuWord, '\0');
  const std::uint32_t cpu = wordAt(header, CpuWord), api = wordAt(header, ApiWord);
  const std::uint32_t compiler = wordAt(header, CompilerWord), optimisation = wordAt(header, OptimisationWord);
  const std::string android = Wrapper::android(api, compiler, optimisation).header;
  std::string text;
  if (header == Wrapper::darwin(cpu).header)
    text = " darwin cpu=" + hexText(cpu);
  else if (header == android.substr(0, ShortAndroidHeader))
    text = " android api=" + numberText(api);
  else if (header == android)
    text = " android api=" + numberText(api) + " compiler=" + numberText(compiler) +
           " optimisation=" + numberText(optimisation);
  else
    text = " other header=" + quote(header);
  if (!wrapper.trailer.empty())
    text += " trailer=" + quote(wrapper.trailer);
  return wrapper.padded ? text + " padded=1" : text;
}

Wrapper readWrapper(const Line &line, Errors &errors) {
  std::map<std::string_view, const Term *> given;
  for (const Term &term : line.top())
    if (!given.emplace(term.key, &term).second)
      errors.add(term.text, "expected each of the wrapper's fields once");
  const auto take = [&](std::string_view key) {
    const auto node = given.extract(key);
    return node ? node.mapped() : nullptr;
  };
  const auto word = [&](const Term *term, std::uint32_t otherwise = 0) -> std::uint32_t {
    return term ? errors.number(*term, UINT32_MAX) : otherwise;
  };
  const auto bytes = [&](const Term *term) { return term ? errors.string(*term) : std::string(); };

  Wrapper wrapper;
  const Term *shape = take("");
  if (shape && shape->text == "darwin") {
    wrapper = Wrapper::darwin(word(take("cpu")));
  } else if (shape && shape->text == "android") {
    const Term *compiler = take("compiler"), *optimisation = take("optimisation");
    wrapper = Wrapper::android(word(take("api")), word(compiler), word(optimisation, DefaultOptimisation));
    if (!compiler && !optimisation)
      wrapper.header.resize(ShortAndroidHeader);
  } else if (shape && shape->text == "other") {
    wrapper.header = bytes(take("header"));
  } else {
    errors.add(shape ? shape->text : line.name, "a wrapper is 'darwin', 'android' or 'other'");
  }
  wrapper.trailer = bytes(take("trailer"));
  wrapper.padded = word(take("padded")) != 0;
  if (!given.empty())
    errors.add(given.begin()->first, "this wrapper has no field " + cited(given.begin()->first));
  return wrapper;
}

std::string spellAbbrev(std::span<const AbbrevOp> abbrev) {
  std::string text;
  for (const AbbrevOp &op : abbrev) {
    text.append(" ").append(EncodingNames[static_cast<std::size_t>(op.encoding)]);
    if (hasWidth(op.encoding) || op.encoding == Encoding::Literal)
      text += (hasWidth(op.encoding) ? ":" : "") + numberText(op.value);
  }
  return text;
}

Abbrev readAbbrev(const Line &line, Errors &errors) {
  Abbrev abbrev;
  for (const Term &term : line.top()) {
    const std::string_view word = term.text.substr(0, term.text.find(':'));
    const auto *found = std::find(EncodingNames.begin() + 1, EncodingNames.end(), word);
    const auto encoding = static_cast<Encoding>(found - EncodingNames.begin());
    if (term.key.empty() && term.text[0] >= '0' && term.text[0] <= '9')
      abbrev.push_back({Encoding::Literal, errors.number(term)});
    else if (!term.key.empty() || found == EncodingNames.end() || hasWidth(encoding) == (word == term.text))
      errors.add(term.text, "expected a number, fixed:WIDTH, vbr:WIDTH, array, char6 or blob");
    else
      abbrev.push_back({encoding, hasWidth(encoding) ? errors.number(term.text.substr(word.size() + 1)) : 0});
  }
  return abbrev;
}

std::uint64_t NamePacker::offsetFor(const std::string &name) const {
  const auto found = offsets.find(name);
  return found == offsets.end() ? table.size() : found->second;
}

std::uint64_t NamePacker::place(const std::string &name) {
  const auto [entry, added] = offsets.emplace(name, table.size());
  if (added) {
    order.push_back(&entry->first);
    table += name;
  }
  return entry->second;
}

void NamePacker::keepFirst(std::size_t count) {
  for (; order.size() > count; order.pop_back()) {
    const auto entry = offsets.find(*order.back());
    table.resize(entry->second);
    offsets.erase(entry);
  }
}

PackedStrings packStrings(std::span<const std::string> strings) {
  BitWriter lengths;
  for (const std::string &string : strings)
    lengths.vbr(string.size(), 6);
  PackedStrings packed{0, lengths.take()};
  packed.offset = packed.blob.size();
  for (const std::string &string : strings)
    packed.blob += string;
  return packed;
}

std::vector<std::string> unpackStrings(std::span<const std::uint64_t> operands, std::string_view blob) {
  if (operands.size() != 2 || operands[1] > blob.size())
    return {};
  std::vector<std::string> strings;
  BitReader lengths(blob.substr(0, operands[1]));
  for (std::string_view rest = blob.substr(operands[1]); strings.size() < operands[0];) {
    const std::uint64_t length = lengths.vbr(6);
    if (lengths.overran() || length > rest.size())
      return {};
    strings.emplace_back(rest.substr(0, length));
    rest.remove_prefix(length);
  }
  const PackedStrings again = packStrings(strings);
  return again.offset == operands[1] && again.blob == blob ? strings : std::vector<std::string>();
}

std::uint32_t checksumOfSymbols(const Stream &stream) {
  // FNV-1a, a number at a time.
  std::uint32_t hash = 0x811C9DC5;
  const auto add = [&](std::uint64_t value) { hash = (hash ^ static_cast<std::uint32_t>(value)) * 0x01000193; };
  std::vector<BlockId> open;
  for (const Entry &entry : stream.entries) {
    if (entry.type == Entry::Type::EnterBlock)
      open.push_back(static_cast<BlockId>(entry.code));
    else if (entry.type == Entry::Type::EndBlock)
      open.pop_back();
    if (entry.type != Entry::Type::Record || open.size() != 1)
      continue;
    if (open[0] == BlockId::StringTable)
      for (const char byte : stream.blob(entry))
        add(static_cast<unsigned char>(byte));
    if (open[0] == BlockId::Module && !pointsIntoStream(static_cast<std::uint32_t>(open[0]), entry.code))
      std::ranges::for_each(stream.operands(entry), add);
  }
  return hash;
}

} // namespace bitwring::records::text
