#pragma once

#include <cstdint>

#include "feelbench/script/program.hpp"

namespace feelbench::script {

enum class Op : std::uint8_t {
  // These compute `to` from `a`, `b` and `c`.
  copy,
  add,
  subtract,
  multiply,
  divide,
  divide_or_zero,
  floor_divide,
  modulo,
  fmod,
  power,
  add_product,       ///< a + b * c, rounded twice.
  subtract_product,  ///< a - b * c, likewise.
  negate,
  abs,
  sign,
  min,
  max,
  clamp,
  lerp,
  move_toward,
  rotate_toward,
  wrap_angle,
  length,
  floor,
  ceil,
  round,
  trunc,
  sqrt,
  exp,
  log,
  sin,
  cos,
  tan,
  acos,
  atan2,
  bit_and,
  bit_or,
  bit_xor,
  shift_left,
  shift_right,
  less,
  less_equal,
  equal,
  not_equal,
  logical_not,
  is_number,
  // These round their operands and their result to 32 bits.
  copy_single,
  add_single,
  subtract_single,
  multiply_single,
  divide_single,
  // These skip `to` instructions.
  jump,
  jump_if,
  jump_unless,
  jump_unless_equal,
  jump_unless_less,
  jump_unless_less_equal,
  repeat,  ///< Goes back by `to` instructions, and counts that in `b`.
  host,    ///< Runs action number `to`.
  end,
};

/// What a computing instruction gives for these operands.
double fold(Op op, double a, double b, double c);

}  // namespace feelbench::script
