// Says what a file is that is neither a module nor a container.
#pragma once

#include <string>
#include <string_view>

namespace bitwring::inputs {

/// Such as "the file is empty" or "not bitcode, but HTML document". It may quote the file.
std::string identify(std::string_view bytes);

/// Whether it is named as an object, a library or a container, and is not even of a format that holds no bitcode.
bool isRuined(std::string_view name, std::string_view bytes);

} // namespace bitwring::inputs
