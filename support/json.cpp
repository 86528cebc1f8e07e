// Reads a JSON file of ours.
#include "support/json.h"

#include "support/reading.h"
#include "support/text.h"

namespace bitwring::support {

llvm::Expected<llvm::json::Object> readJsonFile(const std::string &path) {
  llvm::Expected<std::string> bytes = readOwnFile(path);
  if (!bytes)
    return bytes.takeError();
  llvm::Expected<llvm::json::Value> value = llvm::json::parse(decodeText(*bytes));
  if (!value)
    return llvm::createStringError(path + ": " + llvm::toString(value.takeError()));
  llvm::json::Object *object = value->getAsObject();
  if (!object || object->getInteger("format") != JsonFormat)
    return llvm::createStringError(path + ": not in a format that this version of bitwring writes");
  return std::move(*object);
}

} // namespace bitwring::support
