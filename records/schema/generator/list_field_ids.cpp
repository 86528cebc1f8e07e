// The build's tool that writes records/schema/field_id.h, so that a row is all that a new field needs.
// Usage: list_field_ids OUTPUT
#include "records/schema/schema.h"

#include <cctype>
#include <fstream>

int main(int count, char **arguments) {
  if (count != 2)
    return 2;
  std::ofstream header(arguments[1]);
  header << "// Generated from the schema's rows.\n#pragma once\n\n#include \"records/schema/schema.h\"\n\n"
            "namespace bitwring::records {\n\nenum class FieldId : std::uint16_t {\n  None,\n";
  for (const std::string_view name : bitwring::records::fieldNames().subspan(1))
    header << "  " << static_cast<char>(std::toupper(name.front())) << name.substr(1) << ",\n";
  header << "};\n\n} // namespace bitwring::records\n";
  header.close();
  return header ? 0 : 1;
}
