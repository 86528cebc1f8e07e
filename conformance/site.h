// The static site: index.html, and in cells/ all that it leads to. The templates are in site/.
#pragma once

#include "conformance/outputs.h"
#include "support/files.h"

namespace bitwring::conformance {

/// Its pages, and what may be published of the campaign's findings. Throws `CouldNotRun`.
std::vector<support::NamedFile> siteFiles(const Overview &overview);

} // namespace bitwring::conformance
