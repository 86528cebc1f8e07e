// Clang's offload bundles: binary, compressed, and of assembly.
#include "inputs/containers/container.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MD5.h"

#include <algorithm>

#include <zlib.h>
#include <zstd.h>

namespace bitwring::inputs {
namespace {

constexpr llvm::StringLiteral Magic = "__CLANG_OFFLOAD_BUNDLE__";
constexpr llvm::StringLiteral TextStart = "; __CLANG_OFFLOAD_BUNDLE____START__ ",
                              TextEnd = "; __CLANG_OFFLOAD_BUNDLE____END__";

/// Fills `plain`, and gives the size of the stream, which the first version does not state.
std::size_t decompress(std::uint64_t method, llvm::StringRef stream, std::string &plain) {
  enum : std::uint8_t { Zlib, Zstd };
  if (method == Zlib) {
    uLongf made = plain.size(), used = stream.size();
    if (uncompress2(reinterpret_cast<Bytef *>(plain.data()), &made, stream.bytes_begin(), &used) == Z_OK &&
        made == plain.size())
      return used;
  } else if (method == Zstd) {
    const std::size_t used = ZSTD_findFrameCompressedSize(stream.data(), stream.size());
    if (ZSTD_isError(used) == 0 && ZSTD_decompress(plain.data(), plain.size(), stream.data(), used) == plain.size())
      return used;
  } else {
    throw Damaged("its method of compression is " + llvm::Twine(method) + ", which is neither zlib nor zstd");
  }
  throw Damaged("it does not decompress to the " + llvm::Twine(plain.size()) + " bytes that it states");
}

} // namespace

bool isBundle(llvm::StringRef start) { return start.starts_with(Magic); }

std::size_t openBundle(llvm::StringRef bytes, Parts &parts) {
  Fields header(bytes, "the bundle", Magic.size());
  std::uint64_t end = 0;
  for (std::uint64_t count = header.number(8); count != 0; --count) {
    const std::uint64_t offset = header.number(8), size = header.number(8);
    const llvm::StringRef id = header.take(header.number(8), "an entry's id");
    // HIP's host entry is always empty.
    if (size == 0)
      continue;
    parts.add({id.str(), header.at(offset, size, "an entry")});
    end = std::max(end, offset + size);
  }
  return std::max(end, header.position());
}

bool isCompressedBundle(llvm::StringRef start) { return start.starts_with("CCOB"); }

std::size_t openCompressedBundle(llvm::StringRef bytes, Parts &parts) {
  Fields header(bytes, "the file", 4);
  const std::uint64_t version = header.number(2), method = header.number(2);
  if (version < 1 || version > 3)
    throw Damaged("its version is " + llvm::Twine(version) + ", and bitwring knows 1 to 3");
  const unsigned width = version == 3 ? 8 : 4;
  if (version != 1)
    bytes = header.at(0, header.number(width), "the bundle");
  const std::uint64_t size = header.number(width), hash = header.number(8);
  if (size > parts.opening.allowance)
    throw Damaged("it would decompress to " + llvm::Twine(size) + " bytes, and the limit for a file of this size is " +
                  llvm::Twine(parts.opening.allowance));
  parts.opening.allowance -= size;
  std::string plain(size, '\0');
  const std::size_t used = decompress(method, bytes.substr(header.position()), plain);
  if (llvm::MD5Hash(plain) != hash)
    throw Damaged("its hash does not match what it decompresses to");
  parts.add({"", parts.keep(std::move(plain))});
  return version == 1 ? header.position() + used : bytes.size();
}

bool isTextBundle(llvm::StringRef start) { return start.ltrim().starts_with(TextStart); }

std::size_t openTextBundle(llvm::StringRef bytes, Parts &parts) {
  for (llvm::StringRef rest = bytes; !(rest = rest.split(TextStart).second).empty();) {
    const auto [id, body] = rest.split('\n');
    const std::size_t end = body.find(TextEnd);
    if (end == llvm::StringRef::npos)
      throw Damaged("its last entry has no end");
    if (const llvm::StringRef text = body.take_front(end); !text.trim().empty())
      parts.add({id.trim().str(), text, Part::Is::Assembly});
    rest = body.substr(end);
  }
  return bytes.size();
}

} // namespace bitwring::inputs
