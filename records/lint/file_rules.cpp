// Lengths, offsets, the hash, block-info blocks, the linker's symbol table, and what has befallen the file.
#include "records/lint/file_rules.h"

#include "records/bitstream/damage.h"
#include "records/bitstream/modules.h"
#include "records/bitstream/symbol_table.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace bitwring::records::rules {
namespace {

std::string explain(const Misstatement &wrong, std::span<const std::uint64_t> stated) {
  if (wrong.what == Misstatement::What::BlockLength)
    return "the block says it has " + std::to_string(stated[0]) + " words, and has " +
           std::to_string(wrong.expected[0]);
  if (wrong.expected.empty())
    return "what it should point to is missing, or does not begin on a word";
  const auto [is, should] = std::ranges::mismatch(stated, wrong.expected);
  if (is == stated.end() || should == wrong.expected.end())
    return "has " + std::to_string(stated.size()) + " operands, and should have " +
           std::to_string(wrong.expected.size());
  return "operand " + std::to_string(is - stated.begin()) + " is " + std::to_string(*is) + ", and should be " +
         std::to_string(*should);
}

/// A reader comes to the bodies once it has the module's symbols, or at the module's end, and decodes them with the
/// last block-info block that it met on the way.
class BlockInfos {
public:
  /// What is wrong with the entry. `open` are the blocks around it.
  std::optional<Diagnostic> note(const Stream &stream, const Entry &entry, std::span<const Entry *const> open) {
    if (open.empty() || BlockId(open.front()->code) != BlockId::Module) {
      *this = {};
      return std::nullopt;
    }
    const auto inner = static_cast<BlockId>(open.back()->code);
    const bool isRecord = entry.type == Entry::Type::Record;
    if (open.size() == 2 && inner == BlockId::BlockInfo)
      return noteInInfo(stream, entry);
    if (open.size() > 1 && BlockId(open[1]->code) == BlockId::Function && isRecord && entry.abbrev >= FirstAbbrevId)
      abbreviatedInBodies.insert(open.back()->code);
    hasSymbols |= inner == BlockId::Module ? isRecord && entry.code == codeOf(Kind::SymbolTableOffset)
                                           : open.size() == 2 && inner == BlockId::ValueSymbols;
    return std::nullopt;
  }

private:
  std::optional<Diagnostic> noteInInfo(const Stream &stream, const Entry &entry) {
    const Place place = {.bit = entry.bit, .blocks = "module/blockinfo"};
    if (entry.type == Entry::Type::DefineAbbrev) {
      next[described].push_back(stream.abbrev(entry));
    } else if (entry.type == Entry::Type::Record && entry.code == codeOf(Kind::SetBlockId)) {
      if (entry.count == 0)
        return Diagnostic{"missing-operand", place, "set_block names no block"};
      described = stream.operands(entry)[0];
    } else if (entry.type == Entry::Type::EndBlock) {
      const bool differs = std::ranges::any_of(abbreviatedInBodies, [&](auto id) { return current[id] != next[id]; });
      current = std::exchange(next, {});
      abbreviatedInBodies.clear();
      if (differs && !hasSymbols)
        return Diagnostic{"misplaced-record", place,
                          "LLVM decodes the bodies before this block with its abbreviations, and they were written "
                          "with others"};
    }
    return std::nullopt;
  }

  std::map<std::uint64_t, std::vector<Abbrev>> current, next;
  std::set<std::uint64_t> abbreviatedInBodies;
  std::uint64_t described = 0;
  bool hasSymbols = false;
};

Diagnostic diagnose(const Stream &stream, const Misstatement &wrong, const Entry &block) {
  const Entry &entry = stream.entries[wrong.entry];
  const bool isLength = entry.type == Entry::Type::EnterBlock;
  const Row *row = isLength ? findBlockRow(entry.code) : findRow(static_cast<BlockId>(block.code), entry.code, {});
  return {isLength ? "wrong-length" : "wrong-offset",
          {.bit = entry.bit, .record = row ? row->name : ""},
          explain(wrong, stream.operands(entry))};
}

/// `blocks` are where those around it begin, outermost first.
Place placeAmong(const Graph &graph, std::span<const std::uint64_t> blocks, const Place &brief) {
  // The innermost block that the graph has a node for. Children are in file order.
  NodeId holder = graph.root();
  for (const std::uint64_t bit : blocks) {
    const std::span<const NodeId> children = graph.children(holder);
    const auto child = std::ranges::lower_bound(children, bit, {}, [&](NodeId node) { return graph.bit(node); });
    if (child != children.end() && graph.bit(*child) == bit && isBlock(graph.kind(*child)))
      holder = *child;
  }
  Place place = placeOf(graph, holder);
  place.record = place.bit == brief.bit ? "" : brief.record;
  place.bit = brief.bit;
  return place;
}

} // namespace

FileSurvey::FileSurvey(std::string_view whole, std::size_t module) : file(whole) {
  Decoded decoded = decode(file);
  const std::vector<ModuleExtent> modules = findModules(file).modules;
  // With several modules, each answers for its own blocks.
  const std::string_view own = modules.size() > 1 && module < modules.size() ? modules[module].blocks : file;
  const auto isOwn = [&](const Entry &entry) { return entry.bit / 8 - (own.data() - file.data()) < own.size(); };
  std::erase_if(decoded.misstatements,
                [&](const Misstatement &one) { return !isOwn(decoded.stream.entries[one.entry]); });
  wrongHash = findWrongHash(file, decoded);
  isPastLimit = decoded.fault && decoded.fault->why == Fault::Why::Limit;
  std::ranges::sort(decoded.misstatements, {}, &Misstatement::entry);

  std::vector<const Entry *> open;
  BlockInfos infos;
  auto wrong = decoded.misstatements.begin();
  for (const Entry &entry : decoded.stream.entries) {
    if (entry.type == Entry::Type::EnterBlock)
      open.push_back(&entry);
    if (std::optional<Diagnostic> error = infos.note(decoded.stream, entry, open);
        error && isOwn(entry) && errors.size() < LintReport::MaxDiagnostics)
      errors.push_back({std::move(*error)});
    for (; wrong != decoded.misstatements.end() && &decoded.stream.entries[wrong->entry] == &entry; ++wrong)
      if (wrong->what != Misstatement::What::Hash && errors.size() < LintReport::MaxDiagnostics) {
        errors.push_back({diagnose(decoded.stream, *wrong, *open.back())});
        for (const Entry *block : open)
          errors.back().blocks.push_back(block->bit);
      }
    if (entry.type == Entry::Type::EndBlock)
      open.pop_back();
  }

  if (module >= modules.size())
    return;
  if (const std::optional<SymbolTable> table = readSymbolTable(modules[module]); table && !table->fault.empty())
    errors.push_back({{"symbol-table",
                       {.bit = 8 * static_cast<std::uint64_t>(modules[module].symbolTableBlock.data() - file.data()),
                        .blocks = std::string(rowOf(Kind::SymbolTableBlock).name)},
                       damagedSymbolTable(table->fault)}});
}

void FileSurvey::report(const Graph &graph, Collector &found) const {
  LintReport &report = found.report;
  for (auto [diagnostic, blocks] : errors) {
    if (!blocks.empty())
      diagnostic.place = placeAmong(graph, blocks, diagnostic.place);
    if (diagnostic.rule == "symbol-table" && report.damage.empty())
      report.damage = diagnostic.message;
    // No reader skips a block that it knows inside a function, so none looks at its length.
    const bool isUnread = diagnostic.rule == "wrong-length" && diagnostic.place.blocks.starts_with("module/body/") &&
                          !diagnostic.place.blocks.ends_with(rowOf(Kind::UnknownBlock).name);
    found.add(isUnread ? Severity::Warning : Severity::Error, std::move(diagnostic));
  }
  if (wrongHash && !report.summaryOnly) {
    report.damage = report.damage.empty() ? wrongHash->message : report.damage;
    found.add(Severity::Warning, {"wrong-hash", {wrongHash->bit, "module", "", "hash"}, wrongHash->message});
  }
  for (const std::string_view rule : {"stream", "wrong-length", "wrong-offset"})
    for (const std::vector<Diagnostic> *list : {&report.errors, &report.warnings})
      if (const auto first = std::ranges::find(*list, rule, &Diagnostic::rule);
          first != list->end() && report.damage.empty() && !isPastLimit)
        report.damage = "damaged at " + first->text();
  const std::optional<Fault> framing = findFramingFault(file);
  const auto isOfFormat = [](const Diagnostic &error) { return error.rule != "reader"; };
  if (!framing && report.damage.empty() && std::ranges::none_of(report.errors, isOfFormat))
    return;
  if (const std::optional<Fault> mishap = isPastLimit ? std::nullopt : findMishap(file)) {
    // All else follows from it.
    const auto stop = std::ranges::find(report.errors, "stream", &Diagnostic::rule);
    const bool stopsThere = mishap->why == Fault::Why::End && stop != report.errors.end();
    const Diagnostic only = {"stream", stopsThere ? stop->place : Place{mishap->bit},
                             mishap->message + (stopsThere ? "; " + stop->message : "")};
    report = {.errors = {only},
              .damage = mishap->message + (stopsThere ? "; " + stop->text() : ""),
              .producer = report.producer};
  } else if (framing && std::ranges::count(report.errors, "wrong-length", &Diagnostic::rule) == 0) {
    report.damage = framing->message;
    found.add(Severity::Error, {"framing", {framing->bit}, framing->message});
  }
}

} // namespace bitwring::records::rules
