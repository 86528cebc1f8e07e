// The known findings: what reproducers/NAME/finding.toml says, compiled in or read from a user's folder.
#pragma once

#include "llvm/Support/Error.h"

#include <string>
#include <string_view>
#include <vector>

namespace bitwring::oracle {

/// The major version of the LLVM under test.
unsigned llvmRelease();

struct Reproducer {
  enum class Status { Fault, Intended };

  /// The folder's name.
  std::string name;
  std::vector<std::string> signatures;
  /// Major versions of LLVM, ascending.
  std::vector<unsigned> failsIn;
  std::vector<unsigned> cleanIn;
  Status status = Status::Fault;
  std::string summary;
  /// The address of a report, or empty.
  std::string upstream;
  /// "bitwring", "other", or empty when not stated.
  std::string foundBy;
  /// `lint` finds no error in the input.
  bool wellFormed = true;
  /// The LLVM function at fault, or empty.
  std::string function;
  /// The fuzz target that shows it, where `check` does not; else empty.
  std::string target;

  /// `failsIn` lists the release. One that neither list has counts if it lies between two that fail, or if it is newer
  /// than any that this project has met and the newest of those fails.
  bool appliesTo(unsigned release) const;
};

/// Parses the text of a finding.toml. Keys that it does not know are ignored.
llvm::Expected<Reproducer> parseReproducer(std::string_view name, std::string_view text);

class KnownFindings {
public:
  /// The project's reproducers/, as they were when this program was built. Copy it to add more.
  static const KnownFindings &builtIn();

  /// Adds `folder`/NAME/finding.toml for each NAME, or `folder`/finding.toml if there is one. A reproducer replaces an
  /// earlier one of the same name.
  llvm::Error addFolder(std::string_view folder);
  void add(Reproducer reproducer);

  /// The reproducer that lists the signature for the release, or null.
  const Reproducer *find(std::string_view signature, unsigned release = llvmRelease()) const;
  /// Those of every release, by name.
  const std::vector<Reproducer> &reproducers() const { return all; }

private:
  std::vector<Reproducer> all;
};

} // namespace bitwring::oracle
