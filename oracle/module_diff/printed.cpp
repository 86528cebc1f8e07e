// Compares what LLVM's printer makes of two modules, to catch fields that a newer LLVM has and the walk does not.
#include "oracle/module_diff/comparer.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/raw_ostream.h"

#include <algorithm>
#include <functional>
#include <map>

namespace bitwring::oracle {
namespace {

/// Whether some item, written out in full, has far more parts than all of them have when shared.
template <typename T, typename Items, typename Parts> bool explodes(const Items &items, Parts partsOf) {
  llvm::DenseMap<const T *, std::uint64_t> sizes;
  std::uint64_t shared = 0, largest = 0;
  llvm::SmallVector<std::pair<const T *, bool>> pending;
  for (const T *root : items) {
    if (!partsOf(root).empty())
      pending.emplace_back(root, false);
    while (!pending.empty()) {
      auto [item, partsDone] = pending.pop_back_val();
      if (partsDone) {
        std::uint64_t size = 1;
        for (const T *part : partsOf(item)) {
          size = llvm::SaturatingAdd(size, std::max<std::uint64_t>(sizes.lookup(part), 1));
          ++shared;
        }
        largest = std::max(largest, sizes[item] = size);
      } else if (!partsOf(item).empty() && sizes.try_emplace(item, 1).second) {
        pending.emplace_back(item, true);
        for (const T *part : partsOf(item))
          pending.emplace_back(part, false);
      }
    }
  }
  return largest > 16 * shared + 10000;
}

/// The verifier lets a bound be any constant, and the printer takes it for an integer of up to 64 bits.
bool isOddBound(const llvm::Metadata *bound) {
  const auto *integer = llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(bound);
  return llvm::isa_and_nonnull<llvm::ConstantAsMetadata>(bound) && !(integer && integer->getValue().isSignedIntN(64));
}

/// The verifier does not look into a bundle's metadata. The printer spells out a location where it is used, without end
/// if locations form a cycle. A sound scope is never a location.
bool mayLoopInPrinter(const llvm::MDNode *node) {
  const auto *location = llvm::dyn_cast<llvm::DILocation>(node);
  return location &&
         (llvm::isa_and_nonnull<llvm::DILocation>(location->getRawScope()) || location->getRawInlinedAt() == location);
}

/// The printer shares nothing, and takes quadratic time over the digits of a number.
bool isPrintable(const Comparison &walked) {
  constexpr unsigned MostBits = 1 << 14;
  for (const llvm::Value *value : llvm::make_first_range(walked.values))
    if (const auto *integer = llvm::dyn_cast<llvm::ConstantInt>(value); integer && integer->getBitWidth() > MostBits)
      return false;
  for (const llvm::MDNode *node : llvm::make_first_range(walked.nodes)) {
    const auto *enumerator = llvm::dyn_cast<llvm::DIEnumerator>(node);
    if ((enumerator && enumerator->getValue().getBitWidth() > MostBits) ||
        (llvm::isa<llvm::DISubrange>(node) && llvm::any_of(node->operands(), isOddBound)) || mayLoopInPrinter(node))
      return false;
  }
  auto operands = [](const llvm::Value *value) {
    const auto *constant = llvm::isa<llvm::GlobalValue>(value) ? nullptr : llvm::dyn_cast<llvm::Constant>(value);
    return constant ? llvm::ArrayRef(constant->op_begin(), constant->op_end()) : llvm::ArrayRef<llvm::Use>();
  };
  auto elements = [](const llvm::Type *type) {
    const auto *structure = llvm::dyn_cast<llvm::StructType>(type);
    return structure && !structure->isLiteral() ? llvm::ArrayRef<llvm::Type *>() : type->subtypes();
  };
  return !explodes<llvm::Value>(llvm::make_first_range(walked.values), operands) &&
         !explodes<llvm::Type>(llvm::make_first_range(walked.types), elements);
}

std::string print(const llvm::Module &module) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  stream.SetBuffered();
  module.print(stream, nullptr);
  stream.flush();
  return text;
}

/// Less what may differ between equal modules: the numbers of metadata nodes, comments, which list predecessors in the
/// order of uses, and the addresses by which the printer names what it has no number for.
std::string masked(llvm::StringRef line) {
  std::string text;
  bool inString = false;
  for (char letter : line) {
    inString ^= letter == '"';
    if (!inString && letter == ';')
      break;
    bool inSlot = !inString && llvm::isDigit(letter) && text.ends_with('!');
    bool inAddress = llvm::isHexDigit(letter) && (text.ends_with("%\"type 0x") || text.ends_with("<0x"));
    if (!inSlot && !inAddress)
      text += letter;
  }
  return text;
}

bool isWordLetter(char letter) { return llvm::isAlpha(letter) || letter == '_'; }

/// The keyword or field name at which two lines part, if there is one.
std::string wordAtDifference(llvm::StringRef expected, llvm::StringRef actual, bool isNode) {
  std::size_t at = std::ranges::mismatch(expected, actual).in1 - expected.begin();
  llvm::StringRef line = expected.size() >= actual.size() ? expected : actual, found;
  bool inString = false;
  for (std::size_t start = 0; start < line.size(); ++start) {
    inString ^= line[start] == '"';
    if (inString || (line[start] != ' ' && line[start] != '('))
      continue;
    llvm::StringRef word = line.drop_front(start + 1).take_while(isWordLetter);
    llvm::StringRef rest = line.drop_front(start + 1 + word.size());
    if (start > at + 1)
      break;
    if (!word.empty() && (isNode ? rest.starts_with(":") : rest.empty() || !llvm::isDigit(rest.front())))
      found = word;
  }
  return found.empty() ? "text" : found.str();
}

std::string kindOfLine(llvm::StringRef line) {
  if (line.starts_with("@"))
    return "global";
  if (line.ltrim().starts_with("%"))
    line = line.split(" = ").second;
  llvm::StringRef word = line.ltrim(" #").take_while(isWordLetter);
  return word.empty() || line.contains(':') ? "line" : word.str();
}

using Differences = std::map<std::string, std::string>;

void add(Differences &found, const std::string &kind, llvm::StringRef expected, llvm::StringRef actual, bool isNode) {
  constexpr std::size_t Before = 80;
  std::size_t at = std::ranges::mismatch(expected, actual).in1 - expected.begin();
  std::size_t from = at > Before ? at - Before : 0;
  found.try_emplace("printed/" + kind + "/" + wordAtDifference(expected, actual, isNode),
                    "the printer shows a difference\n  expected: " + expected.substr(from, 2 * Before).str() +
                        "\n  actual:   " + actual.substr(from, 2 * Before).str());
}

/// Compares up to the metadata, which comes last. True if the rest is the same too.
bool compareCode(llvm::StringRef expected, llvm::StringRef actual, Differences &found) {
  auto cutMetadata = [](llvm::StringRef &text) {
    llvm::StringRef metadata = text.substr(std::min(text.find("\n!"), text.size()));
    text = text.drop_back(metadata.size());
    return metadata;
  };
  bool sameMetadata = cutMetadata(expected) == cutMetadata(actual);
  bool aligned = expected.count('\n') == actual.count('\n');
  while ((!expected.empty() || !actual.empty()) && (aligned || found.empty())) {
    llvm::StringRef one, other;
    std::tie(one, expected) = expected.split('\n');
    std::tie(other, actual) = actual.split('\n');
    if (one != other && masked(one) != masked(other))
      add(found, kindOfLine(one), masked(one), masked(other), /*isNode=*/false);
  }
  return sameMetadata;
}

void compareNodes(const llvm::Module &expected, const llvm::Module &actual, const Comparison &walked,
                  Differences &found) {
  llvm::ModuleSlotTracker expectedSlots(&expected), actualSlots(&actual);
  auto body = [](const llvm::MDNode *node, llvm::ModuleSlotTracker &slots) {
    std::string text;
    llvm::raw_string_ostream stream(text);
    node->print(stream, slots, slots.getModule());
    return masked(text);
  };
  // Expressions and constants are printed inside the nodes that hold them.
  auto showsBlamed = [&](const llvm::Metadata *operand) {
    return (llvm::isa_and_nonnull<llvm::DIExpression>(operand) && walked.blamed.contains(operand)) ||
           (llvm::isa_and_nonnull<llvm::ValueAsMetadata>(operand) && walked.codeDiffers);
  };
  std::vector<std::tuple<std::string, std::string, const char *>> differing;
  for (const auto &[one, other] : walked.nodes)
    if (!llvm::isa<llvm::MDTuple>(one) && !walked.blamed.contains(one) && llvm::none_of(one->operands(), showsBlamed))
      if (std::string oneText = body(one, expectedSlots), otherText = body(other, actualSlots); oneText != otherText)
        differing.emplace_back(std::move(oneText), std::move(otherText), kindOf(*one));
  // The map is in the order of addresses.
  llvm::sort(differing);
  for (const auto &[one, other, kind] : differing)
    add(found, kind, one, other, /*isNode=*/true);
}

} // namespace

std::vector<Difference> comparePrinted(const llvm::Module &expected, const llvm::Module &actual,
                                       const Comparison &walked) {
  if (!isPrintable(walked))
    return {};
  Differences found;
  // Once the walk has found that the code differs, its lines cannot be told from consequences.
  // A location that is no longer one node is printed in another way wherever else it is used.
  const bool locationSplit = llvm::is_contained(llvm::map_range(walked.differences, std::mem_fn(&Difference::symptom)),
                                                "Instruction/distinct-location");
  if (walked.codeDiffers || locationSplit || !compareCode(print(expected), print(actual), found))
    compareNodes(expected, actual, walked, found);
  std::vector<Difference> differences;
  for (auto &[symptom, message] : found)
    differences.push_back({symptom, std::move(message)});
  return differences;
}

} // namespace bitwring::oracle
