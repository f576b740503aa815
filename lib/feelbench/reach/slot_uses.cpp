#include "feelbench/reach/slot_uses.hpp"

#include <algorithm>

#include "feelbench/base/text.hpp"
#include "feelbench/kernel/actor_scripts.hpp"
#include "feelbench/kernel/model.hpp"
#include "feelbench/machine/parts.hpp"
#include "feelbench/script/references.hpp"

namespace feelbench::reach {
namespace {

class UseScanner {
 public:
  UseScanner(const Setup& setup, std::vector<SlotUse>& uses)
      : start_(setup.start), uses_(uses), fixed_(uses.size()) {
    for (Slot slot = 0; slot < fixed_.size(); ++slot)
      fixed_[slot] = setup.model->layout.is_constant(slot);
    for (const Parameter& parameter : setup.model->parameters) fixed_[parameter.slot] = true;
  }

  void scan(const script::Program& program) {
    if (!program.source) return;
    script::for_each_reference(program.source->statements, [&](const script::Reference& reference) {
      const script::Value& value = reference.node.value;
      const bool computes = reference.kind == "function" && !reference.node.host;
      for (int i = 0; !computes && i < value.size; ++i) note(reference, value.slots[i]);
    });
  }

  void scan(const Actor& actor) {
    const Machine::Parts& machine = actor.machine.parts();
    for (const script::Program& program : machine.programs) scan(program);
    for (const script::Expression& guard : machine.expressions) scan(guard.program);
    for (const ActorScripts::EventRule& rule : actor.scripts->rules) scan(rule.condition.program);
  }

 private:
  /// Which part of `value` is in `slot`; its size if none is.
  static int part_of(const script::Value& value, Slot slot) {
    const auto* first = value.slots.data();
    return static_cast<int>(std::find(first, first + value.size, slot) - first);
  }

  void note(const script::Reference& reference, Slot slot) {
    SlotUse& use = uses_[slot];
    use.written |= reference.node.assigned;
    use.read_by_host |= reference.implied;
    const int part = part_of(reference.operand->value, slot);
    if (!reference.reads() || reference.implied || part == reference.operand->value.size) return;
    const script::Node* user = reference.user;
    const script::Value& target = reference.statement.target.value;
    if (reference.tested) return compare_with(slot, 0);
    if (user != nullptr && user->kind == script::Node::Kind::comparison)
      return compare(*user, *reference.operand, part);
    use.sign_matters |= user != nullptr && (user->text == "abs" || user->text == "sign");
    use.computed |=
        user != &reference.statement.value || target.size != 1 || target.slots[0] != slot;
  }

  /// Compares one part of an operand with its neighbours in a chain.
  void compare(const script::Node& chain, const script::Node& operand, int part) {
    const Slot slot = operand.value.slots[part];
    const script::Node* left = chain.children.data();
    for (const std::string_view operation : split(chain.text, ' ')) {
      const script::Node* right = left + 1;
      if (&operand == left || &operand == right) {
        const Slot other = (&operand == left ? right : left)->value.slots[part];
        uses_[slot].computed |= !fixed_[other];
        if (fixed_[other]) compare_with(slot, start_[other]);
        const bool is_below = operation == (&operand == left ? "<" : ">");
        uses_[slot].sign_matters |= is_below && fixed_[other] && start_[other] == 0;
      }
      left = right;
    }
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
  scanner.scan(goal.holds.program);
  for (const script::Expression& condition : goal.avoided) scanner.scan(condition.program);
  for (SlotUse& use : slots) use.in_goal = use.read();

  const bool all_meet = model.any_system(&SystemTraits::couples_actors) || actor.traits.on_grid;
  // Asking for a region may add one, which a built model's layout must not suffer.
  Layout layout = model.layout;
  const auto is_read = [&](const Actor& other) {
    const std::vector<bool> owned = slots_in(layout.region(other.name), layout);
    for (Slot slot = 0; slot < slots.size(); ++slot) {
      if (owned[slot] && (slots[slot].read() || slots[slot].read_by_host)) return true;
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
