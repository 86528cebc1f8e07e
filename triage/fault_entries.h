// A campaign's faults as a page lists them, be it the campaign's own or a report's.
//
//   support::renderPage(title, "{{#faults}}{{>new-faults.html}}{{>other-faults.html}}{{/faults}}",
//                       Object{{"faults", triage::faultEntries(faults, "findings", Audience::Owner)}},
//                       {triage::faultTemplates()});
#pragma once

#include "support/page.h"
#include "triage/faults.h"

namespace bitwring::triage {

/// The public gets only what has had its names and strings replaced.
enum class Audience { Owner, Public };

/// The names of the files in a finding's folder that a page links, in the order in which it does.
std::vector<std::string> filesFor(const StoredFinding &stored, Audience audience);

/// The name of a finding's folder.
std::string nameOf(const StoredFinding &stored);
/// The id of a fault's entry.
std::string anchorOf(const Fault &fault);

/// One entry for each of `faults`, which are by rank. `findings` leads from the page to the findings' folders.
llvm::json::Object faultEntries(const std::vector<Fault> &faults, const std::string &findings, Audience audience);

/// new-faults.html has the new faults on sound input, and other-faults.html the rest. fault-words.html has the items of
/// a <dl> that explains them.
support::Templates faultTemplates();

} // namespace bitwring::triage
