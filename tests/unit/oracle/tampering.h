// Runs the oracle over a reader or writer that a test has made faulty, so that a check can be seen to fire.
#pragma once

#include "oracle/codec.h"
#include "oracle/oracle.h"

#include "llvm/IR/Module.h"

#include <functional>
#include <string>
#include <vector>

namespace bitwring::oracle {

struct Tampering {
  /// Changes the bytes of every writing.
  std::function<void(std::string &)> afterWrite;
  /// Changes every module read eagerly from bitcode. When the input is text, M is not one of them.
  std::function<void(llvm::Module &)> afterRead;
};

class TamperingCodec : public Codec {
public:
  explicit TamperingCodec(Tampering how) : tampering(std::move(how)) {}

  std::string write(const llvm::Module &module, const WriteOptions &options) const override {
    std::string bitcode = Codec::write(module, options);
    if (tampering.afterWrite)
      tampering.afterWrite(bitcode);
    return bitcode;
  }

  ModuleOrError read(llvm::MemoryBufferRef bitcode, llvm::LLVMContext &context) const override {
    ModuleOrError module = Codec::read(bitcode, context);
    if (module && tampering.afterRead)
      tampering.afterRead(**module);
    return module;
  }

private:
  Tampering tampering;
};

/// The signatures that the checks in `only` (all when empty) give, or the verdict and its reason for a bad input.
inline std::vector<std::string> signaturesOf(std::string_view input, std::vector<std::string> only,
                                             const Codec &codec) {
  Report report = examine(input, {.only = std::move(only), .codec = &codec});
  std::vector<std::string> signatures;
  if (!report.reason.empty())
    signatures.push_back(std::string(name(report.verdict)) + ": " + report.reason);
  for (const Finding &finding : report.findings)
    signatures.push_back(finding.signature);
  return signatures;
}

inline std::vector<std::string> signaturesOf(std::string_view input, std::vector<std::string> only = {},
                                             Tampering tampering = {}) {
  return signaturesOf(input, std::move(only), TamperingCodec(std::move(tampering)));
}

} // namespace bitwring::oracle
