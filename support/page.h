// HTML pages in the one look that reports and campaigns share. They need no server and no network.
//
//   std::string html = support::renderPage("Campaign", "<p>{{count}} findings</p>", llvm::json::Object{{"count", 3}});
//
// page/style.css lists the classes. An <input data-filter="ID"> hides the children of #ID that lack its words.
#pragma once

#include "llvm/Support/JSON.h"

#include <string>
#include <string_view>

namespace bitwring::support {

/// A whole page around `body`, a Mustache template of ours, filled from `data`. Every string is made printable and
/// escaped. An empty string, like false, null and an empty array, skips a section.
std::string renderPage(std::string_view title, std::string_view body, const llvm::json::Value &data);

} // namespace bitwring::support
