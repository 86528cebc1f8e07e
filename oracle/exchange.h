// An input's way through an implementation in another process, of which only bytes and text come back.
#pragma once

#include "oracle/input_vs_output/compare_records.h"
#include "oracle/text_diff/compare.h"
#include "oracle/trip.h"
#include "records/graph/unknown.h"

namespace bitwring::oracle {

/// The implementation takes the input and gives B, then takes B and gives B', as far as it offers that. What a command
/// cannot do itself, which is to verify and perhaps to print, a witness does for it.
class Exchange : public Trip {
public:
  /// `options` name a subject, and they and `input` outlive the exchange.
  Exchange(std::string_view input, const Options &options);

  const Implementation &subject() const { return *settings.parties->subject; }
  Answer ask(std::string_view bytes, Request request) override;
  using Trip::ask;
  bool has(Needs needs) const override;

  /// What it made of the input, and of B. The second is `NotOffered` where there is no B, or it reads none.
  const Answer &firstAnswer() const { return first; }
  const Answer &secondAnswer() const { return second; }
  /// The LLVM that verifies and prints for a command, and what that makes of B. Null for an LLVM.
  const Implementation *referee() const { return witness; }
  const Answer &refereesAnswer() const { return refereed; }

  /// The module that the input stands for, as printed. Nothing where nobody can print it.
  std::optional<std::string> printedInput();
  /// The module in an answer to `showing()`, printed in the same way. Where there is none, the answer says why.
  Answer printed(Answer answer) const;
  /// Asks for as much as can show the module.
  Request showing() const;

  const records::Graph *writtenGraph() override;
  /// What the schema lacks of B's records.
  const records::Unknown &unknown();

  struct Losses {
    /// They are of the input, and not of B, which is held to B' where the input lost nothing or cannot be compared.
    bool areOfInput = false;
    std::vector<Loss> all;
    /// The reader changed B as LLVM intends, so B' may print otherwise.
    bool upgradesOwnOutput = false;
  };
  const Losses &losses();

  /// Reports each difference as "CHECK/printed/KIND/WORD".
  void report(const TextDiff &difference);
  using Trip::report;
  void reportFailure(const Answer &answer, const llvm::Twine &lead, const llvm::Twine &place = "") override;
  /// The signature is "VERDICT/STAGE/`place`/CAUSE".
  void reportDeath(const Answer &answer, std::string stage, std::string place, const llvm::Twine &lead = "",
                   std::string reencoded = {});

  void run(std::string_view name) override;
  Report finish() override;

private:
  bool needsOutput() const;
  void judgeFirst();
  void takeAgain();
  const records::Linked &writtenRecords();
  Losses findLosses();

  Answer first, second = {support::Ending::NotOffered}, refereed = {support::Ending::NotOffered};
  const Implementation *witness = nullptr;
  bool isValid = false;
  std::optional<records::Linked> linkedOutput;
  std::optional<records::Unknown> lacking;
  std::optional<Losses> lost;
};

/// Why LLVM's tools cannot summarise the module that they print so. Empty if they can.
std::string whyNoSummary(records::Release writer, llvm::StringRef printed);

#define BITWRING_CHECK(name, function, needs, offers, lack) void function(Exchange &trip);
#define BITWRING_IN_MEMORY(name, function, needs)
#include "oracle/checks.def"

} // namespace bitwring::oracle
