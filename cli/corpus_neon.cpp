// bitwring corpus neon: a caller for every NEON intrinsic, as each clang compiles it.
#include "cli/status.h"
#include "corpus/neon/generator.h"
#include "support/terminal.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <memory>

namespace bitwring::cli {
namespace {

struct Flags {
  std::string out, clang;
  std::vector<std::string> architectures;
  bool minimal = false;
  unsigned jobs = 0;
};

constexpr unsigned MinimalModules = 6;

Exit generate(const Flags &flags) {
  support::catchInterrupts();
  if (!support::listFolder(flags.out).empty())
    return fail(support::printableLine(flags.out) + " is not empty");
  // Each compiler, after the folder for its modules.
  std::vector<std::pair<std::string, std::string>> compilers;
  if (!flags.clang.empty())
    compilers.emplace_back("", flags.clang);
  else
    for (const implementations::InstalledLlvm &release : corpus::installedClangs())
      compilers.emplace_back("clang-" + release.release + "/", release.tool("clang"));
  if (compilers.empty())
    return fail("no installed LLVM has a clang; name one with --clang");

  std::vector<support::NamedFile> files;
  for (const auto &[folder, clang] : compilers)
    for (const std::string_view architecture : corpus::NeonArchitectures) {
      if (!flags.architectures.empty() && !llvm::is_contained(flags.architectures, architecture))
        continue;
      llvm::Expected<corpus::NeonSuite> suite =
          corpus::generateNeon({clang, architecture, flags.minimal ? MinimalModules : 0, flags.jobs});
      if (!suite)
        return fail(support::printable(llvm::toString(suite.takeError())));
      std::string text = clang + ", " + std::string(architecture) + ": " +
                         support::counted(suite->intrinsics, "intrinsic") + " with " +
                         support::counted(suite->immediates, "immediate") + " in " +
                         support::counted(suite->files.size() / 2, "module") + "; " +
                         std::to_string(suite->refused.size()) + " not compiled\n";
      for (const auto &[intrinsic, reason] : suite->refused)
        text += llvm::join_items("", "  ", intrinsic, ": ", reason, "\n");
      print(support::printable(text));
      for (support::NamedFile &file : suite->files)
        files.push_back({folder + file.name, std::move(file.contents)});
    }
  llvm::Expected<bool> made = support::writeFolder(flags.out, files);
  if (!made)
    return fail(support::printable(llvm::toString(made.takeError())));
  return *made ? Exit::Clean : fail(support::printableLine(flags.out) + " is not empty");
}

} // namespace

Command neonCommand() {
  const auto flags = std::make_shared<Flags>();
  return {"neon",
          "Generate modules that call every NEON intrinsic in a clang's arm_neon.h",
          {{"--out", &flags->out, "A new or empty folder", "DIR", true},
           {"--clang", &flags->clang, "The compiler (default: each installed one, in a folder of its own)", "PROGRAM"},
           {"--arch",
            &flags->architectures,
            "Only this architecture",
            "NAME",
            false,
            {std::begin(corpus::NeonArchitectures), std::end(corpus::NeonArchitectures)}},
           {"--minimal", &flags->minimal, "Only enough to show every type, feature and shape of call"},
           {"-j,--jobs", &flags->jobs, "How many cores to use (default: all)", "N"}},
          [flags] { return generate(*flags); }};
}

} // namespace bitwring::cli
