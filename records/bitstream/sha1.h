// SHA-1, for the module hash. It is here because records/ and the fuzz targets may link no library for it.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace bitwring::records {

std::array<std::uint32_t, 5> sha1(std::string_view message);

} // namespace bitwring::records
