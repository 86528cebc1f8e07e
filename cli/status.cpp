// Decides the exit status, for every command.
#include "cli/status.h"

#include "support/files.h"
#include "support/terminal.h"

#include <cstdio>

namespace bitwring::cli {
namespace {

using oracle::Verdict;

template <typename Event> Exit exitAfter(Event event) {
  Status status;
  event(status);
  return status.exit();
}

} // namespace

void Status::couldNotRun(std::string_view message) {
  troubled = true;
  std::fprintf(stderr, "bitwring: error: %s\n", support::printable(message).c_str());
}

void Status::couldNotRun(std::string_view name, std::string_view problem) {
  couldNotRun(support::printableLine(name) + ": " + support::printableLine(problem));
}

void Status::couldNotRun(llvm::Error error) {
  if (error)
    couldNotRun(llvm::toString(std::move(error)));
}

void Status::refuse(std::string_view name, std::string_view problem) {
  ++refused;
  std::fprintf(stderr, "%s: error: %s\n", support::printableLine(name).c_str(),
               support::printableLine(problem).c_str());
}

void Status::refuse(const inputs::Input &input) {
  if (input.kind == inputs::Kind::Unreadable)
    couldNotRun(input.name, input.problem);
  else
    refuse(input.name, input.problem);
}

void Status::add(const triage::Examination &examination, bool given) {
  const oracle::Report &report = examination.report;
  for (const oracle::Finding &finding : report.findings)
    faults += triage::fails(finding, examination.sound, failOn);
  const bool unread = report.verdict == Verdict::Rejected || report.verdict == Verdict::Invalid ||
                      (!examination.crashes.empty() && !examination.valid);
  if (unread && given)
    ++refused;
  else if (report.verdict != Verdict::Skipped)
    ++checked;
}

Exit Status::exit() {
  if (isClean() && checked == 0)
    couldNotRun("nothing was checked");
  if (troubled)
    return Exit::CouldNotRun;
  return faults != 0 ? Exit::Fault : refused != 0 ? Exit::Refused : Exit::Clean;
}

Exit fail(std::string_view message) {
  return exitAfter([&](Status &status) { status.couldNotRun(message); });
}

Exit failAt(std::string_view name, std::string_view problem) {
  return exitAfter([&](Status &status) { status.couldNotRun(name, problem); });
}

Exit failWith(llvm::Error error) { return fail(llvm::toString(std::move(error))); }

Exit refuse(std::string_view name, std::string_view problem) {
  return exitAfter([&](Status &status) { status.refuse(name, problem); });
}

Exit refuse(const inputs::Input &input) {
  return exitAfter([&](Status &status) { status.refuse(input); });
}

void print(std::string_view text) { support::require(support::writeFile("-", text)); }

} // namespace bitwring::cli
