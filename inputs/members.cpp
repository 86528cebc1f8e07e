// Opens a container and those in it, and names what it finds.
#include "inputs/members.h"

#include "inputs/containers/container.h"
#include "inputs/identify.h"
#include "inputs/inputs.h"
#include "support/reading.h"

#include <algorithm>
#include <map>

namespace bitwring::inputs {
namespace {

using Is = Member::Is;

constexpr unsigned MaxNesting = 8;
/// Code for twenty devices shrinks to about a fiftieth. A run of zeros shrinks to a thirty-thousandth.
constexpr std::uint64_t LeastAllowance = 64 << 20, AllowancePerByte = 256;

struct Container {
  std::string_view what;
  bool (*recognises)(llvm::StringRef);
  std::size_t (*open)(llvm::StringRef, Parts &);
};
constexpr Container Containers[] = {
#define BITWRING_CONTAINER(name, what) {what, is##name, open##name},
#include "inputs/containers/containers.def"
};

const Container *containerOf(llvm::StringRef start) {
  const auto *found = std::ranges::find_if(Containers, [&](const Container &each) { return each.recognises(start); });
  return found == std::end(Containers) ? nullptr : found;
}

class Unpacker {
public:
  Unpacker(const std::string &path, std::size_t size, const std::function<void(const Member &)> &visit)
      : visit(visit), opening{path, std::min(LeastAllowance + AllowancePerByte * size, support::MaxFileSize),
                              [&visit](llvm::StringRef file) { visit({Is::OtherFile, "", file.str()}); }} {}

  void take(const std::string &suffix, const Part &part, unsigned depth) {
    if (!part.problem.empty())
      visit({Is::Damaged, suffix, part.problem});
    else if (depth > MaxNesting)
      visit({Is::Damaged, suffix, "containers are nested more than " + std::to_string(MaxNesting) + " deep"});
    else if (isBitcode(part.bytes) || part.is == Part::Is::Assembly)
      takeModule(suffix, part, depth);
    else if (containerOf(part.bytes))
      open(suffix, part.bytes, depth);
    else if (part.is == Part::Is::Bitcode || (part.is == Part::Is::File && isRuined(part.name, part.bytes)))
      visit({Is::Damaged, suffix, identify(part.bytes)});
    else
      visit({Is::Other, suffix, std::string(NotBitcode)});
  }

private:
  void takeModule(const std::string &suffix, const Part &part, unsigned depth) {
    visit({part.is == Part::Is::Assembly ? Is::Assembly
           : part.is == Part::Is::File   ? Is::File
                                         : Is::Padded,
           suffix, part.bytes.str()});
    for (const std::string &embedded : embeddedInHost(part.bytes))
      take(suffix, {"", embedded}, depth + 1);
  }

  /// A linker joins the containers of its objects, with zeros between them.
  void open(const std::string &suffix, llvm::StringRef bytes, unsigned depth) {
    while (const Container *container = containerOf(bytes)) {
      Parts parts(bytes, opening);
      std::string problem;
      try {
        bytes = bytes.substr(container->open(bytes, parts)).ltrim('\0');
      } catch (const Damaged &damage) {
        problem = std::string("damaged: ") + damage.what();
      }
      for (const Part &part : parts.all)
        take(nameOf(suffix, part), part, depth + 1);
      if (!problem.empty())
        return visit({Is::Damaged, suffix, problem});
      if (parts.all.empty())
        visit({Is::Other, suffix, std::string(container->what) + " with no bitcode in it" + parts.advice});
    }
  }

  std::string nameOf(const std::string &suffix, const Part &part) {
    if (part.name.empty())
      return suffix;
    const std::string name = suffix + "(" + part.name;
    const unsigned use = ++uses[name];
    return name + (use > 1 ? " #" + std::to_string(use) : "") + ")";
  }

  const std::function<void(const Member &)> &visit;
  Opening opening;
  std::map<std::string, unsigned> uses;
};

} // namespace

std::string_view containerKind(std::string_view start) {
  const Container *container = containerOf(start);
  return container ? container->what : "";
}

void forEachMember(const std::string &path, std::string_view bytes, const std::function<void(const Member &)> &visit) {
  const bool isText = !isBitcode(bytes) && !containerOf(bytes);
  Unpacker(path, bytes.size(), visit).take("", {"", bytes, isText ? Part::Is::Assembly : Part::Is::File}, 0);
}

} // namespace bitwring::inputs
