// The LLVM side of the `tracking` target: a module, and the real object behind each part of the model.
#pragma once

#include "oracle/check.h"
#include "oracle/tracking/model.h"

#include "llvm/IR/Metadata.h"
#include "llvm/IR/TrackingMDRef.h"

#include <array>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace bitwring::oracle::tracking {

struct Difference {
  /// Such as "node/operand".
  std::string symptom;
  std::string message;
};

class World {
public:
  struct RealHolder {
    /// The function whose locals it may point at.
    unsigned function;
    std::function<llvm::Metadata *()> get;
    std::function<void(llvm::Metadata *)> set;
    /// Moves or copies the holder, which should change nothing.
    std::function<void()> relocate;
  };

  /// Gives `model` a holder for each of `holders`.
  explicit World(Model &model);

  llvm::Metadata *real(Ref ref) const;
  llvm::Metadata *real(const Holder &holder) const;
  /// Deletes a global or an instruction, and puts a new one in its place.
  void renew(unsigned value);
  /// The constant that takes the place of a deleted instruction, which varies by release.
  unsigned deletedInstruction() const { return deletedBecomes; }
  std::optional<Difference> compare(const Model &model);

  LoadedModule module;
  std::array<llvm::Value *, values::Count> valueList{};
  std::array<llvm::MDNode *, 3> assignIds{};
  /// By the model's index.
  std::vector<llvm::MDNode *> nodes;
  std::vector<RealHolder> holders;

private:
  void add(Model &model, Holder holder, RealHolder real);
  void addFunction(Model &model, unsigned function);
  std::optional<Difference> compareNode(const Node &expected, unsigned index);

  std::array<llvm::TrackingMDRef, 3> handles;
  /// Follow each permanent node, to show that it still lives before it is touched.
  std::deque<llvm::TrackingMDRef> watches;
  unsigned deletedBecomes = values::Undef;
};

} // namespace bitwring::oracle::tracking
