// Declares the rules that exemptions.def names for records, and what several of them need.
#pragma once

#include "oracle/intended/change.h"
#include "records/edits/facts.h"

namespace bitwring::oracle::intended {

using namespace records;

#define ON_RECORDS(topic, rule) bool rule(const BothFiles &files, const Change &change);
#define ON_IMPORT(rule) bool rule(Graph &graph);
#include "oracle/intended/exemptions.def"

/// The operands of a tuple of any layout, with wrapped values unwrapped.
std::vector<NodeId> elementsOf(const Graph &graph, NodeId tuple);
/// Empty unless the node is a metadata string.
std::string_view stringOf(const Graph &graph, NodeId node);

/// Whether an instruction's TBAA tag has a shape that every verifier accepts. False where that is in doubt.
bool isPlainAccessTag(const Graph &graph, NodeId tag);

inline constexpr std::string_view ArcMarker = "clang.arc.retainAutoreleasedReturnValueMarker";

} // namespace bitwring::oracle::intended
