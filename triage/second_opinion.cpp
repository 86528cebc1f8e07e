// What our own reader makes of an input, to set beside LLVM's verdict.
#include "triage/second_opinion.h"

#include "records/bitstream/modules.h"

namespace bitwring::triage {

SecondOpinion secondOpinion(std::string_view input) {
  SecondOpinion opinion;
  if (!records::startsLikeBitcode(input))
    return opinion;
  if (const std::optional<records::Fault> fault = records::decode(input).fault) {
    opinion.errors.push_back("bit " + std::to_string(fault->bit) + ": " + fault->message);
    opinion.brokenStream = true;
  }
  return opinion;
}

} // namespace bitwring::triage
