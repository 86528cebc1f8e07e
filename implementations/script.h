// Steps of LLVM's tools, as lit takes them: `%s` is the input and `%t` a scratch name. A step may be fed by
// `echo '...' |` or `< FILE`, and may end in `> FILE`. So what bitwring runs is what a bug report shows.
#pragma once

#include "implementations/entry.h"
#include "support/files.h"

namespace bitwring::implementations {

using Script = std::vector<std::string>;

/// Has ThinLTO import the functions of this bitcode into a companion that calls them. Empty if it offers none.
Script importScript(std::string_view bitcode);

/// The tool and the options that write this bitcode as a split unit.
Words splitWords(std::string_view bitcode);

/// A step as a shell takes it, with the input in `file`.
std::string shellStep(std::string_view step, std::string_view file);

/// A folder with the input in it.
class Workbench {
public:
  /// Throws `CouldNotRun`.
  explicit Workbench(std::string_view input);

  /// With the tools of `llvm`. The ending is `NotOffered` where it lacks one.
  support::Outcome run(std::string_view step, const Entry &llvm, const support::Limits &limits) const;

private:
  support::ScratchFolder scratch;
  std::string file;
};

} // namespace bitwring::implementations
