// The linked LLVM in a worker, for where it is not itself under test in a process of its own: in a report, and as a
// producer, baseline or witness.
#include "implementations/kinds.h"
#include "implementations/worker.h"
#include "oracle/codec.h"

#include "llvm/Support/ErrorHandling.h"

#include <cstdio>

namespace bitwring::implementations {
namespace {

[[noreturn]] void abortWith(const char *reason) {
  dprintf(STDERR_FILENO, "LLVM ERROR: %s\n", reason);
  std::abort();
}

worker::Result answer(const worker::Order &order, const std::string &input) {
  using Step = oracle::Request::Step;
  const bool describes = order.task == worker::Task::Describe;
  const auto onStage = [](std::string_view stage) {
    worker::enter(
        static_cast<worker::Stage>(std::ranges::find(worker::StageNames, stage) - worker::StageNames.begin()));
  };
  const oracle::Request request = {.step = order.task == worker::Task::LinkLazily ? Step::LinkLazily
                                           : order.task == worker::Task::Link     ? Step::Link
                                                                                  : Step::Read,
                                   .write = order.write,
                                   .print = order.print,
                                   .companion = input.substr(0, order.companionSize)};
  oracle::Answer given = oracle::takeInProcess(
      oracle::Codec(), describes ? "; empty" : std::string_view(input).substr(order.companionSize), request, onStage);
  if (given.refused())
    return given.invalid ? worker::refuseAsInvalid(given.message) : worker::refuse(given.message);
  if (given.stripped)
    dprintf(STDERR_FILENO, "%s\nwarning: ignoring invalid debug info\n", given.message.c_str());
  return {.bitcode = std::move(given.bitcode), .text = std::move(given.text)};
}

void serveLinked() {
  std::set_new_handler([] { abortWith("out of memory"); });
  llvm::remove_bad_alloc_error_handler();
  llvm::install_bad_alloc_error_handler([](void *, const char *, bool) { abortWith("out of memory"); });
  llvm::remove_fatal_error_handler();
  llvm::install_fatal_error_handler([](void *, const char *reason, bool) { abortWith(reason); });
  worker::serve(answer);
}

class Linked final : public oracle::Implementation {
public:
  Linked() { offers = oracle::offer::OfEveryLlvm | oracle::offer::Links; }

  oracle::Answer take(std::string_view input, const oracle::Request &request) const override {
    if (request.step > oracle::Request::Step::LinkLazily)
      return {.ending = support::Ending::NotOffered, .message = "only `check` asks that of the linked LLVM"};
    return process.take(input, request);
  }
  void startAfresh() const override { process.startAfresh(); }
  std::string identity() const override { return support::thisBuild(); }

private:
  mutable Worker process{"the linked LLVM", serveLinked};
};

} // namespace

std::unique_ptr<oracle::Implementation> openLinked() { return std::make_unique<Linked>(); }

} // namespace bitwring::implementations
