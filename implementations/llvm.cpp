// Another LLVM: its library for all that the C API can do, and its tools for the rest. It may lack either.
#include "implementations/installed.h"
#include "implementations/kinds.h"
#include "implementations/last_words.h"
#include "implementations/worker.h"
#include "support/trouble.h"

#include <sys/resource.h>

namespace bitwring::implementations {
namespace {

using Step = oracle::Request::Step;

/// Earlier ones lack some of the calls.
constexpr records::Release OldestLibrary{8};

void becomeWorker(const std::string &program, const std::string &library, bool withTargets) {
  // The limit at the start decides how much room the stack has to grow.
  rlimit stack = {};
  getrlimit(RLIMIT_STACK, &stack);
  stack.rlim_cur = std::min<rlim_t>(worker::MostStack, stack.rlim_max);
  setrlimit(RLIMIT_STACK, &stack);
  // Each input frees whole modules, and the next asks for the same sizes again.
  if (!withTargets)
    setenv("GLIBC_TUNABLES", "glibc.malloc.tcache_count=4096:glibc.malloc.trim_threshold=67108864", 0);
  execl(program.c_str(), program.c_str(), library.c_str(), withTargets ? "serve" : "serve-without-targets", nullptr);
}

/// Covers the programs and the libraries that they load. A script could run anything, so it gives nothing.
std::string identityOf(const Entry &entry) {
  Words files;
  for (const char *name : {"clang", "ld.lld", "llvm-as", "llvm-dis", "llvm-link", "llvm-lto", "llvm-mc", "opt", "lli",
                           "verify-uselistorder"})
    if (!entry.bin.empty())
      files.push_back(entry.tool(name));
  if (!entry.library.empty())
    files.push_back(entry.library);
  const std::optional<Words> loaded = loadedBy(files);
  if (!loaded)
    return {};
  std::string identity;
  for (const std::string &file : llvm::concat<const std::string>(files, *loaded))
    identity += file + stamp(file);
  return support::digest(identity);
}

class Llvm final : public oracle::Implementation {
public:
  Llvm(Entry &given, const OpenOptions &options) {
    if (given.isInstalled && given.library.empty() && given.release >= OldestLibrary)
      given.library = libraryOf(given.bin);
    if (!given.library.empty()) {
      const std::string program = support::ownProgram("bitwring-llvm");
      if (program.empty())
        throw support::CouldNotRun("the program bitwring-llvm, which loads a library, is not beside bitwring");
      process.emplace(given.name, [program, library = given.library, withTargets = options.withTargets] {
        becomeWorker(program, library, withTargets);
      });
      given.kind = Kind::Library;
      given.version = process->version;
    } else if (given.version.empty()) {
      given.version = probeLlvm(given.bin).value_or(InstalledLlvm()).version;
    }
    if (!given.version.empty())
      given.release = records::releaseOfProducer("LLVM" + given.version);
    entry = given;
    offers = oracle::offer::OfEveryLlvm | (process && process->links ? oracle::offer::Links : 0U);
    if (!entry.bin.empty())
      offers |= offersOfTools(entry);
  }

  oracle::Answer take(std::string_view input, const oracle::Request &request) const override {
    const bool isInReach = request.step == Step::Read ? !request.keepUseLists || entry.bin.empty()
                                                      : request.step <= Step::LinkLazily && process && process->links;
    if (process && isInReach)
      return process->take(input, request);
    return entry.bin.empty() ? notOffered(name + " has only a library") : takeWithTools(entry, input, request);
  }

  void startAfresh() const override {
    if (process)
      process->startAfresh();
  }
  std::span<std::uint8_t> traceEdges() const override {
    return process ? process->traceEdges() : std::span<std::uint8_t>();
  }
  std::string identity() const override { return identityOf(entry); }

private:
  Entry entry;
  mutable std::optional<Worker> process;
};

} // namespace

std::unique_ptr<oracle::Implementation> openLlvm(Entry &entry, const OpenOptions &options) {
  return std::make_unique<Llvm>(entry, options);
}

} // namespace bitwring::implementations
