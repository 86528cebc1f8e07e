// The modules that a report gives to each writer.
#pragma once

#include "conformance/header.h"
#include "conformance/lineup.h"
#include "corpus/programs.h"
#include "support/files.h"

namespace bitwring::conformance {

/// A program, as one clang compiles it.
struct Build {
  const corpus::Program *program;
  /// Of LTO: "full" or "thin".
  std::string_view kind;
  std::string clang;
  /// One for each of the program's units, once they are compiled.
  std::vector<support::NamedFile> objects = {};
};

struct Case {
  /// The file's stem. No two cases of a report share one.
  std::string name;
  /// Where it comes from: "corpus/TOPIC", "upgrades", "reproducers", "cases", "links", "neon", "intrinsics" or an
  /// implementation's name.
  std::string group;
  /// ".ll", ".bc", or what a configured writer takes.
  std::string extension;
  std::string contents;
  /// For bitcode, the name of its writer.
  std::string author = std::string(GivenWriter);
  /// Releases older than this are not given it.
  records::Release authorRelease = records::OldestRelease;

  Header header;
  /// When not empty, why no program but LLVM's readers may be given it.
  std::string hazard;
  /// In the group "links", what the contents are a module of.
  std::optional<Build> build;

  bool isProbe() const { return group == "intrinsics"; }
  bool isAssembly() const { return extension == ".ll"; }
  bool isBitcode() const { return extension == ".bc"; }
};

/// Makes a case of a file, whose path gives the name and the extension. Our text form becomes bitcode.
llvm::Expected<Case> makeCase(std::string_view path, std::string group, std::string_view contents);

/// The corpus and the reproducers, the implementations' own cases, and those in `folders`, which replace built-in ones
/// of the same name.
llvm::Expected<std::vector<Case>> gatherCases(const Words &folders, const std::vector<Entrant> &roster);

/// Adds what each installed clang makes of every NEON intrinsic. The modules are kept in `work`.
llvm::Error addNeonCases(std::vector<Case> &cases, const std::string &work, unsigned jobs);

/// Adds the probe of each retired intrinsic, under that one's name.
void addIntrinsicCases(std::vector<Case> &cases);

/// `name` as one part of a path or a URL, and different for each name.
std::string fileNameOf(std::string_view name);

} // namespace bitwring::conformance
