// Fills Mustache templates from JSON, inside the shared frame.
#include "support/page.h"

#include "support/terminal.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <algorithm>
#include <cmath>
#include <kainjow/mustache.hpp>
#include <set>

namespace bitwring {
std::span<const EmbeddedFile> embeddedPageParts();
} // namespace bitwring

namespace bitwring::support {
namespace {

namespace mustache = kainjow::mustache;

mustache::data convert(const llvm::json::Value &value) {
  if (const llvm::json::Object *object = value.getAsObject()) {
    mustache::data members;
    for (const auto &member : *object)
      members.set(member.first.str(), convert(member.second));
    return members;
  }
  if (const llvm::json::Array *array = value.getAsArray()) {
    mustache::data elements(mustache::data::type::list);
    for (const llvm::json::Value &element : *array)
      elements.push_back(convert(element));
    return elements;
  }
  if (const std::optional<llvm::StringRef> text = value.getAsString(); text && !text->empty())
    return printable(*text);
  if (value.getAsNumber())
    return llvm::formatv("{0}", value).str();
  return value.getAsBoolean().value_or(false);
}

} // namespace

std::string renderPage(std::string_view title, std::string_view body, const llvm::json::Value &data,
                       std::initializer_list<Templates> partials) {
  mustache::data parts, contents = convert(data);
  for (const EmbeddedFile &file : embeddedPageParts()) {
    parts.set(std::string(file.name.substr(0, file.name.find('.'))), std::string(file.contents));
    contents.set(std::string(file.name), std::string(file.contents));
  }
  for (const Templates files : partials)
    for (const EmbeddedFile &file : files)
      contents.set(std::string(file.name), std::string(file.contents));
  parts.set("title", printable(title));
  parts.set("body", mustache::mustache(std::string(body)).render(contents));
  return mustache::mustache(parts.get("frame")->string_value()).render(parts);
}

std::string urlOf(std::string_view path) {
  std::string url;
  for (const char each : path)
    url += llvm::isAlnum(each) || llvm::StringRef("-._~/").contains(each)
               ? std::string(1, each)
               : "%" + llvm::toHex(llvm::StringRef(&each, 1));
  return url;
}

std::string figureText(double figure) { return llvm::formatv("{0:N}", std::llround(figure)); }

llvm::json::Value chartData(const Chart &chart) {
  // The box of the plot in chart.html.
  constexpr double Left = 60, Right = 348, Bottom = 120, Top = 12;
  const auto place = [](double value, double least, double most, double from, double to) {
    return std::lround(least == most ? (from + to) / 2 : from + (to - from) * (value - least) / (most - least));
  };
  const Chart::Point &first = chart.points.front(), &last = chart.points.back();
  const auto [lowest, highest] = std::ranges::minmax(chart.points, {}, &Chart::Point::y);
  llvm::json::Array points, ticks;
  for (const Chart::Point &point : chart.points)
    points.push_back(llvm::json::Object{{"x", place(point.x, first.x, last.x, Left, Right)},
                                        {"y", place(point.y, lowest.y, highest.y, Bottom, Top)},
                                        {"label", point.when + ": " + figureText(point.y)}});
  for (const double y : std::set{lowest.y, std::round((lowest.y + highest.y) / 2), highest.y})
    ticks.push_back(llvm::json::Object{{"y", place(y, lowest.y, highest.y, Bottom, Top)}, {"label", figureText(y)}});
  return llvm::json::Object{
      {"title", chart.title}, {"latest", figureText(last.y)}, {"xAxis", chart.xAxis},     {"from", first.when},
      {"to", last.when},      {"points", std::move(points)},  {"ticks", std::move(ticks)}};
}

} // namespace bitwring::support
