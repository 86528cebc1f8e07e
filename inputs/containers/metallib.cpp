// Apple's Metal library: a list of functions, each a group of tags that locate its module in the bitcode section.
#include "inputs/containers/container.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SHA256.h"

#include <optional>

namespace bitwring::inputs {
namespace {

struct Function {
  llvm::StringRef name, hash;
  std::optional<std::uint64_t> offset, size;
};

Function readTags(llvm::StringRef group) {
  Function function;
  Fields tags(group, "a function's tags");
  for (llvm::StringRef tag; (tag = tags.take(4, "a tag")) != "ENDT";) {
    const llvm::StringRef data = tags.take(tags.number(2), "a tag");
    if (tag == "NAME")
      function.name = data.split('\0').first;
    else if (tag == "HASH")
      function.hash = data;
    else if (tag == "OFFT")
      function.offset = Fields(data, "the tag OFFT", 16).number(8);
    else if (tag == "MDSZ")
      function.size = Fields(data, "the tag MDSZ").number(8);
  }
  return function;
}

} // namespace

bool isMetallib(llvm::StringRef start) { return start.starts_with("MTLB"); }

std::size_t openMetallib(llvm::StringRef bytes, Parts &parts) {
  constexpr std::uint64_t SizeField = 16, BitcodeField = 72, CountSize = 4;
  Fields header(bytes, "the file", SizeField), later(bytes, "the file", BitcodeField);
  header.at(0, header.number(8), "the library");
  const std::uint64_t listOffset = header.number(8), listSize = header.number(8);
  const std::uint64_t bitcodeOffset = later.number(8), bitcodeSize = later.number(8);
  const llvm::StringRef bitcode = header.at(bitcodeOffset, bitcodeSize, "the bitcode section");
  const std::uint64_t count = Fields(bytes, "the file", listOffset).number(CountSize);
  Fields list(header.at(listOffset + CountSize, listSize, "the function list"), "the function list");
  for (std::uint64_t i = 0; i < count; ++i) {
    // A group's size counts itself.
    const std::uint64_t size = std::max(list.number(CountSize), CountSize) - CountSize;
    const Function function = readTags(list.take(size, "a function's group"));
    if (!function.offset || !function.size)
      throw Damaged("function " + llvm::Twine(i + 1) + " does not say where its module is");
    const llvm::StringRef module =
        Fields(bitcode, "the bitcode section").at(*function.offset, *function.size, "a function's module");
    Part *part = parts.add({function.name.str(), module, Part::Is::Bitcode});
    if (part && !function.hash.empty() &&
        llvm::toStringRef(llvm::SHA256::hash(llvm::arrayRefFromStringRef(module))) != function.hash)
      part->problem = "damaged: the hash that the library has of it does not match";
  }
  return bytes.size();
}

} // namespace bitwring::inputs
