// The assembly family: edits to the tokens of a .ll file, which reach what no bitcode file can hold.
#include "fuzzers/mutators/assembly.h"
#include "fuzzers/mutators/choices.h"
#include "fuzzers/mutators/list.h"
#include "records/schema/schema.h"

#include <algorithm>
#include <span>

namespace bitwring::mutators {
namespace {

using Is = Token::Is;
constexpr std::size_t Nowhere = Assembly::Nowhere;

bool isAmong(const Token &token, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, std::string_view(token.text)) != words.end();
}

/// One of the alternatives that bars divide.
std::string_view pickAlternative(records::Random &random, std::string_view list) {
  for (std::uint64_t skip = random.below(std::ranges::count(list, '|') + 1); skip > 0; --skip)
    list.remove_prefix(list.find('|') + 1);
  return list.substr(0, list.find('|'));
}

/// Escapes what a string or a metadata name cannot hold. The text may have escapes of its own.
std::string escaped(std::string_view text) {
  std::string result;
  for (const unsigned char byte : text)
    if (byte == '\\' || byte == '.' || (byte >= '0' && byte <= '9') || ((byte | 32) >= 'a' && (byte | 32) <= 'z'))
      result += static_cast<char>(byte);
    else
      result += {'\\', "0123456789ABCDEF"[byte >> 4], "0123456789ABCDEF"[byte & 15]};
  return result;
}

bool isLabel(const Assembly &module, std::size_t i) {
  return module.at(i).text.ends_with(':') && module.at(i - 1) == "\n" && module.at(i + 1) == "\n";
}

bool isScalarType(const Token &token) {
  return isAmong(token, {"ptr", "half", "bfloat", "float", "double", "fp128", "x86_fp80", "ppc_fp128"}) ||
         (token.text.size() > 1 && token.text[0] == 'i' && token.text.find_first_not_of("0123456789", 1) == Nowhere);
}

std::string someToken(Assembly &module, char sigil, std::string_view otherwise, TokenRange within = {0, Nowhere}) {
  const std::size_t found = module.pick(
      [&](std::size_t i) {
        const Token &token = module.at(i);
        return token.text[0] == sigil && (token.is == Is::Name || token.is == Is::NodeNumber) &&
               !token.text.starts_with("@llvm.");
      },
      within);
  return found == Nowhere ? std::string(otherwise) : module.at(found).text;
}

struct TypedValue {
  std::string type, value;
  std::string text() const { return type + " " + value; }
};

/// A value of any kind that could be named at the position.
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

/// Fills in a pattern: `V a typed value, `T its type, `O the value alone, `N a number, `A an alignment, `S a string,
/// `K the key of an attribute, `G a global, `M a metadata node and `R a fresh local name.
std::string expand(Assembly &module, std::size_t position, std::string_view pattern) {
  records::Random &random = module.random;
  const TypedValue value = pattern.find('`') == Nowhere ? TypedValue{} : chooseValue(module, position);
  const records::Row &group = records::rowOf(records::Kind::AttributeGroup);
  const std::span<const records::Enumerator> keys = group.fields[*group.fieldIndex("key")].values;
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

bool isGlobalHead(const Assembly &module, std::size_t i) {
  return isAmong(module.at(i), {"define", "declare"}) || (module.at(i) == "=" && module.at(i - 1).text[0] == '@');
}

/// Where a clause may go, and the clauses that may go there.
struct Clauses {
  bool (*follows)(const Assembly &, std::size_t);
  std::string_view patterns;
};

constexpr Clauses ClauseTable[] = {
    {isGlobalHead, "private|internal|available_externally|linkonce|weak|common|appending|extern_weak|linkonce_odr|"
                   "weak_odr|dso_local|dso_preemptable|hidden|protected|dllimport|dllexport|thread_local|"
                   "thread_local(localdynamic)|thread_local(localexec)|unnamed_addr|local_unnamed_addr|"
                   "externally_initialized|cc `N"},
    {[](const Assembly &module, std::size_t i) {
       return module.at(i + 1) == "\n" && module.at(module.lineOf(i).begin).text[0] == '@';
     },
     ", section `S|, partition `S|, comdat|, align `A|, code_model \"tiny\"|, code_model \"large\"|"
     ", no_sanitize_address|, no_sanitize_hwaddress|, sanitize_address_dyninit|, sanitize_memtag|, !k `M|"
     ", !k `M, !k `M|`S=`S|`S"},
    {[](const Assembly &module, std::size_t i) {
       return (module.at(i + 1) == "\n" || (module.at(i + 1) == "{" && module.at(i + 2) == "\n")) &&
              module.at(i) != "{" && isAmong(module.at(module.lineOf(i).begin), {"define", "declare"});
     },
     "unnamed_addr|addrspace(`N)|`S=`S|`S|section `S|partition `S|comdat|align `A|gc `S|prefix `V|prologue `V|"
     "personality `V|!k `M|alignstack(`A)|allocsize(`N)|vscale_range(`A)|vscale_range(`A, `A)|uwtable(sync)|"
     "memory(argmem: read)|allockind(\"alloc\")|`K|`K|`K|`K|`K"},
    {[](const Assembly &module, std::size_t i) {
       return isScalarType(module.at(i)) && isAmong(module.at(i - 1), {"(", ","});
     },
     "`S=`S|`S|align `A|alignstack(`A)|dereferenceable(`N)|dereferenceable_or_null(`N)|byval(`T)|byref(`T)|sret(`T)|"
     "inalloca(`T)|elementtype(`T)|nofpclass(`N)|range(i32 `N, `N)|initializes((`N, `N))|"
     "`K|`K|`K|`K|`K|`K"},
    {[](const Assembly &module, std::size_t i) {
       return module.at(i + 1) == "\n" && startsInstruction(module, module.lineOf(i).begin);
     },
     ", !k `M|, !dbg `M|, !llvm.loop `M|, !prof `M|, !tbaa `M|, align `A|, addrspace(`N)|`K|`S=`S|[ `S(`V) ]|[ `S() ]"},
    {[](const Assembly &module, std::size_t i) {
       return module.at(i).is == Is::Word && module.at(i - 1) == "=" && module.at(i - 2).text[0] == '%';
     },
     "nuw|nsw|exact|disjoint|nneg|samesign|inbounds|nusw|fast|nnan|ninf|nsz|arcp|contract|afn|reassoc|volatile|weak|"
     "inalloca|swifterror|cc `N|addrspace(`N)"},
    {[](const Assembly &module, std::size_t i) {
       return module.at(i + 1).text.starts_with("!DI") ||
              (module.at(i) == "=" && module.at(i - 1).is == Is::NodeNumber);
     },
     "distinct"},
    {[](const Assembly &module, std::size_t i) {
       return module.at(i) == "(" && module.at(i - 1).text.starts_with("!DI");
     },
     "name: `S,|linkageName: `S,|identifier: `S,|source: `S,|line: `N,|column: `N,|size: `N,|align: `N,|offset: `N,|"
     "flags: `N,|spFlags: `N,|arg: `N,|cc: `N,|encoding: `N,|runtimeLang: `N,|dwarfAddressSpace: `N,|"
     "thisAdjustment: -`N,|virtualIndex: `N,|scope: `M,|file: `M,|type: `M,|baseType: `M,|annotations: `M,|"
     "elements: `M,|extraData: `M,|extraData: `V,|templateParams: `M,|isImplicitCode: true,|atomGroup: `N,|"
     "atomRank: `N,|ptrAuthKey: `N,|num_extra_inhabitants: `N,|enumKind: `N,|coroSuspendIdx: `N,"},
};

} // namespace

bool respellString(Assembly &module) {
  const std::size_t chosen = module.pick([&](std::size_t i) {
    return module.at(i).is == Is::String && module.at(i).text.size() > 1 && module.at(i - 1) != "c" &&
           module.at(i - 2) != "datalayout";
  });
  if (chosen == Nowhere)
    return false;
  std::string &text = module.tokens[chosen].text;
  text = '"' + escaped(varyText(module.random, std::string_view(text).substr(1, text.size() - 2), true)) + '"';
  return true;
}

bool respellName(Assembly &module) {
  const std::size_t chosen = module.pick([&](std::size_t i) {
    const Token &token = module.at(i);
    // The parser replaces a misspelt intrinsic in its calls, and leaves any other use dangling.
    return (token.is == Is::Name && token.text[0] != '#' && !token.text.starts_with("@llvm.")) ||
           (token.is == Is::NodeName && module.at(i + 1) != "(");
  });
  if (chosen == Nowhere)
    return false;
  const Token old = module.at(chosen);
  const std::string bare = old.text.substr(1);
  std::string fresh = escaped(varyText(module.random, bare.starts_with('"') ? "n" : bare, old.is == Is::NodeName));
  if (old.is == Is::Name)
    fresh = '"' + fresh + '"';
  for (Token &token : module.tokens)
    if (token == old.text)
      token.text = old.text[0] + fresh;
    else if (old.text[0] == '%' && token == bare + ":")
      token.text = fresh + ":";
  return true;
}

bool respellNumber(Assembly &module) {
  const std::size_t chosen = module.pick([&](std::size_t i) { return module.at(i).is == Is::Number; });
  if (chosen == Nowhere)
    return false;
  // The parser spells a splat out, so a few more digits would make a module of gigabytes.
  if (module.at(chosen - 1) == "<") {
    module.tokens[chosen].text = pickAlternative(module.random, "1|2|3|8|63|64|65|255|256|1025");
    return true;
  }
  const bool aligns = module.at(chosen - 1) == "align" || module.at(chosen - 2) == "alignstack";
  module.tokens[chosen].text = expand(module, chosen, aligns ? "`A" : module.random.oneIn(8) ? "-`N" : "`N");
  return true;
}

bool respellType(Assembly &module) {
  const std::size_t chosen = module.pick([&](std::size_t i) { return isScalarType(module.at(i)); });
  if (chosen == Nowhere)
    return false;
  const std::string old = module.at(chosen).text;
  const std::string fresh = expand(module, chosen,
                                   pickAlternative(module.random, old == "ptr"    ? "ptr addrspace(`N)|<2 x ptr>|`T"
                                                                  : old[0] == 'i' ? "i1|i7|i64|i65|i128|i`N|`T"
                                                                                  : "half|bfloat|float|double|`T"));
  for (Token &token : module.tokens)
    if (token == old)
      token.text = fresh;
  return true;
}

bool respellReference(Assembly &module) {
  const std::size_t chosen = module.pick([&](std::size_t i) {
    return (module.at(i).is == Is::Name || module.at(i).is == Is::NodeNumber) && module.at(i + 1) != "=" &&
           !isAmong(module.at(module.lineOf(i).begin), {"define", "declare"});
  });
  if (chosen == Nowhere)
    return false;
  const char sigil = module.at(chosen).text[0];
  if (sigil == '!' && module.random.oneIn(2))
    module.replace({chosen, chosen + 1},
                   expand(module, chosen, pickAlternative(module.random, "null|!`S|!{}|`V|!{`V}")));
  else
    module.tokens[chosen].text =
        someToken(module, sigil, "undef", sigil == '%' ? module.functionOf(chosen) : TokenRange{0, Nowhere});
  return true;
}

bool spellOperand(Assembly &module) {
  // Any type goes in the arguments of a call or a pad, in a bundle and in a tuple.
  const std::size_t open = module.pick([&](std::size_t i) {
    const Token &before = module.at(i - 1);
    return (module.at(i) == "(" && (before.is == Is::Name || before.is == Is::String || before == "!DIArgList") &&
            module.at(module.lineOf(i).begin).spaced) ||
           (module.at(i) == "[" && module.at(i - 2) == "within") || (module.at(i) == "{" && before == "!");
  });
  if (open == Nowhere)
    return false;
  TokenRange element = module.elementAt(open + 1);
  while (module.at(element.end) == "," && !module.random.oneIn(3))
    element = module.elementAt(element.end + 1);
  const std::string value = chooseValue(module, open).text();
  if (element.begin == element.end || module.random.oneIn(2))
    module.replace(element, value);
  else
    module.insert(element.end, ", " + value);
  return true;
}

bool spellInstruction(Assembly &module) {
  const std::size_t before = module.pick([&](std::size_t i) { return startsInstruction(module, i); });
  if (before == Nowhere)
    return false;
  const std::string_view pattern = pickAlternative(
      module.random,
      "call void `G(`V)|call void (...) `G(`V)|call void `G() [ `S(`V) ]|`R = call `T `G()|call void asm `S, \"X\"(`V)|"
      "`R = freeze `V|`R = select i1 poison, `V, `V|`R = bitcast `V to `T|`R = icmp eq `V, `O|store `V, ptr `G|"
      "`R = load `T, ptr `G|`R = alloca `T|`R = alloca `T, i65 `N, addrspace(`N)|`R = va_arg `V, `T|"
      "`R = insertvalue { `T } poison, `V, 0|`R = getelementptr `T, ptr `G|fence syncscope(`S) acquire|"
      "`R = atomicrmw xchg ptr `G, `V syncscope(`S) seq_cst, align `A|#dbg_value(`V, `M, !DIExpression(), `M)");
  module.insert(before, expand(module, before, pattern) + "\n");
  return true;
}

bool spellClause(Assembly &module) {
  const Clauses clauses = module.random.pick(ClauseTable);
  std::size_t after = module.pick([&](std::size_t i) { return module.at(i) != "\n" && clauses.follows(module, i); });
  if (after == Nowhere)
    return false;
  // The parser wants keywords in its own order, so try a place among those that are there.
  while (clauses.follows == isGlobalHead && module.at(after + 2).is == Is::Word && module.random.oneIn(2))
    ++after;
  module.insert(after + 1, expand(module, after, pickAlternative(module.random, clauses.patterns)));
  return true;
}

bool spliceTokens(Assembly &module) {
  const Assembly source(module.donor ? *module.donor : module.tokens, module.random);
  // Two runs that lie between the same tokens are likely to be the same thing to the parser.
  for (int tries = 0; tries < 20 && !source.tokens.empty(); ++tries) {
    const std::size_t begin = module.random.below(source.tokens.size());
    const std::size_t end = module.random.oneIn(2) ? source.elementAt(begin).end : begin + module.random.between(1, 3);
    const std::size_t replaced = module.random.below(3);
    const auto endAt = [&](std::size_t i) { return replaced == 2 ? module.elementAt(i).end : i + replaced; };
    const auto alike = [](const Token &a, const Token &b) {
      return a.is == b.is && (a.is == Is::Word || a.is == Is::Mark ? a.text == b.text : a.text[0] == b.text[0]);
    };
    const std::size_t place = module.pick([&](std::size_t i) {
      return alike(module.at(i - 1), source.at(begin - 1)) && module.at(i) != source.at(begin).text &&
             endAt(i) < module.tokens.size() && alike(module.at(endAt(i)), source.at(end));
    });
    if (place != Nowhere && begin != end) {
      module.replace({place, endAt(place)}, source.text({begin, end}));
      return true;
    }
  }
  return false;
}

bool dropTokens(Assembly &module) {
  if (module.tokens.empty())
    return false;
  const std::size_t chosen = module.random.below(module.tokens.size());
  const TokenRange line = module.lineOf(chosen), function = module.functionOf(chosen);
  if (function.end && (line.begin == function.begin || module.at(line.begin) == "}"))
    module.replace(function, "");
  else if (module.at(chosen) == ",")
    module.replace({chosen, module.elementAt(chosen + 1).end}, "");
  else if (module.at(chosen).is == Is::Word && module.at(chosen + 1).is == Is::Word)
    module.replace({chosen, chosen + 1}, "");
  else
    module.replace({line.begin, std::min(line.end + 1, module.tokens.size())}, "");
  return true;
}

} // namespace bitwring::mutators
