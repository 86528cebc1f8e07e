// A folder of known findings on disk: reading one's input, adding one, and the index of them all.
#pragma once

#include "oracle/known.h"
#include "support/files.h"

#include <string>
#include <vector>

namespace bitwring::triage {

bool isReproducerFolder(const std::string &folder);
llvm::Expected<oracle::Reproducer> loadReproducer(const std::string &folder);
/// The paths of its `.ll`, `.bct`, `.bc` and `.bin` files.
std::vector<std::string> reproducerInputs(const std::string &folder);

/// Adds a user's folder to `known`. A signature that a reproducer lists and its input no longer gives is worked out
/// again from that input, since a later bitwring may spell it otherwise. Standard error says where that happened.
llvm::Error addKnownFolder(oracle::KnownFindings &known, const std::string &folder);

/// Writes `reproducers`/NAME with `input` and a finding.toml, and gives its path. An ill-formed input goes under
/// ill-formed/ where there is such a folder. One of that name already is an error.
llvm::Expected<std::string> addReproducer(const std::string &reproducers, const oracle::Reproducer &reproducer,
                                          const support::NamedFile &input);

/// Writes `reproducers`/README.md afresh. A file of that name that is not such an index is an error.
llvm::Error writeIndex(const std::string &reproducers);

} // namespace bitwring::triage
