// Replaces words, each in the same way wherever it stands, so that a name in assembly still matches its global. What
// lies between the words stays, as a fault is more often in a zero byte or a dot.
#include "triage/reduce/anonymise.h"

#include "records/random.h"
#include "triage/lint_summary.h"
#include "triage/reduce/strings.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"

#include <map>

namespace bitwring::triage {
namespace {

using Clock = std::chrono::steady_clock;
using Words = std::vector<std::string>;

/// Some faults hang on a hash of the module, so a word that is refused once may be accepted in another spelling.
constexpr unsigned Spellings = 3;

class Anonymiser {
public:
  Anonymiser(const std::string &input, const Predicate &predicate, std::chrono::milliseconds budget)
      : input(input), predicate(predicate), deadline(Clock::now() + budget),
        keepWellFormed(summariseLint(input).errors.empty()) {}

  std::optional<std::string> run() {
    const std::vector<StringForm> forms = stringFormsOf(input);
    form = *std::find_if(forms.begin(), forms.end() - 1, [&](const StringForm &each) {
      const std::string same = each.edit(input, [](std::string_view text) { return std::string(text); });
      return same == input || isInteresting(same);
    });
    Words left;
    rewrite([&](const std::string &word) {
      if (taken.insert(word).second && word.size() > 1)
        left.push_back(word);
      return word;
    });
    for (unsigned spelling = form.keepsLengths ? 1 : 0; spelling <= Spellings; ++spelling) {
      Words kept;
      replace(left, spelling, kept);
      left = std::move(kept);
    }
    return Clock::now() > deadline ? std::nullopt : std::optional(renamed(accepted));
  }

private:
  using Names = std::map<std::string, std::string>;

  bool isInteresting(const std::string &candidate) const {
    return Clock::now() <= deadline && (!keepWellFormed || summariseLint(candidate).errors.empty()) &&
           holds(predicate, candidate);
  }

  std::string rewrite(const std::function<std::string(const std::string &word)> &rename) const {
    return form.edit(input, [&](llvm::StringRef text) {
      std::string result;
      while (!text.empty()) {
        const llvm::StringRef word = text.take_while(isInWord).take_front(form.longestWord);
        result += word.empty() ? text.take_front().str() : rename(word.str());
        text = text.drop_front(std::max<std::size_t>(word.size(), 1));
      }
      return result;
    });
  }

  std::string renamed(const Names &names) const {
    return rewrite([&](const std::string &word) { return names.contains(word) ? names.at(word) : word; });
  }

  /// Spelling 0 is short, and the others are as long as the word.
  std::string standIn(const std::string &word, unsigned spelling) {
    std::string name;
    for (unsigned attempt = 0; attempt < 100 && (name.empty() || taken.contains(name)); ++attempt) {
      name.clear();
      if (spelling == 0)
        for (std::size_t number = ++shortNames; number != 0; number = (number - 1) / 26)
          name += static_cast<char>('a' + (number - 1) % 26);
      while (spelling != 0 && name.size() < word.size())
        name += static_cast<char>('a' + random.below(26));
    }
    taken.insert(name);
    return name;
  }

  void replace(llvm::ArrayRef<std::string> words, unsigned spelling, Words &kept) {
    if (words.empty())
      return;
    support::stopIfInterrupted();
    Names names = accepted;
    for (const std::string &word : words) {
      const auto [entry, isNew] = standIns.try_emplace({word, spelling});
      names[word] = isNew ? entry->second = standIn(word, spelling) : entry->second;
    }
    if (isInteresting(renamed(names))) {
      accepted = std::move(names);
    } else if (words.size() == 1 || Clock::now() > deadline) {
      llvm::append_range(kept, words);
    } else {
      replace(words.take_front(words.size() / 2), spelling, kept);
      replace(words.drop_front(words.size() / 2), spelling, kept);
    }
  }

  const std::string &input;
  const Predicate &predicate;
  Clock::time_point deadline;
  bool keepWellFormed;
  StringForm form;
  Names accepted;
  std::map<std::pair<std::string, unsigned>, std::string> standIns;
  llvm::StringSet<> taken;
  std::size_t shortNames = 0;
  records::Random random{1};
};

} // namespace

std::optional<std::string> anonymise(const std::string &input, const Predicate &predicate,
                                     std::chrono::milliseconds budget) {
  return Anonymiser(input, predicate, budget).run();
}

} // namespace bitwring::triage
