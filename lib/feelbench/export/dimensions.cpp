#include "feelbench/export/dimensions.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <span>

#include "feelbench/base/text.hpp"
#include "feelbench/export/units.hpp"

namespace feelbench {
namespace {

using script::Node;
using script::Statement;
using Power = Dimensions::Power;

constexpr double kPowerTolerance = 1e-9;

Power power_of_slot(Slot slot) { return {0, {{slot, 1}}}; }

Power minus(Power a, const Power& b) {
  a.add(b, -1);
  return a;
}

/// That of a built-in channel, or of a part of a record, by the last word of its name.
std::optional<double> built_in_power(std::string_view name) {
  static const std::set<std::string_view> kLengths{"pos", "vel", "motion", "point", "distance"};
  static const std::set<std::string_view> kPlain{
      "dt", "time", "frame", "facing", "grounded", "forward", "right", "normal", "hit", "collider"};
  const std::string_view last = name.substr(name.find_last_of("._") + 1);
  if (name.find("input.") != std::string_view::npos || kPlain.contains(last)) return 0;
  return kLengths.contains(last) ? std::optional(1.0) : std::nullopt;
}

/// Reads expressions, and collects the equations that make them consistent.
struct EquationReader {
  Power agree(const Power& a, const Power& b) {
    if (!a.any && !b.any) equations.push_back(minus(a, b));
    return a.any || (a.loose && !b.any) ? b : a;
  }

  Power agree(std::span<const Node> nodes) {
    Power all{.any = true};
    for (const Node& node : nodes) all = agree(all, read(node));
    return all;
  }

  Power product(const Node& left, const Node& right, double times) {
    Power power = read(left);
    power.add(read(right), times);
    return power;
  }

  Power raised(const Node& base, const Node& exponent) {
    agree(read(exponent), {});
    Power power{.any = true};
    if (exponent.kind != Node::Kind::number) return agree({}, read(base));
    power.add(read(base), exponent.number);
    return power;
  }

  Power read(const Node& node) {
    const std::vector<Node>& parts = node.children;
    switch (node.kind) {
      case Node::Kind::number:
        return {.any = true};
      case Node::Kind::name:
        return name(node);
      case Node::Kind::call:
        return node.host ? host_call(node) : maths_call(node);
      case Node::Kind::negate:
        return read(parts[0]);
      case Node::Kind::member: {
        const Power whole = read(parts[0]);
        const std::optional<double> own = built_in_power(split(node.text, '.')[0]);
        return own ? Power{*own} : whole;
      }
      case Node::Kind::conditional:
        read(parts[1]);
        return agree(read(parts[0]), read(parts[2]));
      case Node::Kind::arithmetic:
        if (node.text == "**") return raised(parts[0], parts[1]);
        if (node.text == "*") return product(parts[0], parts[1], 1);
        return node.text.starts_with('/') ? product(parts[0], parts[1], -1) : agree(parts);
      case Node::Kind::comparison:
        agree(parts);
        return {};
      default:
        for (const Node& part : parts) read(part);
        return {};
    }
  }

  Power name(const Node& node) {
    if (node.constant || node.value.size == 0) return {};
    if (node.local && std::ssize(node.text) > node.stem) {
      if (const auto own = built_in_power(split(node.text, '.')[1])) return {*own};
    }
    const auto& slots = node.value.slots;
    for (int i = 1; i < node.value.size; ++i)
      agree(power_of_slot(slots[i]), power_of_slot(slots[0]));
    named.insert(slots[0]);
    return power_of_slot(slots[0]);
  }

  /// What the engine takes and gives as a vector is a place or an offset.
  Power host_call(const Node& call) {
    statements(call.host->body);
    for (const Node& argument : call.children) {
      const Power power = read(argument);
      if (argument.declared_as == "vector" || argument.declared_as == "length") agree({1}, power);
    }
    return {call.value.size > 1 && !call.text.ends_with("cell_at") ? 1.0 : 0.0};
  }

  Power maths_call(const Node& call) {
    static const std::set<std::string_view> kKeeping{
        "abs",      "min",    "max",    "clamp",        "floor",    "ceil",
        "round",    "vec",    "length", "clamp_length", "distance", "horizontal",
        "vertical", "ground", "random", "move_toward"};
    const std::string& name = call.text;
    const std::span<const Node> arguments = call.children;
    // A branch of a formula that is never taken has not been checked.
    if (arguments.empty()) return {};
    if (kKeeping.contains(name)) return agree(arguments);
    if (name == "pow") return raised(arguments[0], arguments.back());
    if (name == "dot" || name == "cross") return product(arguments[0], arguments.back(), 1);
    if (name == "sqrt") return raised(arguments[0], {.number = 0.5});
    if (name == "lerp" || name == "rotate") {
      agree({}, read(arguments.back()));
      return agree(arguments.first(arguments.size() - 1));
    }
    if (name == "smooth_damp" && arguments.size() >= 3) {
      const std::size_t time = arguments.size() == 3 ? 2 : 3;
      agree({}, read(arguments[time]));
      const Power power = agree(arguments.first(time));
      return arguments.size() > 4 ? agree(power, read(arguments[4])) : power;
    }
    if (name == "near" || name == "atan2" || name == "sign" || name == "normalize" ||
        name == "angle" || name == "happened") {
      agree(arguments);
      return {};
    }
    for (const Node& argument : arguments) agree({}, read(argument));
    return {};
  }

  void statements(const std::vector<Statement>& list) {
    for (const Statement& next : list) {
      const Power value = read(next.value);
      if (next.target.kind == Node::Kind::name && next.target.value.size > 0) {
        const bool multiplies = next.operation == "*" || next.operation == "/";
        agree(multiplies ? Power{} : read(next.target), value);
        const Slot slot = next.target.value.slots[0];
        if (!multiplies && value.unknown.size() > value.unknown.count(slot)) computed.insert(slot);
      }
      statements(next.body);
      statements(next.otherwise);
    }
  }

  void formula(const Formula& formula) {
    const std::optional<Slot> slot =
        formula.parameter != nullptr ? formula.parameter->slot : formula.setting->variable;
    agree(slot ? power_of_slot(*slot) : Power{static_cast<double>(formula.setting->length_power)},
          read(formula.value));
    if (slot) computed.insert(*slot);
  }

  std::vector<Power> equations;
  std::set<Slot> named;
  std::set<Slot> computed;  ///< Those that are given the value of another.
};

}  // namespace

void Dimensions::Power::add(const Power& other, double times) {
  known += other.known * times;
  for (const auto& [slot, weight] : other.unknown) {
    unknown[slot] += weight * times;
    if (std::abs(unknown[slot]) < kPowerTolerance) unknown.erase(slot);
  }
  loose = loose || other.loose || any != other.any;
  any = any && other.any;
}

Dimensions::Dimensions(const WrittenModel& written) {
  const Model& model = *written.model;
  EquationReader reader;
  for (const auto& script : model.scripts) {
    if (!script->owner.empty()) reader.statements(script->statements);
  }
  for (const Formula& formula : written.formulas) reader.formula(formula);

  // Where evidence conflicts the first counts, so it comes in order of strength.
  const auto set = [&](Slot slot, double power) { require(minus(power_of_slot(slot), {power})); };
  const auto take_units = [&](bool direct) {
    for (const Parameter& parameter : model.parameters) {
      const std::optional<int> power = length_power(parameter.unit);
      if (power && needs_no_conversion(parameter.unit, model.length_unit) == direct)
        set(parameter.slot, *power);
    }
  };
  const auto take_equations = [&](bool loose) {
    for (const Power& equation : reader.equations) {
      if (equation.loose == loose) require(equation);
    }
  };
  take_units(true);
  for (const Channel& channel : model.layout.channels()) {
    const std::optional<double> power = built_in_power(channel.name);
    if (channel.use.user || channel.use.setting || !power) continue;
    for (int i = 0; i < channel.size; ++i) set(channel.slot + static_cast<Slot>(i), *power);
  }
  take_equations(false);
  take_units(false);
  take_equations(true);
  // Beside a parameter, a variable that only ever holds bare numbers is the multiplier.
  for (const Parameter& parameter : model.parameters) reader.named.erase(parameter.slot);
  for (const Slot slot : reader.named) {
    if (!reader.computed.contains(slot)) set(slot, 0);
  }
}

Dimensions::Power Dimensions::reduce(Power power) const {
  for (;;) {
    const auto next = std::find_if(power.unknown.rbegin(), power.unknown.rend(),
                                   [&](const auto& term) { return solved_.contains(term.first); });
    if (next == power.unknown.rend()) return power;
    const auto [slot, weight] = *next;
    power.unknown.erase(slot);
    power.add(solved_.at(slot), weight);
  }
}

void Dimensions::require(const Power& zero) {
  Power rest = reduce(zero);
  if (rest.unknown.empty()) return;
  const auto [slot, weight] = *rest.unknown.rbegin();
  rest.unknown.erase(slot);
  solved_[slot].add(rest, -1 / weight);
}

std::optional<double> Dimensions::of(Slot slot) const {
  const Power power = reduce(power_of_slot(slot));
  return power.unknown.empty() ? std::optional(power.known) : std::nullopt;
}

std::optional<double> Dimensions::of(const Node& node) const {
  const Power power = reduce(EquationReader().read(node));
  return power.unknown.empty() ? std::optional(power.known) : std::nullopt;
}

bool Dimensions::is_disputed(Slot slot) const {
  const Power power = reduce(power_of_slot(slot));
  return !power.unknown.empty() && std::abs(power.known) > kPowerTolerance;
}

}  // namespace feelbench
