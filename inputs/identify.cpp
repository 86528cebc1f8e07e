// Knows what becomes of bitcode on its way to a user, and leaves other formats to libmagic.
#include "inputs/identify.h"

#include "records/bitstream/cursor.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/Path.h"

#include <memory>

#include <magic.h>

namespace bitwring::inputs {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view Recoded = "bitcode that was converted as text to another encoding: copy it again as binary";
constexpr std::pair<std::string_view, std::string_view> Openings[] = {
    {"BC\xC3\x80\xC3\x9E", Recoded},
    {"BC\xEF\xBF\xBD", Recoded},
    {"BC??", Recoded},
    {"\xFF\xFE"
     "B\0C\0"sv,
     Recoded},
    {"version https://git-lfs", "not bitcode, but a Git LFS pointer: run `git lfs pull`"},
    {"CPCH", "not bitcode, but a precompiled header or module of clang's"},
    {"DIAG\x01", "not bitcode, but clang's serialised diagnostics"},
    {"RMRK", "not bitcode, but LLVM's optimisation remarks"},
};

bool isZero(std::string_view bytes) { return bytes.find_first_not_of('\0') == std::string_view::npos; }

/// Empty where libmagic has no name for it.
std::string askLibmagic(std::string_view bytes) {
  constexpr std::size_t Enough = 64 << 10, LongestAnswer = 120;
  const std::unique_ptr<magic_set, void (*)(magic_t)> magic(magic_open(MAGIC_NONE), magic_close);
  const char *answer = magic && magic_load(magic.get(), nullptr) == 0
                           ? magic_buffer(magic.get(), bytes.data(), std::min(bytes.size(), Enough))
                           : nullptr;
  return answer && answer != "data"sv ? std::string(answer).substr(0, LongestAnswer) : "";
}

} // namespace

std::string identify(std::string_view bytes) {
  if (bytes.empty())
    return "the file is empty";
  if (isZero(bytes))
    return "damaged: all of its " + std::to_string(bytes.size()) + " bytes are zero";
  if (records::BitcodeMagic.starts_with(bytes))
    return "the file is truncated within its magic number";
  for (const auto &[opening, what] : Openings)
    if (bytes.starts_with(opening))
      return std::string(what);
  // The header of an identification block.
  if (llvm::StringRef(bytes).substr(4).starts_with("\x35\x14\0\0"sv))
    return "damaged: it is bitcode but for its magic number";
  const std::string what = askLibmagic(bytes);
  return what.empty() ? "not bitcode, nor an object or archive that could hold any" : "not bitcode, but " + what;
}

bool isRuined(std::string_view name, std::string_view bytes) {
  if (!llvm::is_contained({".o", ".obj", ".a", ".lib", ".rlib", ".bc", ".dxil", ".dxbc", ".metallib"},
                          llvm::sys::path::extension(name)))
    return false;
  // Text formats share two of the endings, and LLVM knows objects that never hold bitcode.
  return isZero(bytes.substr(0, 4)) || (!name.ends_with(".obj") && !name.ends_with(".lib") &&
                                        llvm::identify_magic(bytes) == llvm::file_magic::unknown);
}

} // namespace bitwring::inputs
