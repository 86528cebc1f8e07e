// Rules about readers other than today's LLVM. They add to a finished report, and have no part in `wellFormed`.
#pragma once

#include "records/lint/collector.h"

namespace bitwring::records::rules {

/// Also sets the releases of a module that has the old type table.
void checkDialect(const Graph &graph, std::optional<Release> reader, Collector &found);
/// What a consumer refuses or misbehaves on is an error, and what it lets pass a warning.
void checkContracts(const Graph &graph, Collector &found);
/// Those that are not about a contract, and so concern every reader.
std::vector<Diagnostic> formatErrors(std::vector<Diagnostic> errors);

} // namespace bitwring::records::rules
