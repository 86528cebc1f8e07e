// Reads a JSON file of ours.
#include "triage/json.h"

#include "inputs/inputs.h"
#include "support/text.h"

namespace bitwring::triage {

llvm::Expected<llvm::json::Object> readJsonFile(const std::string &path) {
  llvm::Expected<std::string> bytes = inputs::readOwnFile(path);
  if (!bytes)
    return bytes.takeError();
  llvm::Expected<llvm::json::Value> value = llvm::json::parse(support::decodeText(*bytes));
  if (!value)
    return llvm::createStringError(path + ": " + llvm::toString(value.takeError()));
  llvm::json::Object *object = value->getAsObject();
  if (!object || object->getInteger("format") != JsonFormat)
    return llvm::createStringError(path + ": not in a format that this version of bitwring writes");
  return std::move(*object);
}

} // namespace bitwring::triage
