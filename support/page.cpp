// Fills Mustache templates from JSON, inside the shared frame.
#include "support/page.h"

#include "support/embedded_file.h"
#include "support/terminal.h"

#include "llvm/Support/FormatVariadic.h"

#include <kainjow/mustache.hpp>
#include <span>

namespace bitwring {
std::span<const EmbeddedFile> embeddedPageParts();
} // namespace bitwring

namespace bitwring::support {
namespace {

namespace mustache = kainjow::mustache;

mustache::data convert(const llvm::json::Value &value) {
  if (const llvm::json::Object *object = value.getAsObject()) {
    mustache::data members;
    for (const auto &member : *object)
      members.set(member.first.str(), convert(member.second));
    return members;
  }
  if (const llvm::json::Array *array = value.getAsArray()) {
    mustache::data elements(mustache::data::type::list);
    for (const llvm::json::Value &element : *array)
      elements.push_back(convert(element));
    return elements;
  }
  if (const std::optional<llvm::StringRef> text = value.getAsString(); text && !text->empty())
    return printable(*text);
  if (value.getAsNumber())
    return llvm::formatv("{0}", value).str();
  return value.getAsBoolean().value_or(false);
}

} // namespace

std::string renderPage(std::string_view title, std::string_view body, const llvm::json::Value &data) {
  mustache::data parts;
  for (const EmbeddedFile &file : embeddedPageParts())
    parts.set(std::string(file.name.substr(0, file.name.find('.'))), std::string(file.contents));
  parts.set("title", printable(title));
  parts.set("body", mustache::mustache(std::string(body)).render(convert(data)));
  return mustache::mustache(parts.get("frame")->string_value()).render(parts);
}

} // namespace bitwring::support
