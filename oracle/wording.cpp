// Names records, and quotes text.
#include "oracle/wording.h"

#include "records/graph/describe.h"

namespace bitwring::oracle {

std::string labelOf(const records::Graph &graph, records::NodeId node) {
  using records::BlockId;
  const records::Row &row = graph.row(node);
  const BlockId block = isBlock(row.kind) ? BlockId::File : blockOf(row.kind);
  const char *prefix = block == BlockId::Types                                                 ? "type-"
                       : block == BlockId::Constants                                           ? "constant-"
                       : block == BlockId::AttributeGroups || block == BlockId::AttributeLists ? "attribute-"
                       : block == BlockId::Metadata && row.name.find("DI") == row.name.npos    ? "metadata-"
                                                                                               : "";
  return prefix + std::string(row.name);
}

std::string locate(const records::Graph &graph, records::NodeId node) {
  const records::Place place = placeOf(graph, node);
  const bool isNumbered = graph.number(node) != records::Graph::NoNumber;
  return (place.function.empty() ? "" : "in " + place.function + ", ") +
         (isNumbered ? describeNode(graph, node) : std::string(graph.row(node).name)) +
         (place.bit == 0 ? "" : " at bit " + std::to_string(place.bit));
}

std::string inQuotes(std::string_view text) {
  constexpr std::size_t Most = 80;
  constexpr std::string_view Digits = "0123456789ABCDEF";
  std::string escaped = "\"";
  for (const unsigned char byte : text.substr(0, Most))
    if (byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\')
      escaped += static_cast<char>(byte);
    else
      escaped += {'\\', Digits[byte >> 4], Digits[byte & 15]};
  return escaped + (text.size() > Most ? "\"..." : "\"");
}

} // namespace bitwring::oracle
