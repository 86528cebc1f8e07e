// The bounds that every container's parser is held to.
#include "inputs/containers/container.h"

#include <cstring>

namespace bitwring::inputs {

llvm::StringRef Fields::at(std::uint64_t offset, std::uint64_t size, llvm::StringRef what) const {
  if (offset > bytes.size() || size > bytes.size() - offset)
    throw Damaged(what + " of " + llvm::Twine(size) + " bytes at byte " + llvm::Twine(offset) +
                  " runs past the end of " + whole + ", which has " + llvm::Twine(bytes.size()) +
                  (whole == "the file" ? ": it may be truncated" : ""));
  return bytes.substr(offset, size);
}

llvm::StringRef Fields::take(std::uint64_t size, llvm::StringRef what) {
  const llvm::StringRef taken = at(place, size, what);
  place += size;
  return taken;
}

std::uint64_t Fields::number(unsigned size) {
  std::uint64_t value = 0;
  std::memcpy(&value, take(size, "a field").data(), size);
  return value;
}

Part *Parts::add(Part part) {
  constexpr std::size_t LongestName = 4096;
  if (!part.bytes.empty() && std::greater_equal()(part.bytes.begin(), whole.begin()) &&
      std::less()(part.bytes.begin(), whole.end())) {
    if (!seen.emplace(part.bytes.data(), part.bytes.size()).second)
      return nullptr;
    if (covered += part.bytes.size(); covered > whole.size())
      throw Damaged("its parts overlap");
  }
  part.name.resize(std::min(part.name.size(), LongestName));
  return &all.emplace_back(std::move(part));
}

} // namespace bitwring::inputs
