// What the site's pages share: their addresses, and the data of the templates that several include.
#pragma once

#include "conformance/outputs.h"
#include "support/files.h"

namespace bitwring::conformance::site {

/// Paths from the report's folder. A template puts `{{root}}` before each.
inline constexpr const char *WordsPage = "cells/words.html", *RecordsPage = "cells/records.html",
                            *FindingsFolder = "cells/findings";
std::string cellPage(const std::string &writer, const std::string &reader);
std::string casePage(const std::string &caseName);
/// A failure is shown on its case's page, and any other result on its cell's.
std::string addressOf(const Result &result);
/// The id of a failure on its case's page.
std::string anchorInCase(const Result &result);

/// The page at `path`, from the template of that name.
support::NamedFile render(std::string path, std::string_view title, std::string_view name, llvm::json::Object data);

const char *toneOf(const Result &result);
const char *toneOf(const Cell &cell);
/// The sign for the worst in it, as matrix.html explains them.
std::string signOf(const Cell &cell);
/// "unexpected" or "expected", for a result that is either.
std::string expectationOf(const Result &result);

/// For word.html: a check, a status or an implementation, with a link to its meaning if it is a word of ours.
llvm::json::Value word(const std::string &text);
/// For problem.html.
llvm::json::Object problemData(const Problem &problem);
/// For files.html.
llvm::json::Array filesData(const Result &result);
/// For counts.html.
llvm::json::Object countsData(const Cell &cell);
/// For matrix.html, less the writers and readers for which `cellOf` gives only null.
llvm::json::Object
matrixData(const Overview &overview,
           llvm::function_ref<llvm::json::Value(const std::string &writer, const std::string &reader)> cellOf);

// site_front.cpp
support::NamedFile frontPage(const Overview &overview);

} // namespace bitwring::conformance::site
