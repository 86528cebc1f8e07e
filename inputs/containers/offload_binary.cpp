// LLVM's offload binary: images, each with pairs of strings that say what it is for. LLVM's own parser trusts the
// strings' offsets, and reads only its own release's version.
#include "inputs/containers/container.h"

#include <algorithm>

namespace bitwring::inputs {
namespace {

/// "TRIPLE-ARCH".
std::string targetOf(llvm::StringRef binary, Fields pairs, std::uint64_t count, bool statesSizes) {
  constexpr std::uint64_t MostPairs = 32, LongestString = 128;
  const auto string = [&] { return binary.substr(pairs.number(8), LongestString).split('\0').first; };
  llvm::StringRef triple = "image", architecture;
  for (count = std::min(count, MostPairs); count != 0; --count) {
    const llvm::StringRef key = string(), value = string();
    if (statesSizes)
      pairs.number(8);
    if (key == "triple" || key == "arch")
      (key == "triple" ? triple : architecture) = value;
  }
  return (triple + (architecture.empty() ? "" : "-") + architecture).str();
}

} // namespace

bool isOffloadBinary(llvm::StringRef start) { return start.starts_with("\x10\xFF\x10\xAD"); }

std::size_t openOffloadBinary(llvm::StringRef bytes, Parts &parts) {
  constexpr std::uint64_t BitcodeImage = 2;
  Fields header(bytes, "the file", 4);
  const std::uint64_t version = header.number(4);
  if (version < 1 || version > 2)
    throw Damaged("its version is " + llvm::Twine(version) + ", and bitwring knows 1 and 2");
  bytes = header.at(0, header.number(8), "the binary");
  Fields entries(bytes, "the binary", header.number(8));
  // The first version has one entry, and gives its size here.
  const std::uint64_t stated = header.number(8);
  for (std::uint64_t count = version == 1 ? 1 : stated; count != 0; --count) {
    const std::uint64_t kind = entries.number(2);
    entries.take(6, "an entry's flags");
    const std::uint64_t pairs = entries.number(8), pairCount = entries.number(8);
    const std::uint64_t offset = entries.number(8), size = entries.number(8);
    if (size != 0)
      parts.add({targetOf(bytes, {bytes, "the binary", pairs}, pairCount, version != 1),
                 entries.at(offset, size, "an image"), kind == BitcodeImage ? Part::Is::Bitcode : Part::Is::Anything});
  }
  return std::max<std::uint64_t>(bytes.size(), header.position());
}

} // namespace bitwring::inputs
