// The words in which the *_fields.cpp files spell the bindings.
//
//   BIND(LoadInst, Volatile, it.isVolatile());
//
// A row holds for each kind of record whose class derives from the one named, and which has the field. Where the
// expression does not compile, as with a getter of a later release, the row is left out. The first row for a field
// stands.
#pragma once

#include "oracle/bindings/bindings.h"

#include "llvm/IR/Attributes.h"
#include "llvm/IR/Comdat.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Metadata.h"
#include "llvm/Support/Alignment.h"
#include "llvm/Support/AtomicOrdering.h"

#include <ranges>
#include <tuple>

namespace bitwring::oracle::bindings {

class Table {
public:
  Table();
  /// Does nothing where the kind has no such field or part, or has it bound already.
  void add(Kind kind, FieldId id, Getter getter);

  /// By row, then by field.
  std::vector<std::vector<Binding>> byRow;
};

void bindTypes(Table &table);
void bindGlobals(Table &table);
void bindConstants(Table &table);
void bindInstructions(Table &table);
void bindMetadata(Table &table);
void bindOthers(Table &table);

// What a getter may give, beside numbers, texts, and the optionals and ranges of all these.
void hold(HeldList &into, const Held &held);
void hold(HeldList &into, const llvm::Type *type);
/// Sees blocks and wrapped metadata for what they are.
void hold(HeldList &into, const llvm::Value *value);
void hold(HeldList &into, const llvm::Metadata *metadata);
void hold(HeldList &into, const llvm::Comdat *comdat);
void hold(HeldList &into, llvm::AttributeList list);
void hold(HeldList &into, llvm::AttributeSet group);
void hold(HeldList &into, llvm::Align alignment);
void hold(HeldList &into, llvm::AtomicOrdering ordering);
/// Its words, up to the last that is not zero.
void hold(HeldList &into, const llvm::APInt &value);
/// As Coding::Range has it.
void hold(HeldList &into, const llvm::ConstantRange &range);
/// The same without the width.
void holdBounds(HeldList &into, const llvm::ConstantRange &range);
/// As Coding::WideInt has it.
HeldList withLength(const llvm::APInt &value);

template <typename T> void holdAny(HeldList &into, const T &value) {
  if constexpr (requires { value.has_value(); }) {
    if (value)
      holdAny(into, *value);
  } else if constexpr (std::is_integral_v<T> || (std::is_enum_v<T> && !std::is_same_v<T, llvm::AtomicOrdering>)) {
    into.push_back({.number = static_cast<std::uint64_t>(value)});
  } else if constexpr (requires { hold(into, value); }) {
    hold(into, value);
  } else if constexpr (std::is_convertible_v<T, llvm::StringRef>) {
    into.push_back({.text = llvm::StringRef(value)});
  } else {
    for (const auto &each : value)
      holdAny(into, each);
  }
}

/// The name at an enumerator's position, for LLVM's enumerations that count from zero.
template <typename Enum> std::string_view nameAt(Enum value, std::initializer_list<std::string_view> names) {
  return static_cast<std::size_t>(value) < names.size() ? names.begin()[static_cast<std::size_t>(value)] : "";
}

/// The schema names the floating-point operators after the integer ones whose numbers they share.
std::string_view opcodeName(unsigned opcode);

/// A class of LLVM's, and the kinds of record that it is written as.
template <typename Class> struct Is {
  llvm::SmallVector<Kind, 2> kinds;
  Is(std::initializer_list<Kind> written) : kinds(written) {}
};

/// The classes whose objects are passed as a `Root`.
template <typename Root, typename... Classes> class Family {
public:
  Family(Table &into, Is<Root> /*root*/, Is<Classes>... classes) : table(into), members(std::move(classes)...) {}

  template <typename Base, typename Get> void bind(FieldId id, Get /*get*/) {
    (bindOne<Base, Get>(std::get<Is<Classes>>(members), id), ...);
  }

private:
  template <typename Class, typename Get> static void call(const void *object, HeldList &into) {
    holdAny(into, Get()(static_cast<const Class &>(*static_cast<const Root *>(object))));
  }

  template <typename Base, typename Get, typename Class> void bindOne(const Is<Class> &member, FieldId id) {
    if constexpr (std::is_base_of_v<Base, Class>) {
      using Asked = std::conditional_t<std::is_invocable_v<Get, const Base &>, Base, Class>;
      if constexpr (std::is_invocable_v<Get, const Asked &>)
        for (const Kind kind : member.kinds)
          table.add(kind, id, call<Asked, Get>);
    }
  }

  Table &table;
  std::tuple<Is<Classes>...> members;
};

/// Adds a row to the `family` in scope. The expression calls the object `it`.
#define BIND(Base, field, ...)                                                                                         \
  family.bind<Base>(FieldId::field,                                                                                    \
                    []([[maybe_unused]] const auto &it) -> decltype(__VA_ARGS__) { return __VA_ARGS__; })

} // namespace bitwring::oracle::bindings
