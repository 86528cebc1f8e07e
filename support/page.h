// HTML pages in the one look that reports and campaigns share. They need no server and no network.
//
//   std::string html = support::renderPage("Campaign", "<p>{{count}} faults</p>", llvm::json::Object{{"count", 3}});
//
// page/style.css lists the classes, and page/filter.js says how a page is searched.
#pragma once

#include "support/embedded_file.h"

#include "llvm/Support/JSON.h"

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace bitwring::support {

using Templates = std::span<const EmbeddedFile>;

/// A whole page around `body`, a Mustache template of ours, filled from `data`. Every string is made printable and
/// escaped. An empty string, like false, null and an empty array, skips a section. `{{>NAME}}` includes a file of
/// `partials` or of page/.
std::string renderPage(std::string_view title, std::string_view body, const llvm::json::Value &data,
                       std::initializer_list<Templates> partials = {});

/// A relative path, or the id of an element, as a link must spell it.
std::string urlOf(std::string_view path);

/// The nearest whole number, as "1,234,567".
std::string figureText(double figure);

struct Chart {
  struct Point {
    double x, y;
    /// What `x` stands for, such as a date.
    std::string when;
  };
  std::string title, xAxis;
  /// At least one, in the order of `x`.
  std::vector<Point> points;
};
/// The data of `{{>chart.html}}`. Both axes span just the points, so that a small change in a large figure shows.
llvm::json::Value chartData(const Chart &chart);

} // namespace bitwring::support
