// Declares the rules that exemptions.def names for records, and what several of them need.
#pragma once

#include "oracle/intended/change.h"
#include "oracle/intended/targets.h"
#include "records/forms/editor.h"

namespace bitwring::oracle::intended {

using namespace records;

#define ON_RECORDS(topic, rule) bool rule(const BothFiles &files, const Change &change);
#define ON_IMPORT(rule) bool rule(Graph &graph);
#include "oracle/intended/exemptions.def"

/// Whether an instruction's TBAA tag has a shape that every verifier accepts. False where that is in doubt.
bool isPlainAccessTag(const Graph &graph, NodeId tag);

} // namespace bitwring::oracle::intended
