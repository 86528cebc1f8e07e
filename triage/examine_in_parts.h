// Spreads the checks of one large module over two cores.
#pragma once

#include "triage/examine.h"

namespace bitwring::triage {

/// As `examine`, and with the same findings.
void examineInParts(support::Pool &pool, std::string input, const ExamineOptions &options,
                    std::function<void(Examination)> done);

} // namespace bitwring::triage
