// The known findings: what reproducers/NAME/finding.toml says, compiled in or read from a user's folder.
#pragma once

#include "oracle/finding.h"

#include "llvm/Support/Error.h"

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace bitwring::oracle {

/// The major version of the LLVM under test.
unsigned llvmRelease();

/// The newest release that every reproducer of this project has been tried on.
inline constexpr unsigned NewestTriedRelease = 22;

/// What it takes to meet a fault, the likeliest first: a compiler or an old release writes the input; it is valid, but
/// only people and fuzzers write it; the LangRef forbids it, and the verifier misses that; it breaks the format.
inline constexpr std::array<std::string_view, 4> Reaches = {"front-end", "hand-written", "invalid-ir", "ill-formed"};

/// The subfolder that keeps crashes on ill-formed input apart from the faults that matter.
inline constexpr std::string_view IllFormedFolder = "ill-formed";

struct Reproducer {
  enum class Status { Fault, Intended };

  /// The folder's name.
  std::string name;
  /// The folder's path. For a built-in one, from reproducers/.
  std::string folder;
  std::vector<std::string> signatures;
  /// Major versions of LLVM, ascending.
  std::vector<unsigned> failsIn;
  std::vector<unsigned> cleanIn;
  /// Those that were tried through the C API alone, which cannot show the fault.
  std::vector<unsigned> untoldIn;
  Status status = Status::Fault;
  std::string summary;
  /// The address of a report, or empty.
  std::string upstream;
  /// "bitwring", "other", or empty when not stated.
  std::string foundBy;
  /// `lint` finds no error in the input.
  bool wellFormed = true;
  /// One of `Reaches`, or empty when nobody has said.
  std::string reach;
  /// The reproducer that has the same cause, or empty.
  std::string duplicateOf;
  /// Nothing that has a meaning is lost.
  bool cosmetic = false;
  /// What it does changes with the state of the heap, so nothing is expected of it.
  bool erratic = false;
  /// The LLVM function at fault, or empty.
  std::string function;
  /// The fuzz target that shows it, where `check` does not; else empty.
  std::string target;
  /// What the conformance report sees of this fault, each as `CHECK:STATUS [TEXT]`.
  std::vector<std::string> inReport;
  /// What it sees of the fault beyond that, each as a whole line of an expectations file.
  std::vector<std::string> alsoInReport;
  /// The group of its case in the report.
  std::string reportGroup = "reproducers";
  /// The name of the shape by which the fault is kept from LLVM where it would end a fuzzer or hide others, or empty.
  std::string screen;
  /// How it is told where there is no module in memory, and a signature alone is too wide: patterns of signatures, and
  /// regular expressions that the finding's message and the printed module match. With no key but the first, it needs
  /// its screen.
  std::vector<std::string> recogniseSignatures;
  std::string recogniseMessage, recogniseModule;
  /// The file must also declare an intrinsic that the stock release is known to break: see records/intrinsics/.
  bool recogniseBrokenIntrinsic = false;
  /// It is one of this project's, which are about LLVM.
  bool isBuiltIn = false;

  /// `failsIn` lists the release. One that neither list has counts if it lies between two that fail, or if it is newer
  /// than any that this project has met and the newest of those fails. So does one from `untoldIn` on, with no clean
  /// one between. Zero stands for an implementation that states no release, to which all of a user's apply.
  bool appliesTo(unsigned release) const;
};

/// Parses the bytes of the finding.toml at `path`, whose folder gives the name. A key that is nearly one of ours is an
/// error, and any other is its author's own.
llvm::Expected<Reproducer> parseReproducer(std::string_view path, std::string_view bytes);

class KnownFindings {
public:
  /// The project's reproducers/, as they were when this program was built. Copy it to add more.
  static const KnownFindings &builtIn();

  /// Adds `folder`/NAME/finding.toml and `folder`/ill-formed/NAME/finding.toml for each NAME, or `folder`/finding.toml
  /// if there is one. A reproducer replaces an earlier one of the same name.
  llvm::Error addFolder(std::string_view folder);
  void add(Reproducer reproducer);

  /// The reproducer that makes a finding known in the release, or null. One of ill-formed input does not speak for a
  /// `wellFormed` one: a patch can make the reader die of a sound file just where it is known to die of a damaged one.
  const Reproducer *find(std::string_view signature, unsigned release = llvmRelease(), bool wellFormed = true) const;
  /// Sets `known` and `reproducer` by `find` and by the finding's `baseline`. Nothing else decides what is known.
  void mark(Finding &finding, unsigned release = llvmRelease(), bool wellFormed = true) const;
  /// Those of every release, by name.
  const std::vector<Reproducer> &reproducers() const { return all; }

private:
  std::vector<Reproducer> all;
};

} // namespace bitwring::oracle
