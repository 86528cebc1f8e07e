// Runs an x86 probe on this machine's processor, with some release's lli.
#pragma once

#include "oracle/intrinsics/behaviour.h"

namespace bitwring::corpus {

using Results = std::array<std::string, records::VariantCount>;

/// As `Behaviour::results`. Empty for a variant that the release cannot compile, or the processor cannot run.
Results runNatively(const std::string &lli, records::RetiredIntrinsic intrinsic);

} // namespace bitwring::corpus
