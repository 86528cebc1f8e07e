// What a container's parser is given. It lists the parts, each of which may be a container in turn, and throws
// `Damaged` where it cannot go on. containers.def has a line for each.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"

#include <cstdint>
#include <deque>
#include <functional>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

namespace bitwring::inputs {

struct Damaged : std::runtime_error {
  explicit Damaged(const llvm::Twine &what) : runtime_error(what.str()) {}
};

/// Little-endian fields, each held to the bounds of the bytes. `whole` names those in a complaint.
class Fields {
public:
  Fields(llvm::StringRef bytes, llvm::StringRef whole, std::uint64_t start = 0)
      : bytes(bytes), whole(whole), place(start) {}

  llvm::StringRef at(std::uint64_t offset, std::uint64_t size, llvm::StringRef what) const;
  llvm::StringRef take(std::uint64_t size, llvm::StringRef what);
  /// Of `size` bytes.
  std::uint64_t number(unsigned size);
  std::uint64_t position() const { return place; }

private:
  llvm::StringRef bytes, whole;
  std::uint64_t place;
};

struct Part {
  enum class Is : std::uint8_t {
    Anything, ///< A device's image: it may well be no module.
    File,     ///< A linker takes it as it stands.
    Bitcode,
    Assembly,
  };
  /// Empty for the container's own module.
  std::string name;
  llvm::StringRef bytes;
  Is is = Is::Anything;
  /// When not empty, what is wrong with this part alone.
  std::string problem = {};
};

/// What all the containers in one file share.
struct Opening {
  /// Locates the members of a thin archive.
  llvm::StringRef path;
  /// How many more bytes may be decompressed.
  std::uint64_t allowance = 0;
  /// Told of each other file before it is read.
  std::function<void(llvm::StringRef path)> onOtherFile;
};

class Parts {
public:
  Parts(llvm::StringRef whole, Opening &opening) : opening(opening), whole(whole) {}

  /// Null if these very bytes are a part already. Parts that overlap would let a small file cost much, so together they
  /// may be no larger than the container.
  Part *add(Part part);
  /// For bytes that are not in the container as they stand. They last as long as the parts.
  llvm::StringRef keep(std::string bytes) { return kept.emplace_back(std::move(bytes)); }

  Opening &opening;
  std::deque<Part> all;
  /// Where there are no parts, what follows "with no bitcode in it".
  std::string advice;

private:
  llvm::StringRef whole;
  std::uint64_t covered = 0;
  std::set<std::pair<const char *, std::size_t>> seen;
  std::deque<std::string> kept;
};

// `openName` gives the number of bytes that the container takes, since a linker joins several in one section.
#define BITWRING_CONTAINER(name, what)                                                                                 \
  bool is##name(llvm::StringRef start);                                                                                \
  std::size_t open##name(llvm::StringRef bytes, Parts &parts);
#include "inputs/containers/containers.def"

/// Where objects and host modules keep offload bundles and binaries.
bool isOffloadSection(llvm::StringRef name);
/// The contents of the variables that a host's bitcode or assembly keeps in such sections.
std::vector<std::string> embeddedInHost(llvm::StringRef module);

} // namespace bitwring::inputs
