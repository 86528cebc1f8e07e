// The JSON of findings and crashes, as results and finding folders both have it.
#pragma once

#include "triage/examine.h"

#include "llvm/Support/JSON.h"

namespace bitwring::triage {

/// The version of results and of finding.json.
inline constexpr int JsonFormat = 1;

/// The object in a JSON file of that format. The error names the path.
llvm::Expected<llvm::json::Object> readJsonFile(const std::string &path);

/// JSON holds only UTF-8, and text from an input need not be.
inline llvm::json::Value jsonText(std::string_view text) {
  return llvm::json::isUTF8(text) ? std::string(text) : llvm::json::fixUTF8(text);
}

/// "skipped", the names of the checks, and "skip_reasons" where there are any.
inline void addSkipped(llvm::json::Object &result, const std::map<std::string, std::string> &reasons) {
  llvm::json::Array checks;
  llvm::json::Object why;
  for (const auto &[check, reason] : reasons) {
    checks.push_back(check);
    why[check] = jsonText(reason);
  }
  result["skipped"] = std::move(checks);
  if (!reasons.empty())
    result["skip_reasons"] = std::move(why);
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
