#include "feelbench/reach/slot_uses.hpp"

#include <algorithm>

#include "feelbench/kernel/actor_scripts.hpp"
#include "feelbench/kernel/model.hpp"
#include "feelbench/machine/parts.hpp"
#include "feelbench/script/ops.hpp"

namespace feelbench::reach {
namespace {

using script::Op;

class UseScanner {
 public:
  UseScanner(const Setup& setup, std::vector<SlotUse>& uses)
      : start_(setup.start), uses_(uses), fixed_(uses.size()) {
    for (Slot slot = 0; slot < fixed_.size(); ++slot)
      fixed_[slot] = setup.model->layout.is_constant(slot);
    for (const Parameter& parameter : setup.model->parameters) fixed_[parameter.slot] = true;
  }

  void scan(const script::Expression& expression) {
    scan(expression.program);
    compare_with(expression.result, 0);
  }

  void scan(const Timers& timers) {
    for (const Timers::Timer& timer : timers.all()) scan(timer.condition);
  }

  void scan(const Actor& actor) {
    const Machine::Parts& machine = actor.machine.parts();
    for (const script::Program& program : machine.programs) scan(program);
    // The first expression stands for none.
    for (const script::Expression& guard : std::span(machine.expressions).subspan(1)) scan(guard);
    for (const ActorScripts::EventRule& rule : actor.scripts->rules) scan(rule.condition);
    scan(actor.scripts->timers);
  }

 private:
  void scan(const script::Program& program) {
    for (const script::Instruction& instruction : program.code) scan(instruction);
  }

  void scan(const script::Instruction& at) {
    if (at.op < Op::jump) uses_[at.to].written = true;
    switch (at.op) {
      case Op::jump:
      case Op::host:
      case Op::end:
        return;
      case Op::jump_if:
      case Op::jump_unless:
      case Op::logical_not:
        return compare_with(at.a, 0);
      case Op::less:
      case Op::less_equal:
      case Op::jump_unless_less:
      case Op::jump_unless_less_equal:
        uses_[at.a].sign_matters |= fixed_[at.b] && start_[at.b] == 0 && is_strict(at.op);
        [[fallthrough]];
      case Op::equal:
      case Op::not_equal:
        compare(at.a, at.b);
        return compare(at.b, at.a);
      default:
        uses_[at.a].sign_matters |= at.op == Op::abs || at.op == Op::sign;
        for (const Slot operand : {at.a, at.b, at.c}) uses_[operand].computed |= operand != at.to;
    }
  }

  static bool is_strict(Op op) { return op == Op::less || op == Op::jump_unless_less; }

  void compare(Slot slot, Slot other) {
    if (fixed_[other]) return compare_with(slot, start_[other]);
    uses_[slot].computed = true;
  }

  void compare_with(Slot slot, double threshold) {
    std::vector<double>& known = uses_[slot].thresholds;
    const auto place = std::lower_bound(known.begin(), known.end(), threshold);
    if (place == known.end() || *place != threshold) known.insert(place, threshold);
    uses_[slot].sign_matters |= threshold < 0;
  }

  const State& start_;
  std::vector<SlotUse>& uses_;
  std::vector<bool> fixed_;
};

}  // namespace

std::vector<bool> slots_in(const Region& region, const Layout& layout) {
  State marked = layout.initial();
  std::fill(marked.slots.begin(), marked.slots.end(), 0);
  region.restore(marked, std::vector(region.size(), std::byte{0x3F}).data());
  return {marked.slots.begin(), marked.slots.end()};
}

SlotUses::SlotUses(const Setup& setup, const Actor& actor, const Goal& goal)
    : slots(setup.start.slots.size()), actors{&actor} {
  const Model& model = *setup.model;
  UseScanner scanner(setup, slots);
  scanner.scan(goal.holds);
  scanner.scan(model.timers);
  for (SlotUse& use : slots) use.in_goal = use.read();

  const bool all_meet = model.any_system(&SystemTraits::couples_actors) || actor.traits.on_grid;
  // Asking for a region may add one, which a built model's layout must not suffer.
  Layout layout = model.layout;
  const auto is_read = [&](const Actor& other) {
    const std::vector<bool> owned = slots_in(layout.region(other.name), layout);
    for (Slot slot = 0; slot < slots.size(); ++slot) {
      if (owned[slot] && slots[slot].read()) return true;
    }
    return false;
  };
  for (std::size_t scanned = 0; scanned < actors.size();) {
    while (scanned < actors.size()) scanner.scan(*actors[scanned++]);
    for (const auto& other : model.actors) {
      const bool known = std::find(actors.begin(), actors.end(), other.get()) != actors.end();
      if (!known && (all_meet || is_read(*other))) actors.push_back(other.get());
    }
  }
}

}  // namespace feelbench::reach
