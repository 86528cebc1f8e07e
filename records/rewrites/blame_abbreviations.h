// Takes the features of abbreviations out of a file one at a time, to tell which of them a reader gets wrong.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace bitwring::records {

/// `bitcode` decodes, and `fails`. Returns the feature after whose removal it first does not: "block-info", "literal",
/// "fixed", "char6", "blob", "fixed-array", "char6-array", "vbr-array" or "vbr". With all gone, what is left to blame
/// is "id-width".
std::string_view blameAbbreviations(std::string_view bitcode, const std::function<bool(const std::string &)> &fails);

} // namespace bitwring::records
