// The JSON of findings and crashes, as results and finding folders both have it.
#pragma once

#include "support/json.h"
#include "triage/examine.h"

#include "llvm/Support/JSON.h"

namespace bitwring::triage {

/// "skipped", the names of the checks, and "skip_reasons" where there are any.
inline void addSkipped(llvm::json::Object &result, const std::map<std::string, std::string> &reasons) {
  llvm::json::Array checks;
  llvm::json::Object why;
  for (const auto &[check, reason] : reasons) {
    checks.push_back(check);
    why[check] = support::jsonText(reason);
  }
  result["skipped"] = std::move(checks);
  if (!reasons.empty())
    result["skip_reasons"] = std::move(why);
}

/// `crash` may be null.
inline llvm::json::Object jsonOf(const oracle::Finding &finding, const Crash *crash) {
  llvm::json::Object object{{"check", support::jsonText(finding.check)},
                            {"signature", support::jsonText(finding.signature)},
                            {"effect", support::jsonText(oracle::name(finding.effect))},
                            {"known", finding.known},
                            {"message", support::jsonText(finding.message)}};
  if (!finding.baseline.empty())
    object["baseline"] = support::jsonText(finding.baseline);
  if (crash) {
    object["stage"] = support::jsonText(crash->stage);
    object["cause"] = support::jsonText(crash->cause);
    object["frames"] = llvm::json::Array(crash->frames);
    if (!crash->source.empty())
      object["source"] = support::jsonText(crash->source);
  }
  return object;
}

} // namespace bitwring::triage
