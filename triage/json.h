// The JSON of findings and crashes, as results and finding folders both have it.
#pragma once

#include "triage/examine.h"

#include "llvm/Support/JSON.h"

namespace bitwring::triage {

/// The version of results and of finding.json.
inline constexpr int JsonFormat = 1;

/// JSON holds only UTF-8, and text from an input need not be.
inline llvm::json::Value jsonText(std::string_view text) {
  return llvm::json::isUTF8(text) ? std::string(text) : llvm::json::fixUTF8(text);
}

/// `crash` may be null.
inline llvm::json::Object jsonOf(const oracle::Finding &finding, const Crash *crash) {
  llvm::json::Object object{{"check", jsonText(finding.check)},
                            {"signature", jsonText(finding.signature)},
                            {"known", finding.known},
                            {"message", jsonText(finding.message)}};
  if (crash) {
    object["stage"] = jsonText(crash->stage);
    object["cause"] = jsonText(crash->cause);
    object["frames"] = llvm::json::Array(crash->frames);
  }
  return object;
}

} // namespace bitwring::triage
