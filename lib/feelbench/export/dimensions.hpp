#pragma once

#include <map>
#include <optional>
#include <vector>

#include "feelbench/export/written_settings.hpp"

namespace feelbench {

/// Dimensional analysis: the power of length in each value, by which it scales. Units give some.
/// The rest follow from the scripts, since things that are added, compared or assigned must agree.
class Dimensions {
 public:
  explicit Dimensions(const WrittenModel& written);

  /// None if nothing settles it.
  [[nodiscard]] std::optional<double> of(Slot slot) const;
  [[nodiscard]] std::optional<double> of(const script::Node& node) const;
  /// Whether it is unsettled, and shares with another value a length that one of them must have.
  [[nodiscard]] bool is_disputed(Slot slot) const;

  /// A linear form in the unknown powers of slots.
  struct Power {
    void add(const Power& other, double times);

    double known = 0;
    std::map<Slot, double> unknown{};
    bool any = false;    ///< It is a bare number, which can be added to anything.
    bool loose = false;  ///< It has a bare number for a factor, which might hide a length.
  };

 private:
  [[nodiscard]] Power reduce(Power power) const;
  /// Takes it to be zero, unless that is at odds with what is known already.
  void require(const Power& zero);

  /// Each solved slot, in terms of lower ones.
  std::map<Slot, Power> solved_;
};

}  // namespace feelbench
