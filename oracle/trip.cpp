// Makes findings, and tells them from their consequences and from known faults.
#include "oracle/trip.h"

#include "oracle/known.h"
#include "oracle/known/recognise.h"
#include "oracle/known/screens.h"
#include "oracle/module_assembly.h"
#include "oracle/refusal.h"
#include "records/bitstream/modules.h"
#include "records/lint/lint.h"

#include "llvm/ADT/STLExtras.h"

namespace bitwring::oracle {

Trip::Trip(std::string_view input, const Options &options, records::Release release)
    : inputBytes(input), settings(options), isText(!records::startsLikeBitcode(input)), table(release) {}

const records::Linked &Trip::inputRecords() {
  if (settings.wellFormedInput)
    return *settings.wellFormedInput;
  if (!linkedInput)
    linkedInput = isText ? records::Linked() : records::link(inputBytes);
  return *linkedInput;
}

bool Trip::inputIsWellFormed() {
  if (!isWellFormed)
    isWellFormed = settings.wellFormedInput || records::wellFormed(inputRecords());
  return *isWellFormed;
}

const std::string &Trip::hazard() {
  if (!whyNoWriter)
    whyNoWriter = isText ? moduleAssemblyHazard(inputBytes) : directiveHazard(assemblyOf(inputRecords().graph));
  return *whyNoWriter;
}

const Parties &Trip::parties() const {
  static const Parties nobody;
  return settings.parties ? *settings.parties : nobody;
}

bool Trip::wants(std::string_view check) const {
  return settings.only.empty() || llvm::is_contained(settings.only, check);
}

Answer Trip::ask(const Implementation &other, std::string_view bytes, Request request) const {
  request.limits = {settings.stepTime, settings.stepMemoryMb};
  return other.take(bytes, request);
}

const Finding *Trip::explanation(const Cause &cause) const {
  if (const auto found = blamed.find(cause.subject);
      found != blamed.end() && outcome.findings[found->second].check != running)
    return &outcome.findings[found->second];
  const auto foundation = foundations.find(running);
  const auto found = llvm::find_if(outcome.findings, [&](const Finding &finding) {
    return finding.check != running &&
           ((foundation != foundations.end() && finding.check == foundation->second) ||
            cause.kind == Cause::Kind::WriterAtFault ||
            (cause.kind == Cause::Kind::ModulesDiffer && (finding.check == "reread" || finding.check == "module")));
  });
  return found == outcome.findings.end() ? nullptr : &*found;
}

void Trip::report(const llvm::Twine &symptom, const llvm::Twine &message, const Cause &cause) {
  reportLazily(symptom, [&] { return message.str(); }, cause);
}

bool Trip::reportLazily(const llvm::Twine &symptom, llvm::function_ref<std::string()> message, const Cause &cause,
                        std::optional<Effect> effect) {
  const std::string signature = (llvm::Twine(running) + "/" + symptom).str();
  if (const Finding *earlier = explanation(cause)) {
    if (!hasReported(symptom))
      outcome.consequences.try_emplace(signature, earlier->signature);
    return false;
  }
  if (!hasReported(symptom))
    reportOn({}, symptom, message(), effect);
  outcome.consequences.erase(signature);
  const auto made = std::ranges::find(outcome.findings, signature, &Finding::signature);
  for (const void *subject : {cause.subject, cause.operand})
    if (subject && made != outcome.findings.end())
      blamed.try_emplace(subject, made - outcome.findings.begin());
  return true;
}

void Trip::reportFailure(const Answer &answer, const llvm::Twine &lead, const llvm::Twine &place) {
  report(symptomOf(answer) + (place.str().empty() ? "" : "/" + place.str()), lead + ": " + answer.message);
}

bool Trip::hasReported(const llvm::Twine &symptom) const {
  std::string signature = (llvm::Twine(running) + "/" + symptom).str();
  return llvm::any_of(outcome.findings, [&](const Finding &finding) { return finding.signature == signature; });
}

void Trip::enter(std::string_view stage) const {
  if (settings.onStage)
    settings.onStage(stage);
}

void Trip::reportOn(std::string reencoded, const llvm::Twine &symptom, const llvm::Twine &message,
                    std::optional<Effect> effect) {
  if (hasReported(symptom))
    return;
  const std::string signature = (llvm::Twine(running) + "/" + symptom).str();
  if (outcome.verdict == Verdict::Pass)
    outcome.verdict = Verdict::Divergence;
  add({.check = std::string(running),
       .signature = signature,
       .message = message.str(),
       .reencoded = std::move(reencoded),
       .effect = effect.value_or(effectOf(signature))},
      running);
}

bool Trip::add(Finding finding, std::string_view head) {
  if (printModule) {
    const auto text = [&]() -> std::string_view { return printed ? *printed : printed.emplace(printModule()); };
    const Evidence evidence = {finding.signature, finding.message, text, {inputBytes, written}};
    if (const Reproducer *fault = recognise(settings.known, evidence, majorUnderTest()))
      finding.signature = signatureAs(head, *fault);
  }
  if (std::ranges::count(outcome.findings, finding.signature, &Finding::signature) != 0)
    return false;
  if (settings.known)
    settings.known->mark(finding, majorUnderTest());
  outcome.findings.push_back(std::move(finding));
  if (settings.onFinding)
    settings.onFinding(outcome.findings.back());
  return true;
}

bool survives(Trip &trip, std::string_view step, const records::Graph &module) {
  const Reproducer *fault = screenedBy(KnownFindings::builtIn(), step, module, {trip.exemptions().release.major});
  if (fault)
    trip.skip("it would die of the known fault " + fault->name);
  return !fault;
}

} // namespace bitwring::oracle
