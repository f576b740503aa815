#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "feelbench/kernel/model.hpp"
#include "feelbench/scenario/spec.hpp"
#include "feelbench/script/tree.hpp"

namespace feelbench {

/// A number or flag that a scenario gives to a setting, or to one part of a vector.
struct WrittenSetting {
  std::string path;     ///< As in messages: "cameras.main.offset[1]".
  std::string name{};   ///< Its words without its actor's name: "camera_main_offset_y".
  std::string actor{};  ///< Whose it is, if anyone's.
  double value = 0;
  std::string unit{};
  int length_power = 0;
  bool is_height = false;  ///< It is the y of a place, an offset or a velocity.
  /// Whether an engine needs it. The rest set up the trial: its clock, level, input and network.
  bool exported = false;
  std::optional<Slot> variable{};  ///< The variable that starts at it.
  std::string formula{};           ///< Its value as written, if that is an expression.
  Place place{};
};

/// An expression over parameters, and the parameter or else the setting that it gives.
struct Formula {
  script::Node value;
  const Parameter* parameter = nullptr;
  const WrittenSetting* setting = nullptr;
};

/// A compiled scenario, with the values that went into it.
struct WrittenModel {
  explicit WrittenModel(const Spec& spec);

  std::shared_ptr<const Model> model;
  std::vector<WrittenSetting> settings;
  std::vector<Formula> formulas;
};

}  // namespace feelbench
