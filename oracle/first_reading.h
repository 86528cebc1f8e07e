// What `records` and `upgrade` share: the input's records, held to those that were written for it.
#pragma once

#include "oracle/check.h"
#include "oracle/exchange.h"

namespace bitwring::oracle {

/// As findings of the running check. Only an older file's losses can count as dropped.
void reportLosses(RoundTrip &trip, const Age &age);
void reportLosses(Exchange &trip, const Age &age);

/// `written` says all that a well-formed input does, and nothing that the schema lacks. False too if the input is newer
/// than the release of `exemptions`.
bool recordsComeBack(records::Graph input, std::string_view written, intended::Exemptions &exemptions);

std::string whyNotForRecords(const Age &age);

} // namespace bitwring::oracle
