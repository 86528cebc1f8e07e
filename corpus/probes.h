// The probes of retired intrinsics, as files.
#pragma once

#include "records/intrinsics/retired.h"

namespace bitwring::corpus {

/// The release that wrote the seeds, and that the fuzz targets link.
records::Release seedsRelease();

std::string probeOf(const records::RetiredIntrinsic &intrinsic);
/// Those that the stock release upgrades as it should, which are fit to be seeds.
std::vector<const records::RetiredIntrinsic *> upgradedBy(records::Release release);

} // namespace bitwring::corpus
