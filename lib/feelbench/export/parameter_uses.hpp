#pragma once

#include <map>
#include <string>
#include <string_view>

namespace feelbench {

struct Model;

/// What the lines that assign `pos` and `vel` tell of one parameter.
struct ParameterUse {
  bool has_length = false;  ///< It is a term of a position or velocity, so it scales as one.
  bool upwards = false;     ///< It is assigned or added to a `y`.
  bool otherwise = false;   ///< It is taken from a `y`, or used along another axis.
};

/// By the parameters' full names. One that no such line uses is left out.
std::map<std::string, ParameterUse> find_parameter_uses(const Model& model);

/// The power of length in a unit: 1 for "m/s^2", 0 for "s", -1 for "1/px".
int length_power(std::string_view unit);

}  // namespace feelbench
