// Puts a few lines of the text form into a module that has the types, constants and nodes that most cases need.
#pragma once

#include <regex>
#include <sstream>
#include <string>

namespace bitwring::oracle {

/// Indented lines are the body of @f, which gets the attribute group `#a`. `%c = $type RECORD` is a constant, and the
/// node `!it` is kept alive. Every other line goes to the block that its record belongs in.
inline std::string framed(const std::string &lines) {
  const auto take = [&](const char *pattern, const char *format = "$&") {
    const std::regex wanted(pattern);
    std::string found;
    std::istringstream all(lines);
    for (std::string line; std::getline(all, line);)
      if (std::regex_match(line, wanted))
        found += std::regex_replace(line, wanted, format, std::regex_constants::format_first_only) + "\n";
    return found;
  };
  const auto has = [&](const char *label) { return !take((std::string(label) + " = .*").c_str()).empty(); };
  const std::string body = take(" +[^ ].*"), symbols = take(" +(symbols \\{|name .*|\\})");

  std::string text = R"(bitwring-text 1
module {
version 2
types {
count
$void = void
$i1 = integer 1
$i8 = integer 8
$i32 = integer 32
$i64 = integer 64
$i128 = integer 128
$float = float
$ptr = pointer 0
$node = metadata
$pair = struct members=[$i32 $i32]
$proc = function result=$void
$takesNode = function result=$void parameters=[$node]
$fn = function result=$void parameters=[$i32 $ptr $float $i32]
)" + take("\\$.*") + "}\nattribute_groups {\n" +
                     take("#\\w+ = group .*") + "}\nattribute_lists {\n" +
                     (has("#a") ? "#attributes = list [#a]\n" : "") + take("#\\w+ = list.*") + "}\n" +
                     take("(triple|datalayout|asm|#\\w+ = (comdat|section)) .*") + R"(
@g = variable name="g" type=$i32 flags=explicitType
@h = function name="h" type=$proc declaration=1
)";
  if (!has("@f"))
    text += std::string("@f = function name=\"f\" type=$fn") + (body.empty() ? " declaration=1" : "") +
            (has("#a") ? " attributes=#attributes\n" : "\n");
  text += take("@.*") + R"(constants {
set_type $i1
%true = integer -1
set_type $i64
%zero = null
set_type $i32
%one = integer 1
%two = integer 2
%three = integer 3
)" + take("(%\\w+) = (\\$\\w+) (.*)", "set_type $2\n$1 = $3") +
          R"(}
metadata_kinds {
#dbg = kind name="dbg"
#tbaa = kind name="tbaa"
#note = kind name="note"
)" + take("#\\w+ = kind .*") +
          R"(}
metadata {
!word = string "word"
!versionKey = string "Debug Info Version"
!zero = value type=$i64 value=%zero
!one = value type=$i32 value=%one
!two = value type=$i32 value=%two
!three = value type=$i32 value=%three
!empty = tuple []
!version = tuple [!two !versionKey !three]
!scope = DISubprogram header=distinct|hasUnit|hasSpFlags
)" + take("(!|name|global_attachment).*") +
          (has("!it") ? "name \"keep\"\nnamed [!it]\n" : "") + "}\nbundle_tags {\n" + take("#\\w+ = tag .*") + "}\n";
  if (!body.empty())
    text += "body @f {\n%n = argument\n%p = argument\n%x = argument\n%m = argument\ndeclare_blocks\n^entry:\n" +
            body.substr(0, body.size() - symbols.size()) + "ret\n" + symbols + "attachments {\n" +
            take("attachment .*") + "}\n}\n";
  return text + "}\n";
}

} // namespace bitwring::oracle
