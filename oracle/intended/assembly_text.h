// The one upgrade of inline assembly, for the rules of records and of modules alike.
#pragma once

#include <string>
#include <string_view>

namespace bitwring::oracle::intended {

/// The text, with a semicolon for the hash if it is Objective-C's marker for a returned object.
inline std::string withMarkerComment(std::string_view assembly) {
  std::string text(assembly);
  const std::size_t comment = text.find("# marker");
  if (text.starts_with("mov\tfp") && text.find("objc_retainAutoreleaseReturnValue") != text.npos &&
      comment != text.npos)
    text[comment] = ';';
  return text;
}

} // namespace bitwring::oracle::intended
