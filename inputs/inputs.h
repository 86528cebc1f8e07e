// Finds the modules in what a user names: files, folders, standard input, objects and archives.
//
//   inputs::Walk walk(paths);
//   while (std::optional<inputs::Input> input = walk.next())
//     ...
#pragma once

#include "llvm/Support/Error.h"

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bitwring::inputs {

/// The problem of a folder that was named and has no input.
inline constexpr std::string_view EmptyFolder = "no bitcode in this folder";

enum class Kind {
  Bitcode,    ///< One module, with its wrapper where the file is just that. It may be damaged.
  Assembly,   ///< LLVM's `.ll` text.
  NoBitcode,  ///< A file that was named and holds no module. Exit status 3.
  Unreadable, ///< A missing or unreadable path, or a folder with no input. Exit status 2.
};

struct Input {
  Kind kind = Kind::Bitcode;
  /// What results call it: `x.bc`, `lib.a(x.o)`, `fat.o(arm64)`, `two.bc(module 2)`, `<stdin>`. Not escaped.
  std::string name;
  /// The module. For `NoBitcode`, the whole file.
  std::string bytes;
  /// For `NoBitcode` and `Unreadable`, a few words to print after the name.
  std::string problem;
  /// The archive or object that it is one part of. Empty where it is the whole file.
  std::string container = {};
  /// For `NoBitcode`: nothing is wrong with it but that it holds no module.
  bool isUnharmed = false;

  bool isModule() const { return kind == Kind::Bitcode || kind == Kind::Assembly; }
};

/// Whether `.ll` text counts as a module.
enum class Accept { Bitcode, BitcodeAndAssembly };

/// All the inputs under some paths, one file in memory at a time. Folders are searched to any depth, in the order of
/// their names. What holds no module there is passed over, unless it is named as a module or is a damaged object. What
/// cannot be opened there is `Unreadable`. `-` is standard input.
class Walk {
public:
  /// Asked first about each file and folder. True means that the caller has dealt with it.
  using Claim = std::function<bool(const std::string &path)>;

  explicit Walk(const std::vector<std::string> &paths, Accept accept = Accept::BitcodeAndAssembly, Claim claim = {});
  std::optional<Input> next();
  /// How many files and members of containers so far have held no module.
  std::size_t passedOver() const { return withoutModule; }

private:
  struct Step {
    /// `FolderEnd` follows the contents of a folder that the user named.
    enum { Named, Found, FolderEnd } role;
    std::string path;
  };
  void take(const Step &step);
  void enter(const Step &folder);

  Accept accept;
  Claim claim;
  std::vector<Step> steps;
  std::deque<Input> ready;
  bool folderHadInput = false;
  std::size_t withoutModule = 0;
};

/// The inputs in a file's contents: at least one, which is `NoBitcode` when there is no module. The members that it
/// leaves out are added to `passedOver`.
std::vector<Input> unpack(const std::string &name, std::string bytes, Accept accept = Accept::BitcodeAndAssembly,
                          std::size_t *passedOver = nullptr);

/// Exactly one input from `path`, which may also be a member as results name it, such as `lib.a(x.o)`. A host module
/// stands for itself. Any other file of several modules is `Unreadable`, with a problem that lists them.
Input loadOne(const std::string &path, Accept accept = Accept::Bitcode);

/// Whether `bytes` open with the magic number of bitcode or of its wrapper.
bool isBitcode(std::string_view bytes);
/// Whether the first line that is not a comment could open a module in `.ll` form.
bool looksLikeAssembly(std::string_view text);

} // namespace bitwring::inputs
