// Chooses values, and fills patterns with them.
#include "fuzzers/mutators/support/spelling.h"

#include "records/schema/field_id.h"

namespace bitwring::mutators {
namespace {

bool isLabel(const Assembly &module, std::size_t i) {
  return module.at(i).text.ends_with(':') && module.at(i - 1) == "\n" && module.at(i + 1) == "\n";
}

} // namespace

bool isAmong(const Token &token, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, std::string_view(token.text)) != words.end();
}

std::string_view pickAlternative(records::Random &random, std::string_view list) {
  for (std::uint64_t skip = random.below(std::ranges::count(list, '|') + 1); skip > 0; --skip)
    list.remove_prefix(list.find('|') + 1);
  return list.substr(0, list.find('|'));
}

std::string escaped(std::string_view text) {
  std::string result;
  for (const unsigned char byte : text)
    if (byte == '\\' || byte == '.' || (byte >= '0' && byte <= '9') || ((byte | 32) >= 'a' && (byte | 32) <= 'z'))
      result += static_cast<char>(byte);
    else
      result += {'\\', "0123456789ABCDEF"[byte >> 4], "0123456789ABCDEF"[byte & 15]};
  return result;
}

bool isScalarType(const Token &token) {
  return isAmong(token, {"ptr", "half", "bfloat", "float", "double", "fp128", "x86_fp80", "ppc_fp128"}) ||
         (token.text.size() > 1 && token.text[0] == 'i' && token.text.find_first_not_of("0123456789", 1) == Nowhere);
}

std::string someToken(Assembly &module, char sigil, std::string_view otherwise, TokenRange within) {
  const std::size_t found = module.pick(
      [&](std::size_t i) {
        const Token &token = module.at(i);
        return token.text[0] == sigil && (token.is == Is::Name || token.is == Is::NodeNumber) &&
               !token.text.starts_with("@llvm.");
      },
      within);
  return found == Nowhere ? std::string(otherwise) : module.at(found).text;
}

TypedValue chooseValue(Assembly &module, std::size_t position) {
  records::Random &random = module.random;
  const TokenRange function = module.functionOf(position);
  const auto blockOf = [&](TokenRange body) {
    const std::size_t label =
        module.pick([&](std::size_t i) { return isLabel(module, i) && module.at(i - 2) != "{"; }, body);
    return label == Nowhere ? std::string() : "%" + module.at(label).text.substr(0, module.at(label).text.size() - 1);
  };
  switch (random.below(9)) {
  case 0:
  case 1:
    if (const std::string block = blockOf(function); !block.empty())
      return {"label", block};
    break;
  case 2:
    return {"metadata", random.oneIn(3) ? "!\"" + escaped(chooseName(random)) + "\"" : someToken(module, '!', "!{}")};
  case 3: {
    const bool listed = random.oneIn(3);
    const std::string inner = chooseValue(module, position).text();
    return {"metadata", listed ? "!DIArgList(" + inner + ")" : inner};
  }
  case 4: {
    const std::string_view prefix = pickAlternative(random, "||no_cfi |dso_local_equivalent ");
    return {"ptr", std::string(prefix) + someToken(module, '@', "null")};
  }
  case 5: {
    const TokenRange owner = module.functionOf(module.pick([&](std::size_t i) { return isLabel(module, i); }));
    if (const std::string block = blockOf(owner); !block.empty())
      return {"ptr", "blockaddress(" + someToken(module, '@', "", module.lineOf(owner.begin)) + ", " + block + ")"};
    break;
  }
  case 6: {
    const std::size_t type =
        module.pick([&](std::size_t i) { return isScalarType(module.at(i)) && module.at(i + 1).text[0] == '%'; },
                    {function.begin, function.end ? position : 0});
    if (type != Nowhere)
      return {module.at(type).text, module.at(type + 1).text};
    break;
  }
  default:
    break;
  }
  const std::string_view type = pickAlternative(
      random, "i1|i32|i65|token|ptr|ptr addrspace(16777215)|half|ppc_fp128|{}|<{}>|[0 x i8]|[2 x {}]|<1 x ptr>|"
              "<vscale x 2 x i1>|x86_amx|target(\"t\")|target(\"spirv.Event\")|{ token }|{ <vscale x 1 x i8> }|label");
  return {std::string(type), std::string(pickAlternative(random, "undef|poison|zeroinitializer"))};
}

std::string expand(Assembly &module, std::size_t position, std::string_view pattern) {
  records::Random &random = module.random;
  const TypedValue value = pattern.find('`') == Nowhere ? TypedValue{} : chooseValue(module, position);
  const records::Row &group = records::rowOf(records::Kind::AttributeGroup);
  const std::span<const records::Enumerator> keys = group.fields[*group.fieldIndex(records::FieldId::Key)].values;
  std::string result;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] != '`') {
      result += pattern[i];
      continue;
    }
    switch (pattern[++i]) {
      // clang-format off
    case 'V': result += value.text(); break;
    case 'T': result += value.type; break;
    case 'O': result += value.value; break;
    case 'N': result += std::to_string(chooseNumber(random, random.pick({0xFFFFULL, 0xFFFFFFULL, 0xFFFFFFFFULL, ~0ULL}))); break;
    case 'A': result += std::to_string(std::uint64_t{1} << chooseNumber(random, 32)); break;
    case 'S': result += '"' + escaped(varyText(random, "s", true)) + '"'; break;
    case 'K': result += random.pick(keys).name; break;
    case 'G': result += someToken(module, '@', "null"); break;
    case 'M': result += someToken(module, '!', "!{}"); break;
    default: result += "%v" + std::to_string(random.below(100000));
      // clang-format on
    }
  }
  return result;
}

bool startsInstruction(const Assembly &module, std::size_t i) {
  if (module.at(i - 1) != "\n" || !module.at(i).spaced)
    return false;
  const Token &opcode = module.at(module.at(i + 1) == "=" ? i + 2 : i);
  return opcode.is == Is::Word && !isScalarType(opcode) &&
         !isAmong(opcode,
                  {"phi", "landingpad", "catchpad", "cleanuppad", "catchswitch", "to", "catch", "cleanup", "filter"});
}

} // namespace bitwring::mutators
