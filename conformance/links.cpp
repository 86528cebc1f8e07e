// Words the commands of a link, and runs them in a scratch folder.
#include "conformance/links.h"

#include "conformance/commands.h"
#include "corpus/neon/generator.h"
#include "implementations/last_words.h"
#include "records/bitstream/modules.h"
#include "support/paths.h"
#include "support/reading.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace bitwring::conformance {
namespace {

std::string folderOf(const Build &build) { return "cases/links/" + std::string(build.program->name); }
std::string objectOf(const std::string &unit) { return llvm::sys::path::stem(unit).str() + ".o"; }

Words compiling(const Build &build, const std::string &clang, llvm::ArrayRef<std::string> units) {
  Words words = {clang, "-O2", "-flto=" + std::string(build.kind), "-fdebug-compilation-dir=.", "-c"};
  llvm::append_range(words, build.program->flags);
  llvm::append_range(words, units);
  return words;
}

/// Has the system's linker take the release's plugin, unless that has lld. Empty if it has neither. That linker cannot
/// put the absolute symbols of devirtualisation into a position-independent program.
Words linking(const Build &build, const Entrant &reader) {
  const std::string lld = reader.tool("ld.lld"),
                    plugin = llvm::sys::path::parent_path(reader.bin).str() + "/lib/LLVMgold.so";
  Words words = {build.clang, "--driver-mode=g++", "-o", "program"};
  if (reader.bin.empty())
    return {};
  if (llvm::sys::fs::can_execute(lld))
    words.push_back("--ld-path=" + lld);
  else if (llvm::sys::fs::exists(plugin))
    words.insert(words.end(), {"-fuse-ld=bfd", "-no-pie", "-Wl,-plugin=" + plugin});
  else
    return {};
  llvm::append_range(words, llvm::map_range(build.program->units, objectOf));
  return words;
}

class Workshop {
public:
  explicit Workshop(const Build &build) {
    for (const EmbeddedFile &file : build.program->files)
      support::require(support::writeFile(folder / file.name, file.contents));
    for (const support::NamedFile &object : build.objects)
      support::require(support::writeFile(folder / object.name, object.contents));
  }

  support::Outcome run(Words command) const {
    return support::run({.command = std::move(command), .directory = folder.path(), .scratch = folder.path()});
  }

  /// The compiler is not under test.
  void compile(const Words &command) const {
    if (const support::Outcome outcome = run(command); !outcome.succeeded())
      throw support::CouldNotRun(llvm::sys::path::filename(command.front()).str() +
                                 " does not compile a program of the group `links`: " + outcome.err);
  }

  support::ScratchFolder folder;
};

std::string shellLine(const Case &linked, const Entrant &reader, std::vector<Words> commands, const Words &link) {
  const Build &build = *linked.build;
  commands.push_back(link);
  const std::string from = reader.shownFrom + "/" + folderOf(build);
  std::string line = "(cd " + folderOf(build);
  for (const Words &command : commands) {
    const records::Release release = command.front() == build.clang ? linked.authorRelease : *reader.release;
    line += " && " + support::relativeProgram(command.front(), from, "-" + release.text());
    for (const std::string &word : llvm::drop_begin(command))
      line += " " + support::relativeWord(word, from);
  }
  return line + " && ./program; echo \"exit status $?\" | diff <(echo exit status " +
         std::to_string(build.program->exitCode) + ") -)";
}

} // namespace

void addLinkCases(std::vector<Case> &cases) {
  // The first that can be told which linker to run.
  constexpr unsigned OldestClang = 12;
  for (const implementations::InstalledLlvm &release : corpus::installedClangs())
    for (const corpus::Program &program : corpus::programs())
      for (const std::string_view kind : {"full", "thin"})
        if (const std::string author = "clang-" + release.release; release.major >= OldestClang)
          cases.push_back({.name = llvm::join_items("-", std::string(program.name), std::string(kind), author),
                           .group = "links",
                           .extension = ".bc",
                           .author = author,
                           .authorRelease = {static_cast<std::uint8_t>(release.major)},
                           .build = Build{&program, kind, release.tool("clang")}});
}

void compileProgram(Case &linked) {
  Build &build = *linked.build;
  const Workshop workshop(build);
  workshop.compile(compiling(build, build.clang, build.program->units));
  for (const std::string &unit : build.program->units)
    build.objects.push_back({objectOf(unit), support::require(support::readOwnFile(workshop.folder / objectOf(unit)))});
  const records::ModuleList list = records::findModules(build.objects.front().contents);
  if (list.modules.empty())
    throw support::CouldNotRun(linked.author + " wrote no bitcode as " + build.objects.front().name);
  linked.contents = records::extractModule(list.modules.front());
}

void checkProgram(const Case &linked, const Entrant &reader, Result &result) {
  const Build &build = *linked.build;
  const Words link = linking(build, reader);
  if (link.empty())
    return result.skip("program", reader.name + " has neither ld.lld nor a plugin for the system's linker");
  const Workshop workshop(build);
  std::vector<Words> compilations = {compiling(build, build.clang, build.program->units)};
  // Then the first file is the older clang's, among the reader's own.
  if (linked.authorRelease < *reader.release && llvm::sys::fs::can_execute(reader.tool("clang")))
    compilations.push_back(compiling(build, reader.tool("clang"), llvm::ArrayRef(build.program->units).drop_front()));
  std::vector<Words> commands;
  for (const Words &compilation : compilations) {
    // What the first makes is there already.
    if (!commands.empty())
      workshop.compile(compilation);
    commands.push_back(compilation);
    const std::string line = shellLine(linked, reader, commands, link);
    if (const support::Outcome made = workshop.run(link); !made.succeeded())
      return result.add(failureOf("program", implementations::answerOf(made), line));
    const support::Outcome ran = workshop.run({workshop.folder / "program"});
    if (!ran.exited() || ran.code != build.program->exitCode)
      return result.add({"program", ran.exited() ? Status::Changed : Status::Crash,
                         "main must return " + std::to_string(build.program->exitCode) + ", but: " + ran.describe(),
                         line});
  }
}

std::vector<support::NamedFile> sourcesOf(const Build &build) {
  std::vector<support::NamedFile> files;
  for (const EmbeddedFile &file : build.program->files)
    files.push_back({folderOf(build) + "/" + std::string(file.name), std::string(file.contents)});
  return files;
}

} // namespace bitwring::conformance
