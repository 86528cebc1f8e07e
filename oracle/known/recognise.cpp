// Holds a finding to the `recognise_*` keys of each reproducer.
#include "oracle/known/recognise.h"

#include "oracle/intended/upgrades/upgrade.h"
#include "oracle/known/screens.h"
#include "records/bitstream/modules.h"
#include "records/forms/modernise.h"
#include "records/graph/link.h"
#include "records/intrinsics/retired.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

#include <fnmatch.h>

namespace bitwring::oracle {
namespace {

constexpr std::string_view As = "/as/";

bool hasShape(const Reproducer &reproducer, const Evidence &evidence) {
  const auto screen = std::ranges::find(screens(), reproducer.screen, &Screen::name);
  return screen != screens().end() && llvm::any_of(evidence.files, [&](std::string_view file) {
           if (records::startsLikeBitcode(file))
             return screen->matchesRecords && screen->matchesRecords(records::link(file).graph);
           return screen->matchesText && screen->matchesText(file);
         });
}

bool hasBrokenIntrinsic(std::string_view file, unsigned release) {
  using namespace records;
  Graph graph = link(file).graph;
  gatherNames(graph);
  const std::optional<Release> writer = intended::writerOf(graph);
  // A release of LLVM 3 is known here by its major number alone.
  const Release reader = {static_cast<std::uint8_t>(release), static_cast<std::uint8_t>(release == 3 ? 9 : 0)};
  return writer && llvm::any_of(graph.children(graph.module()), [&](NodeId node) {
           const RetiredIntrinsic *retired = findRetired(graph.textOf(node, FieldId::Name), *writer);
           return retired && retired->readingBy(reader).is == StockReading::Is::Broken;
         });
}

bool recognises(const Reproducer &reproducer, const Evidence &evidence, unsigned release) {
  const auto fits = [signature = std::string(evidence.signature)](const std::string &pattern) {
    return fnmatch(pattern.c_str(), signature.c_str(), 0) == 0 ||
           fnmatch(pattern.c_str(), twinOf(signature).c_str(), 0) == 0;
  };
  const auto matches = [](const std::string &pattern, std::string_view text) {
    // The printer escapes every zero byte but those in an attribute's name.
    return llvm::Regex(pattern, llvm::Regex::Newline).match(llvm::join(llvm::split(text, '\0'), "\\x00"));
  };
  if (llvm::none_of(reproducer.recogniseSignatures, fits))
    return false;
  if (reproducer.recogniseBrokenIntrinsic &&
      llvm::none_of(evidence.files, [&](std::string_view file) { return hasBrokenIntrinsic(file, release); }))
    return false;
  if (!reproducer.recogniseBrokenIntrinsic && reproducer.recogniseMessage.empty() && reproducer.recogniseModule.empty())
    return hasShape(reproducer, evidence);
  return (reproducer.recogniseMessage.empty() || matches(reproducer.recogniseMessage, evidence.message)) &&
         (reproducer.recogniseModule.empty() || matches(reproducer.recogniseModule, evidence.text()));
}

} // namespace

const Reproducer *recognise(const KnownFindings *known, const Evidence &evidence, unsigned release) {
  const KnownFindings &builtIn = KnownFindings::builtIn();
  if (builtIn.find(evidence.signature, release))
    return nullptr;
  // One with no signature is a fault between two releases, and may be listed for the writer's.
  const auto applies = [&](const Reproducer &reproducer) {
    const auto wroteIt = [&](std::string_view file) {
      return records::startsLikeBitcode(file) &&
             reproducer.appliesTo(
                 records::releaseOfProducer(records::producerOf(file)).value_or(records::OldestRelease).major);
    };
    return reproducer.appliesTo(release) ||
           (release != 0 && reproducer.signatures.empty() && llvm::any_of(evidence.files, wroteIt));
  };
  for (const Reproducer &reproducer : (known && !known->reproducers().empty() ? *known : builtIn).reproducers())
    if (!reproducer.recogniseSignatures.empty() && applies(reproducer) && recognises(reproducer, evidence, release))
      return &reproducer;
  return nullptr;
}

std::string twinOf(std::string_view signature) {
  constexpr std::pair<llvm::StringRef, llvm::StringRef> Twins[] = {
      {"records/", "upgrade/"}, {"upgrade/", "records/"}, {"crash/link/", "crash/lazy/"}};
  for (const auto &[head, twin] : Twins)
    if (llvm::StringRef rest = signature; rest.consume_front(head))
      return (twin + rest).str();
  return std::string(signature);
}

std::string signatureAs(std::string_view head, const Reproducer &reproducer) {
  return std::string(head).append(As).append(reproducer.name);
}

bool isSignatureAs(std::string_view signature, const Reproducer &reproducer) {
  return signature.ends_with(reproducer.name) &&
         signature.substr(0, signature.size() - reproducer.name.size()).ends_with(As);
}

} // namespace bitwring::oracle
