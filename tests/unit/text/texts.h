// Modules in the text form, and edits to them, for the tests of this folder.
#pragma once

#include "records/text/text.h"

#include <gtest/gtest.h>

namespace bitwring::records {

inline std::string assembled(std::string_view text) {
  Assembled result = assemble(text);
  EXPECT_FALSE(result.error) << result.error->text();
  return std::move(result.bytes);
}

inline std::string edited(std::string text, std::string_view from, std::string_view to) {
  const std::size_t position = text.find(from);
  EXPECT_NE(position, std::string::npos) << from;
  return position == std::string::npos ? text : text.replace(position, from.size(), to);
}

/// What comes before the module in a file of this producer.
inline std::string writtenBy(const std::string &producer) {
  return "bitwring-text 1\nidentification {\n  producer \"" + producer + "\"\n  epoch 0\n}\n";
}

inline const std::string Sum = R"(bitwring-text 1
module {
  version 2
  types {
    count
    $i32 = integer 32
    $void = void
    $sum = function result=$i32 parameters=[$i32 $i32]
    $log = function variadic=1 result=$void parameters=[$i32]
    $ptr = pointer 0
  }
  attribute_groups {
    #plain = group slot=0xffffffff (form=flag key=nounwind) (form=pair name="cpu" text="any")
  }
  attribute_lists {
    #attributes = list [#plain]
  }
  @sum = function name="sum" type=$sum attributes=#attributes
  @log = function name="log" type=$log declaration=1
  constants {
    set_type $i32
    %one = integer 1
    %two = integer 2
  }
  metadata {
    !word = string "word"
    !left = distinct_tuple [!right !word]
    !right = tuple [!left none]
    name "notes"
    named [!left]
  }
  body @sum {
    %a = argument
    %b = argument
    declare_blocks
  ^entry:
    %c = binop lhs=%a rhs=%b opcode=add flags=2
    %d = binop lhs=%c rhs=%one opcode=mul
    call flags=explicitType functionType=$log callee=@log arguments=[%two %d]
    ret %d
  }
}
)";

} // namespace bitwring::records
