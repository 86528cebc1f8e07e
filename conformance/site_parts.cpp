// Addresses, tones and the data of the shared templates.
#include "conformance/site_parts.h"

#include "conformance/cases.h"
#include "support/json.h"
#include "support/page.h"
#include "support/terminal.h"
#include "triage/fault_entries.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

#include <algorithm>
#include <functional>

namespace bitwring {
std::span<const EmbeddedFile> embeddedSiteTemplates();
} // namespace bitwring

namespace bitwring::conformance::site {

using llvm::json::Array;
using llvm::json::Object;
using support::jsonText;

static std::string_view templateNamed(std::string_view file) {
  return std::ranges::find(embeddedSiteTemplates(), file, &EmbeddedFile::name)->contents;
}

std::string cellPage(const std::string &writer, const std::string &reader) {
  return "cells/" + fileNameOf(writer) + "~" + fileNameOf(reader) + ".html";
}

std::string casePage(const std::string &caseName) { return "cells/cases/" + fileNameOf(caseName) + ".html"; }

std::string anchorInCase(const Result &result) { return fileNameOf(result.writer) + "~" + fileNameOf(result.reader); }

std::string addressOf(const Result &result) {
  return isFailure(result.status) || result.lapsed
             ? casePage(result.caseName) + "#" + anchorInCase(result)
             : cellPage(result.writer, result.reader) + "#" + fileNameOf(result.caseName);
}

support::NamedFile render(std::string path, std::string_view title, std::string_view name, Object data) {
  std::string root;
  for (auto depth = std::ranges::count(path, '/'); depth != 0; --depth)
    root += "../";
  data["root"] = root;
  return {std::move(path), support::renderPage(title, templateNamed(name), std::move(data),
                                               {embeddedSiteTemplates(), triage::faultTemplates()})};
}

const char *toneOf(const Result &result) {
  return result.isUnexpected()                                     ? "bad"
         : isFailure(result.status)                                ? "warn"
         : result.status == Status::Pass && result.skipped.empty() ? "good"
                                                                   : "muted";
}

const char *toneOf(const Cell &cell) {
  return cell.unexpected != 0 ? "bad" : cell.failed != 0 ? "warn" : cell.passed != 0 ? "good" : "muted";
}

std::string signOf(const Cell &cell) {
  return cell.unexpected != 0 ? "✗" : cell.failed != 0 ? "△" : cell.passed != 0 ? "✓" : "–";
}

std::string expectationOf(const Result &result) {
  return result.isUnexpected() ? "unexpected" : result.excuse.empty() ? "" : "expected";
}

llvm::json::Value word(const std::string &text) {
  const bool isOurs = templateNamed("words.html").find("<dt id=\"" + text + "\"") != std::string_view::npos;
  return Object{{"text", jsonText(text)}, {"meaning", isOurs ? WordsPage + ("#" + text) : ""}};
}

Object problemData(const Problem &problem) {
  return Object{{"check", word(problem.check)},
                {"effect", word(name(problem.status))},
                {"detail", jsonText(problem.detail)},
                {"command", jsonText(problem.command)},
                {"signatures", jsonText(support::firstFew(problem.signatures))}};
}

Array filesData(const Result &result) {
  Array files;
  for (const KeptFile &file : result.files)
    files.push_back(Object{{"href", support::urlOf(file.path)},
                           {"holds", jsonText(file.holds)},
                           {"extension", jsonText(llvm::sys::path::extension(file.path))}});
  return files;
}

Object countsData(const Cell &cell) {
  const auto count = [&](auto counts) { return static_cast<std::size_t>(llvm::count_if(cell.results, counts)); };
  const auto shown = [](std::size_t number) { return number == 0 ? "" : support::figureText(number); };
  const std::size_t partly = count(std::mem_fn(&Result::isPartlyChecked));
  const std::size_t expected = count([](const Result *each) { return !each->excuse.empty(); });
  return Object{{"unexpected", shown(cell.unexpected)},
                {"expected", shown(expected)},
                {"passed", shown(cell.passed - partly)},
                {"partly", shown(partly)},
                {"unsupported", shown(cell.results.size() - cell.passed - cell.unexpected - expected)}};
}

Object matrixData(const Overview &overview,
                  llvm::function_ref<llvm::json::Value(const std::string &, const std::string &)> cellOf) {
  std::vector<std::string> readers = overview.readers;
  std::erase_if(readers, [&](const std::string &reader) {
    return llvm::all_of(overview.writers,
                        [&](const std::string &writer) { return cellOf(writer, reader).getAsNull(); });
  });
  Array rows;
  for (const std::string &writer : overview.writers) {
    Array cells;
    bool hasAny = false;
    for (const std::string &reader : readers) {
      llvm::json::Value cell = cellOf(writer, reader);
      hasAny |= !cell.getAsNull();
      cells.push_back(Object{{"cell", std::move(cell)}});
    }
    if (hasAny)
      rows.push_back(Object{{"writer", word(writer)}, {"cells", std::move(cells)}});
  }
  return Object{{"readers", Array(llvm::map_range(readers, word))}, {"rows", std::move(rows)}};
}

} // namespace bitwring::conformance::site
