// Named metadata that a program other than LLVM depends on, described as data: the lists that it reads, the shape of
// their entries, and what it does with another shape. Another consumer is another table, listed in `contracts()`.
#pragma once

#include "records/graph/graph.h"

namespace bitwring::records {

/// What the consumer does with a shape that it does not expect.
enum class Reaction : std::uint8_t {
  Refuses,
  Misbehaves, ///< It reads out of range, or uses what it never set.
  Accepts,    ///< It goes on with something that the author cannot have meant.
};

/// How a signature's bits account for a function's parameters. Those that are left over are its inputs.
struct ParameterRule {
  /// Without this bit, the function has no inputs.
  std::uint64_t input;
  /// Each of these stands for one parameter, and `output` does too in a function that returns nothing.
  std::uint64_t oneEach, output;
  /// Parameters that no bit stands for. They are taken off even when there are no inputs.
  std::uint64_t implicit = 0;
};

/// One operand of an entry.
struct Cell {
  enum class Is : std::uint8_t {
    Text,   ///< Anything but a string counts as an empty one.
    Number, ///< A string of decimal digits that fits 32 bits.
    Node,   ///< A node of exactly the `inner` cells.
  };

  std::string_view name;
  Is is = Is::Text;
  /// It may be null or left out.
  bool optional = false;
  /// Text that names a global of this kind, but for `standIn`, which producers write where there is none.
  std::optional<Kind> names = {};
  std::string_view standIn = {};
  /// A number's bits, and how they describe the function that is named before it.
  std::span<const Part> bits = {};
  const ParameterRule *parameters = nullptr;
  /// A number that is a position in this list, whose entry names a variable that holds an object.
  std::string_view indexes = {};
  std::span<const Cell> inner = {};
};

struct ContractList {
  /// The name of the metadata, and what `dump` calls an entry.
  std::string_view key, title;
  std::span<const Cell> cells;
  /// How many operands an entry must have, and what happens to one that has not.
  std::size_t least = 0, most = ~std::size_t{0};
  Reaction toOtherCounts = Reaction::Refuses;
  /// Only the first entry is read, and without asking whether there is one.
  bool single = false;
  /// No two entries should begin alike.
  bool unique = false;
  /// Entry for entry, this list gives the names. Without it, the first entry has the stand-in of that list's cell.
  std::string_view namedBy = {};
  /// With neither list, in a module whose wrapper gives no compiler version, one entry with this number is assumed.
  std::optional<std::uint64_t> assumed = {};
};

/// A fact that follows from whether a list has an entry that begins with one of `words` or, without any, exists.
struct Setting {
  std::string_view title, key;
  std::span<const std::string_view> words;
  std::string_view value, otherwise;
  /// An entry that begins with this asks for `otherwise`, and loses.
  std::string_view opposite = {};
  /// LLVM may change it on purpose.
  bool mayChange = false;
};

struct Contract {
  /// "renderscript", and "Android's extractor".
  std::string_view name, consumer;
  std::span<const ContractList> lists;
  std::span<const Setting> settings;
};

std::span<const Contract> contracts();

/// A shape that the consumer does not expect.
struct Breach {
  /// Begins with "contract-".
  std::string_view rule;
  Reaction reaction;
  NodeId node;
  /// Holds text from the file, escaped.
  std::string message;
};

struct Extraction {
  struct Item {
    std::string_view title;
    /// `name="root" signature=in|out inputs=1`, as printable ASCII.
    std::string value;
    bool mayChange = false;
  };

  const Contract *contract;
  std::vector<Item> items;
  std::vector<Breach> breaches;
};

/// One for each contract of whose lists the module has any.
std::vector<Extraction> extractAll(const Graph &graph);

struct ExtractionChange {
  /// "renderscript/kernel": the same for any module.
  std::string subject;
  std::string message;
};
std::optional<ExtractionChange> firstChange(std::span<const Extraction> before, std::span<const Extraction> after);

} // namespace bitwring::records
