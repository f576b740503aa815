#include "feelbench/export/headings.hpp"

#include <algorithm>
#include <cstdint>
#include <set>
#include <utility>
#include <vector>

namespace feelbench {
namespace {

using script::Node;
using script::Statement;

/// Of a factor; and of a term, where plus is up.
enum class Sign : std::uint8_t { plus, minus, zero, chosen, unclear };

Sign times(Sign a, Sign b) {
  for (const Sign absorbing : {Sign::zero, Sign::chosen, Sign::unclear}) {
    if (a == absorbing || b == absorbing) return absorbing;
  }
  return a == b ? Sign::plus : Sign::minus;
}

Sign either_sign(Sign a, Sign b) {
  if (a == b || b == Sign::zero) return a;
  if (a == Sign::zero) return b;
  return a == Sign::chosen || b == Sign::chosen ? Sign::chosen : Sign::unclear;
}

Sign sign_of_number(double number) {
  return number > 0 ? Sign::plus : number < 0 ? Sign::minus : Sign::zero;
}

bool is_call(const Node& node, std::initializer_list<std::string_view> names) {
  return node.kind == Node::Kind::call && !node.host && std::ranges::count(names, node.text) > 0;
}

Slot slot_at(const Node& name, int axis) {
  return name.value.slots[name.value.size > 1 ? axis : 0];
}

class HeadingFinder {
 public:
  HeadingFinder(const WrittenModel& written, const Dimensions& dimensions)
      : model_(*written.model), dimensions_(dimensions) {
    for (const Parameter& parameter : model_.parameters) parameters_.insert(parameter.slot);
    for (const Channel& channel : model_.layout.channels()) {
      for (int i = 0; channel.use.user && i < channel.size; ++i)
        variables_.insert(channel.slot + static_cast<Slot>(i));
    }
    for (const auto& script : model_.scripts) {
      if (!script->owner.empty()) collect(script->statements);
    }
    for (const Formula& formula : written.formulas) {
      if (formula.setting == nullptr) continue;
      if (formula.setting->variable)
        sources_[*formula.setting->variable].push_back({&formula.value});
    }
    for (const auto& actor : model_.actors) {
      for (const VecSlot vector : {actor->body.pos, actor->body.vel, actor->body.motion}) {
        for (Slot axis = 0; axis < 3; ++axis)
          bodies_[vector.x + axis] = axis == 1 ? Sign::plus : Sign::chosen;
      }
    }
    for (const auto& [slot, way] : bodies_) reach(slot, way);
    for (const Formula& formula : written.formulas) {
      const WrittenSetting* setting = formula.setting;
      if (setting != nullptr && !setting->variable && setting->exported)
        follow(formula.value, 0, setting->is_height ? Sign::plus : Sign::chosen);
    }
    finish();
    std::map<Slot, Headings> moving = std::exchange(found, {});
    for (const Node* comparison : comparisons_) compare(*comparison, moving);
    finish();
    moving.merge(found);
    found = std::move(moving);
  }

  std::map<Slot, Headings> found;

 private:
  /// One thing that is assigned to a slot.
  struct Source {
    const Node* value;
    int axis = 0;
    std::string_view operation{};

    [[nodiscard]] bool multiplies() const { return operation == "*" || operation == "/"; }
    [[nodiscard]] Sign sign() const { return operation == "-" ? Sign::minus : Sign::plus; }
  };

  void collect(const std::vector<Statement>& statements) {
    for (const Statement& next : statements) {
      for (int axis = 0; axis < next.target.value.size; ++axis)
        sources_[slot_at(next.target, axis)].push_back({&next.value, axis, next.operation});
      collect(next.value);
      collect(next.body);
      collect(next.otherwise);
    }
  }

  void collect(const Node& node) {
    if (node.kind == Node::Kind::comparison) comparisons_.push_back(&node);
    if (node.host) collect(node.host->body);
    if (node.host) collect_pushes(node);
    for (const Node& child : node.children) collect(child);
  }

  /// A function such as `add_force` adds its vector to the body's `vel` or `pos`.
  void collect_pushes(const Node& call) {
    if (call.children.size() != 1 || call.children[0].declared_as != "vector") return;
    for (const Node& written : call.host->implied) {
      const bool moves = written.text.ends_with(".vel") || written.text.ends_with(".pos");
      for (int axis = 0; moves && written.assigned && axis < written.value.size; ++axis)
        sources_[slot_at(written, axis)].push_back({call.children.data(), axis, "+"});
    }
  }

  void reach(Slot slot, Sign way) {
    if (!reached_.emplace(slot, way).second) return;
    Headings& headings = found[slot];
    (way == Sign::plus      ? headings.up
     : way == Sign::unclear ? headings.unclear
                            : headings.other) = true;
    waiting_.emplace_back(slot, way);
  }

  void finish() {
    while (!waiting_.empty()) {
      auto [slot, way] = waiting_.back();
      waiting_.pop_back();
      for (const Source& source : sources_[slot]) {
        if (!source.multiplies() || bodies_.contains(slot) || way != Sign::plus) continue;
        if (either_sign(sign_of(*source.value, source.axis), Sign::plus) != Sign::plus)
          way = Sign::unclear;
      }
      for (const Source& source : sources_[slot]) {
        if (!source.multiplies()) follow(*source.value, source.axis, times(way, source.sign()));
      }
    }
  }

  /// In `vel.y > limit`, the limit is a height as `vel.y` is.
  void compare(const Node& comparison, const std::map<Slot, Headings>& moving) {
    for (const Node& side : comparison.children) {
      if (side.kind != Node::Kind::name || side.value.size != 1) continue;
      const auto known = moving.find(side.value.slots[0]);
      if (known == moving.end() || parameters_.contains(known->first)) continue;
      const bool up = known->second.up && !known->second.other;
      for (const Node& other : comparison.children) {
        if (&other != &side) follow(other, 0, up ? Sign::plus : Sign::chosen);
      }
    }
  }

  /// `way` is where one axis of `node` takes the body when it is positive.
  void follow(const Node& node, int axis, Sign way) {
    const std::vector<Node>& parts = node.children;
    const bool is_arithmetic = node.kind == Node::Kind::arithmetic;
    if (way == Sign::zero) return;
    if (node.kind == Node::Kind::name) {
      if (node.value.size > 0 && !node.constant && !bodies_.contains(slot_at(node, axis)))
        reach(slot_at(node, axis), way);
    } else if (node.kind == Node::Kind::negate) {
      follow(parts[0], axis, times(way, Sign::minus));
    } else if (node.kind == Node::Kind::member && parts[0].value.size > 1) {
      follow(parts[0], node.text[0] - 'x', way);
    } else if (node.kind == Node::Kind::conditional) {
      follow(parts[0], axis, way);
      follow(parts[2], axis, way);
    } else if (is_arithmetic && (node.text == "+" || node.text == "-")) {
      follow(parts[0], axis, way);
      follow(parts[1], axis, node.text == "+" ? way : times(way, Sign::minus));
    } else if (is_arithmetic && (node.text == "*" || node.text == "/")) {
      follow_product(node, axis, way);
    } else if (is_arithmetic) {
      follow(parts[0], axis, way == Sign::plus && node.text != "**" ? Sign::unclear : Sign::chosen);
    } else if (node.kind == Node::Kind::call && !node.host) {
      follow_call(node, axis, way);
    }
  }

  void follow_call(const Node& call, int axis, Sign way) {
    const std::vector<Node>& parts = call.children;
    if (call.text == "vec" && axis < std::ssize(parts))
      return follow(parts[static_cast<std::size_t>(axis)], 0, way);
    if (call.text == (axis == 1 ? "horizontal" : "vertical")) return;
    // These arguments point as the result does. Any others are sizes, such as a step or a radius.
    std::size_t pointing = 0;
    if (is_call(call, {"min", "max", "clamp", "floor", "ceil", "round", "random", "horizontal",
                       "vertical"}))
      pointing = parts.size();
    if (is_call(call, {"lerp", "move_toward", "smooth_damp"})) pointing = 2;
    if (is_call(call, {"clamp_length"})) pointing = 1;
    for (std::size_t i = 0; i < parts.size(); ++i)
      follow(parts[i], std::min(axis, std::max(parts[i].value.size - 1, 0)),
             i < pointing ? way : Sign::chosen);
  }

  /// The factor that has the length carries the sign. The others only say which way.
  void follow_product(const Node& product, int axis, Sign way) {
    const Node& left = product.children[0];
    const Node& right = product.children[1];
    const auto may_carry = [&](const Node& factor) {
      return dimensions_.of(factor).value_or(1) > 0;
    };
    const bool from_left = may_carry(left);
    const bool from_right = product.text == "*" && may_carry(right);
    const bool settled = dimensions_.of(left) && dimensions_.of(right);
    const auto pass = [&](const Node& carrier, const Node& other) {
      const Sign sign = sign_of(other, axis);
      // What is subtracted keeps its sign, whatever it is multiplied by.
      Sign next = sign == Sign::unclear && way == Sign::minus ? way : times(way, sign);
      if (next == Sign::plus && from_left && from_right)
        next = settled ? Sign::chosen : Sign::unclear;
      follow(carrier, axis, next);
    };
    if (from_left) pass(left, right);
    if (from_right) pass(right, left);
  }

  Sign sign_of(const Node& node, int axis) {
    const std::vector<Node>& parts = node.children;
    switch (node.kind) {
      case Node::Kind::number:
        return sign_of_number(node.number);
      case Node::Kind::name:
        return sign_of_name(node, axis);
      case Node::Kind::negate:
        return times(Sign::minus, sign_of(parts[0], axis));
      case Node::Kind::member:
        return Sign::chosen;
      case Node::Kind::conditional:
        return either_sign(sign_of(parts[0], axis), sign_of(parts[2], axis));
      case Node::Kind::arithmetic: {
        const Sign left = sign_of(parts[0], axis);
        const Sign right = sign_of(parts[1], axis);
        if (node.text == "*" || node.text == "/") return times(left, right);
        // `1 - share` is what remains of the whole.
        const bool remains = parts[0].kind == Node::Kind::number && parts[0].number == 1;
        return either_sign(left, node.text == "-" && !remains ? times(right, Sign::minus) : right);
      }
      case Node::Kind::call:
        return sign_of_call(node, axis);
      default:
        return Sign::plus;
    }
  }

  Sign sign_of_call(const Node& call, int axis) {
    const std::vector<Node>& parts = call.children;
    if (call.host) return call.value.size > 1 ? Sign::chosen : Sign::plus;
    if (is_call(call, {"abs", "sqrt", "exp", "pow", "length", "distance"}) || parts.empty())
      return Sign::plus;
    if (call.text == "vec") return sign_of(parts[static_cast<std::size_t>(axis)], 0);
    if (call.text == "normalize") return sign_of(parts[0], axis);
    if (!is_call(call, {"min", "max", "clamp", "lerp", "move_toward", "random", "floor", "ceil",
                        "round"}))
      return Sign::chosen;
    Sign all = Sign::zero;
    const std::size_t count = is_call(call, {"lerp", "move_toward"}) ? 2 : parts.size();
    for (std::size_t i = call.text == "clamp" ? 1 : 0; i < std::min(count, parts.size()); ++i) {
      const Sign sign = sign_of(parts[i], axis);
      if (call.text == "max" && (sign == Sign::plus || sign == Sign::zero)) return Sign::plus;
      all = either_sign(all, sign);
    }
    return all;
  }

  Sign sign_of_name(const Node& name, int axis) {
    if (name.value.size == 0) return Sign::plus;
    const Slot slot = slot_at(name, axis);
    if (name.constant) return sign_of_number(model_.layout.initial()[slot]);
    if (parameters_.contains(slot)) return Sign::plus;
    if (!name.local && !variables_.contains(slot)) {
      const bool is_part = name.value.size > 1 || std::ssize(name.text) > name.stem;
      return is_part || name.text.starts_with("input.") ? Sign::chosen : Sign::plus;
    }
    if (const auto known = signs_.find(slot); known != signs_.end()) return known->second;
    Sign sign = sign_of_number(model_.layout.initial()[slot]);
    // While it is worked out, its own lines see the sign that it starts with.
    signs_[slot] = either_sign(sign, sign == Sign::zero ? Sign::plus : sign);
    for (const Source& source : sources_[slot]) {
      const Sign given = times(source.sign(), sign_of(*source.value, source.axis));
      sign = either_sign(sign, source.multiplies() ? times(signs_[slot], given) : given);
    }
    return signs_[slot] = sign == Sign::zero && name.value.size == 1 ? Sign::plus : sign;
  }

  const Model& model_;
  const Dimensions& dimensions_;
  std::set<Slot> parameters_;
  std::set<Slot> variables_;
  std::map<Slot, Sign> bodies_;
  std::map<Slot, std::vector<Source>> sources_;
  std::vector<const Node*> comparisons_;
  std::map<Slot, Sign> signs_;
  std::set<std::pair<Slot, Sign>> reached_;
  std::vector<std::pair<Slot, Sign>> waiting_;
};

}  // namespace

std::map<Slot, Headings> find_headings(const WrittenModel& written, const Dimensions& dimensions) {
  return HeadingFinder(written, dimensions).found;
}

}  // namespace feelbench
