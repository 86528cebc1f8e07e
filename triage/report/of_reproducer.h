// Writes the bug report in a reproducer's folder, from its input, its report.toml and runs of the installed releases.
#pragma once

#include "implementations/catalogue.h"
#include "triage/examine.h"

namespace bitwring::triage {

using ProcedureOf = std::function<Procedure(const std::string &target, const std::string &implementation)>;

/// Writes `folder`/report.md afresh. It is an error if no LLVM at hand shows the fault, if a control fails, or if the
/// file that is there was not generated.
llvm::Error writeReproducerReport(const std::string &folder, const ProcedureOf &procedureOf,
                                  implementations::Catalogue &catalogue, const support::Limits &limits);

} // namespace bitwring::triage
