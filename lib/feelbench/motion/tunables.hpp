#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "feelbench/settings/settings.hpp"
#include "feelbench/state/layout.hpp"

namespace feelbench {

/// Fails unless what a script assigned to the setting `name` is within `range`.
void check_assigned(const Place& place, std::string_view name, double value, const Range& range);

/// A mover's settings, which scripts may assign as `mover.NAME`. Every one is held as a number.
class Tunables {
 public:
  void number(Fields& fields, std::string_view name, std::string_view meaning, double& value,
              Range range);
  void integer(Fields& fields, std::string_view name, std::string_view meaning, double& value,
               Range range);
  void flag(Fields& fields, std::string_view name, std::string_view meaning, double& value);
  /// The value is the index of the name.
  void choice(Fields& fields, std::string_view name, std::string_view meaning, double& value,
              std::initializer_list<std::string_view> names);

  void allocate(Layout& layout, const std::string& actor);
  /// Whether a script has ever assigned one.
  [[nodiscard]] bool assigned(const State& state) const { return state.flag(assigned_); }

  /// A copy of `declared`, which holds every declared value, as scripts have left it.
  template <class Settings>
  [[nodiscard]] Settings current(const State& state, const Settings& declared) const {
    Settings copy = declared;
    read(state, reinterpret_cast<const std::byte*>(&declared), reinterpret_cast<std::byte*>(&copy));
    copy.derive();
    return copy;
  }

 private:
  struct Entry {
    std::string name;
    const double* value;
    Range range;
    Slot slot = 0;
  };

  void add(const Fields& fields, std::string_view name, const double& value, Range range);
  void read(const State& state, const std::byte* declared, std::byte* copy) const;

  std::vector<Entry> entries_;
  Place place_;
  Slot assigned_ = 0;
};

}  // namespace feelbench
