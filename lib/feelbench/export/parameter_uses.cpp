#include "feelbench/export/parameter_uses.hpp"

#include <algorithm>
#include <set>

#include "feelbench/base/text.hpp"
#include "feelbench/kernel/model.hpp"
#include "feelbench/script/syntax.hpp"

namespace feelbench {
namespace {

using script::Node;
using script::Statement;

/// Follows the terms of what one actor's lines assign to `pos` and `vel`. A direction is 1 for up,
/// -1 for down, and 0 for any other or for one that the player chooses.
class UseFinder {
 public:
  UseFinder(const Model& model, const Actor& actor, std::map<std::string, ParameterUse>& uses)
      : model_(model), actor_(actor), uses_(uses) {}

  void read(const std::vector<Statement>& statements) {
    for (const Statement& statement : statements) {
      read(statement.body);
      read(statement.otherwise);
      const std::vector<std::string_view> target = split(statement.target.text, '.');
      if (statement.kind != Statement::Kind::assign || (target[0] != "pos" && target[0] != "vel") ||
          statement.operation == "*" || statement.operation == "/")
        continue;
      const int direction = statement.operation == "-" ? -1 : 1;
      if (target.size() == 1) {
        follow_vector(statement.value, direction);
      } else {
        follow(statement.value, target[1] == "y" ? direction : 0);
      }
    }
  }

 private:
  /// The factors of one term.
  struct Product {
    std::vector<const Parameter*> parameters;
    int sign = 1;
    bool plain = true;  ///< Whether every other factor is a number, `dt` or an input.
  };

  void follow_vector(const Node& value, int direction) {
    if (value.kind != Node::Kind::call || value.text != "vec") return follow(value, 0);
    for (std::size_t axis = 0; axis < value.children.size(); ++axis)
      follow(value.children[axis], axis == 1 ? direction : 0);
  }

  void follow(const Node& value, int direction) {
    const std::vector<Node>& parts = value.children;
    static const std::set<std::string> kChoosers{"min", "max", "clamp"};
    if (value.kind == Node::Kind::arithmetic && (value.text == "+" || value.text == "-")) {
      follow(parts[0], direction);
      follow(parts[1], value.text == "+" ? direction : -direction);
    } else if (value.kind == Node::Kind::conditional) {
      follow(parts[0], direction);
      follow(parts[2], direction);
    } else if (value.kind == Node::Kind::call && kChoosers.contains(value.text)) {
      for (const Node& part : parts) follow(part, direction);
    } else if (value.kind == Node::Kind::call && value.text == "move_toward") {
      for (std::size_t i = 0; i < parts.size(); ++i) follow(parts[i], i < 2 ? direction : 0);
    } else {
      note_term(value, direction);
    }
  }

  void gather(const Node& value, Product& product) const {
    const bool is_name = value.kind == Node::Kind::name;
    if (const Parameter* found =
            is_name ? model_.find_parameter(actor_.name, value.text) : nullptr) {
      product.parameters.push_back(found);
    } else if (is_name && value.text.starts_with("input.")) {
      product.sign = 0;
    } else if (value.kind == Node::Kind::number) {
      if (value.number < 0) product.sign = -product.sign;
    } else if (value.kind == Node::Kind::negate && value.text == "-") {
      product.sign = -product.sign;
      gather(value.children[0], product);
    } else if (value.kind == Node::Kind::arithmetic && value.text == "*") {
      for (const Node& factor : value.children) gather(factor, product);
    } else if (value.kind == Node::Kind::arithmetic && value.text == "/") {
      const Node& divisor = value.children[1];
      gather(value.children[0], product);
      product.plain &= divisor.kind == Node::Kind::number || divisor.text == "dt";
    } else if (!is_name || value.text != "dt") {
      product.plain = false;
    }
  }

  void note_term(const Node& value, int direction) {
    Product product;
    gather(value, product);
    if (!product.plain) return;
    // Beside a length, other parameters are only multipliers.
    if (product.parameters.size() > 1)
      std::erase_if(product.parameters, [](const auto* p) { return length_power(p->unit) != 1; });
    if (product.parameters.size() != 1) return;
    ParameterUse& use = uses_[product.parameters[0]->name];
    use.has_length = true;
    (direction * product.sign > 0 ? use.upwards : use.otherwise) = true;
  }

  const Model& model_;
  const Actor& actor_;
  std::map<std::string, ParameterUse>& uses_;
};

}  // namespace

std::map<std::string, ParameterUse> find_parameter_uses(const Model& model) {
  std::map<std::string, ParameterUse> uses;
  for (const auto& actor : model.actors) {
    UseFinder finder(model, *actor, uses);
    for (const auto* lines : actor->machine.chart().scripts())
      finder.read(script::parse_script(*lines));
  }
  return uses;
}

int length_power(std::string_view unit) {
  static const std::set<std::string, std::less<>> kLengths{"m",      "metre", "metres", "meter",
                                                           "meters", "px",    "pixel",  "pixels",
                                                           "unit",   "units", "length"};
  int power = 0;
  int side = 1;
  const std::string lower = lower_case(unit);
  for (std::string_view rest = lower; !rest.empty();) {
    const std::string_view factor = rest.substr(0, rest.find_first_of("*/() "));
    const std::size_t mark = std::min({factor.find('^'), factor.find("\u00B2"), factor.size()});
    const std::string_view exponent = factor.substr(mark);
    const double times = exponent.empty() ? 1 : parse_number(exponent.substr(1)).value_or(2);
    if (kLengths.contains(factor.substr(0, mark)))
      power += side * static_cast<int>(clamp(times, -9, 9));
    if (factor == "per" || rest.substr(factor.size()).starts_with('/')) side = -1;
    rest.remove_prefix(std::min(factor.size() + 1, rest.size()));
  }
  return power;
}

}  // namespace feelbench
