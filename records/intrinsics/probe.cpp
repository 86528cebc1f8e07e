// Builds a probe from the signature that the table gives.
#include "records/intrinsics/probe.h"

#include "records/diff/diff.h"
#include "records/edits/builder.h"
#include "records/edits/facts.h"
#include "records/graph/attributes.h"
#include "records/graph/describe.h"

#include <charconv>

namespace bitwring::records {
namespace {

constexpr char Immediate = '#', Mask = '?';

std::vector<std::string_view> parametersOf(std::string_view signature) {
  std::vector<std::string_view> parameters;
  for (std::size_t at = signature.find('(') + 1, end = 0; at + 1 < signature.size(); at = end + 1) {
    end = signature.find_first_of(",)", at);
    parameters.push_back(signature.substr(at, end - at));
  }
  return parameters;
}

std::uint64_t takeNumber(std::string_view &rest) {
  std::uint64_t number = 0;
  rest.remove_prefix(std::from_chars(rest.data(), rest.data() + rest.size(), number).ptr - rest.data());
  return number;
}

bool isConstantIn(std::string_view parameter, unsigned variant) {
  return parameter.front() == Immediate || (parameter.front() == Mask && variant == FullMaskVariant);
}

/// The first immediate mostly chooses a lane, a shift or a predicate. Later ones are often a rounding mode, of which 4
/// is the default.
std::uint64_t immediateAt(unsigned place, unsigned variant, bool isBit) {
  constexpr std::uint64_t First[VariantCount] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 17, 27, 40, 0x99, 0xE6, 4, 0};
  constexpr std::uint64_t Later[VariantCount] = {0, 1, 4, 4, 4, 4, 2, 4, 8, 4, 8, 3, 4, 4, 4, 0};
  if (isBit)
    return variant == TrimmedVariant ? 0 : variant >> place & 1;
  return place == 0 ? First[variant] : Later[variant];
}

Graph emptyModule(Release release) {
  Graph graph;
  const NodeId identification = graph.add(Kind::IdentificationBlock, {}), module = graph.add(Kind::ModuleBlock, {});
  const std::string producer = "LLVM" + release.text() + (release.major < 4 ? ".0" : ".0.0");
  graph.append(graph.root(), identification);
  graph.append(identification, graph.add(Kind::Producer, {graph.addText(0, producer)}));
  graph.append(identification, graph.add(Kind::Epoch, {Operand::makeNumber(0, 0)}));
  graph.append(graph.root(), module);
  graph.append(module, graph.add(Kind::Version, {Operand::makeNumber(0, release < Release{5} ? 1 : 2)}));
  graph.append(module, graph.add(Kind::TypesBlock, {}));
  return graph;
}

class ProbeBuilder : Builder {
public:
  ProbeBuilder(Graph &subject, const RetiredIntrinsic &probed)
      : Builder(subject), intrinsic(probed), parameters(parametersOf(probed.signature)) {}

  void run() {
    std::string_view rest = intrinsic.signature;
    result = takeType(rest);
    for (std::string_view parameter : parameters) {
      parameter.remove_prefix(parameter.front() == Immediate || parameter.front() == Mask);
      parameterTypes.push_back(takeType(parameter));
    }
    callee = addFunction(intrinsic.name, parameterTypes, true);
    for (unsigned variant = 0; variant < VariantCount; ++variant)
      if ((intrinsic.variants >> variant & 1) != 0)
        addVariant(variant);
    // A reader of a file with no offsets must have met the names by the first body.
    if (symbols != NodeId::None)
      graph.append(graph.module(), symbols);
    for (const NodeId body : bodies)
      graph.append(graph.module(), body);
  }

private:
  NodeId takeType(std::string_view &rest) {
    const auto take = [&](std::string_view word) {
      const bool isThere = rest.starts_with(word);
      rest.remove_prefix(isThere ? word.size() : 0);
      return isThere;
    };
    constexpr std::pair<std::string_view, Kind> Plain[] = {
        {"void", Kind::TypeVoid},     {"f16", Kind::TypeHalf},         {"bf16", Kind::TypeBFloat},
        {"f32", Kind::TypeFloat},     {"f64", Kind::TypeDouble},       {"f80", Kind::TypeX86Fp80},
        {"f128", Kind::TypeFp128},    {"ppcf128", Kind::TypePpcFp128}, {"x86mmx", Kind::TypeX86Mmx},
        {"x86amx", Kind::TypeX86Amx}, {"token", Kind::TypeToken}};
    for (const auto &[word, kind] : Plain)
      if (take(word))
        return type(kind);
    if (take("{")) {
      Givens members;
      for (; !take("}"); take(";"))
        members.emplace_back(FieldId::Members, takeType(rest));
      return type(Kind::TypeStruct, members);
    }
    const bool scales = take("nx"), isVector = take("v"), isPointer = take("p");
    take("i");
    const std::uint64_t number = takeNumber(rest);
    if (isVector) {
      Givens shape = {{FieldId::Length, number}, {FieldId::Element, takeType(rest)}};
      if (scales)
        shape.emplace_back(FieldId::Scalable, 1);
      return type(Kind::TypeVector, shape);
    }
    if (!isPointer)
      return integerType(number);
    const NodeId to = takeType(rest);
    return pointerType(to, number);
  }

  NodeId addFunction(std::string_view name, const std::vector<NodeId> &taken, bool isDeclaration) {
    Givens signature = {{FieldId::Result, result}};
    for (const NodeId parameter : taken)
      signature.emplace_back(FieldId::Parameters, parameter);
    const NodeId function = place(make(Kind::Function, {{FieldId::Name, text(name)},
                                                        {FieldId::Type, type(Kind::TypeFunction, signature)},
                                                        {FieldId::Declaration, isDeclaration}}));
    if (graph.version() < 2) {
      if (symbols == NodeId::None)
        symbols = graph.add(Kind::ValueSymbolsBlock, {});
      graph.append(symbols, make(Kind::ValueName, {{FieldId::Value, function}, {FieldId::Name, text(name)}}));
    }
    return function;
  }

  NodeId constantOf(NodeId of, std::uint64_t value) {
    const std::uint64_t spare = 64 - std::clamp<std::uint64_t>(scalarBits(graph, of), 1, 64);
    return integer(of, graph.kind(of) == Kind::TypeInteger ? static_cast<std::int64_t>(value << spare) >> spare : 0);
  }

  void addVariant(unsigned variant) {
    const NodeId body = graph.add(Kind::FunctionBlock, {});
    const std::vector<std::uint64_t> immediates = immediatesOf(intrinsic, variant);
    auto immediate = immediates.begin();
    std::vector<NodeId> taken;
    Givens call = {{FieldId::FunctionType, graph.linkOf(callee, FieldId::Type)}, {FieldId::Callee, callee}};
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      if (isConstantIn(parameters[i], variant)) {
        call.emplace_back(FieldId::Arguments, constantOf(parameterTypes[i], *immediate++));
        continue;
      }
      taken.push_back(parameterTypes[i]);
      graph.append(body, graph.add(Kind::Argument, {}, taken.back()));
      call.emplace_back(FieldId::Arguments, graph.children(body).back());
    }
    const NodeId function = addFunction(probeFunctionName(variant), taken, false);
    graph.setOperands(body, std::array{Operand::makeLink(0, function)});
    graph.append(body, graph.add(Kind::BasicBlock, {}));
    addCall(body, std::move(call), variant == TrimmedVariant ? intrinsic.kept : 0);
    bodies.push_back(body);
  }

  void addCall(NodeId body, Givens givens, unsigned trimmings) {
    constexpr std::uint64_t Tail = 1, ExplicitType = 1 << 15, HasFastMath = 1 << 17, NoSignedZeros = 8;
    const bool isFast = (trimmings & trimming::FastMath) != 0 && isFloat(graph, result);
    givens.emplace_back(FieldId::Flags,
                        ExplicitType | ((trimmings & trimming::Tail) != 0 ? Tail : 0) | (isFast ? HasFastMath : 0));
    givens.emplace_back(FieldId::FastMath, NoSignedZeros);
    if ((trimmings & trimming::Attributes) != 0)
      givens.emplace_back(FieldId::Attributes, someAttributes());
    if ((trimmings & trimming::Bundles) != 0)
      graph.append(body, make(Kind::OperandBundle, {{FieldId::Tag, tableEntry(Kind::BundleTag, "probe")}}));
    const NodeId call = make(Kind::Call, givens, result);
    graph.append(body, call);
    graph.append(body, make(Kind::Ret, graph.isValue(call) ? Givens{{FieldId::Value, call}} : Givens()));
    if ((trimmings & trimming::Attachments) != 0)
      place(make(Kind::Attachment, {{FieldId::Instruction, call},
                                    {FieldId::Kinds, tableEntry(Kind::MdKind, "probe")},
                                    {FieldId::Nodes, place(make(Kind::MdTuple))}}),
            body);
  }

  NodeId someAttributes() {
    const auto flagAt = [&](std::uint64_t slot, std::string_view key) {
      return place(
          make(Kind::AttributeGroup, {{FieldId::Slot, slot},
                                      {FieldId::Form, static_cast<unsigned>(AttributeForm::Flag)},
                                      {FieldId::Key, valueOf(rowOf(Kind::AttributeGroup), FieldId::Key, key)}}));
    };
    Givens groups = {{FieldId::Groups, flagAt(FunctionSlot, "cold")}};
    for (std::size_t i = 0; i < parameterTypes.size(); ++i)
      if (addressSpace(graph, parameterTypes[i]))
        groups.emplace_back(FieldId::Groups, flagAt(i + 1, "nonnull"));
    return place(make(Kind::AttributeList, groups));
  }

  const RetiredIntrinsic &intrinsic;
  const std::vector<std::string_view> parameters;
  std::vector<NodeId> parameterTypes, bodies;
  NodeId result = NodeId::None, callee = NodeId::None, symbols = NodeId::None;
};

} // namespace

std::string probeFunctionName(unsigned variant) { return "probe." + std::to_string(variant); }

std::vector<std::uint64_t> immediatesOf(const RetiredIntrinsic &intrinsic, unsigned variant) {
  std::vector<std::uint64_t> values;
  unsigned place = 0;
  for (const std::string_view parameter : parametersOf(intrinsic.signature))
    if (isConstantIn(parameter, variant))
      values.push_back(parameter.front() == Mask ? ~std::uint64_t{0}
                       : parameter == "#token"   ? 0
                                                 : immediateAt(place++, variant, parameter == "#i1"));
  return values;
}

Graph makeProbe(const RetiredIntrinsic &intrinsic) {
  Graph graph = emptyModule(intrinsic.last);
  ProbeBuilder(graph, intrinsic).run();
  return graph;
}

const RetiredIntrinsic *probedBy(const Graph &graph) {
  const std::optional<Release> producer = releaseOfProducer(graph.producer());
  const NodeId first = graph.child(graph.module(), Kind::Function);
  if (!producer || first == NodeId::None || !isReserved(graph, first))
    return nullptr;
  const RetiredIntrinsic *intrinsic = findRetired(nameOfGlobal(graph, first), *producer);
  return intrinsic && intrinsic->variants != 0 && intrinsic->last == producer &&
                 diff(graph, makeProbe(*intrinsic), {.limit = 1}).empty()
             ? intrinsic
             : nullptr;
}

} // namespace bitwring::records
