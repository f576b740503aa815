#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "feelbench/settings/settings.hpp"
#include "feelbench/state/state.hpp"

namespace feelbench {

class Builder;
struct Actor;

/// Fails unless what a script assigned to the setting `name` is within `range`.
void check_assigned(const Place& place, std::string_view name, double value, const Range& range);

/// The channels `mover.NAME`, through which scripts assign a mover's settings.
class TunableChannels {
 public:
  void allocate(Builder& builder, const Actor& actor);
  /// Whether a script has ever assigned one.
  [[nodiscard]] bool assigned(const State& state) const { return state.flag(assigned_); }

 protected:
  void add(const Fields& fields, std::string_view name, double value, Range range);
  /// Fails if a script has put it out of its range.
  [[nodiscard]] double read(const State& state, std::size_t index) const;
  /// A mover has at most one direction, which is never zero.
  void add_direction(Fields& fields, std::string_view name, std::string_view meaning, Vec3& value);
  [[nodiscard]] Vec3 read_direction(const State& state) const;

 private:
  struct Entry {
    std::string name;
    double declared = 0;
    Range range;
    Slot slot = 0;
  };

  struct Direction {
    std::string name;
    Vec3 declared;
    VecSlot slot;
  };

  std::vector<Entry> entries_;
  Direction direction_;
  Place place_;
  Slot assigned_ = 0;
};

/// A mover's settings. `Settings` holds each as a number, and has a `derive()` that works out what
/// follows from them.
template <class Settings>
class Tunables : public TunableChannels {
 public:
  using Member = double Settings::*;

  void number(Fields& fields, std::string_view name, std::string_view meaning, Member member,
              Range range) {
    fields.key(name, meaning).number(declared.*member, range);
    keep(fields, name, member, declared.*member, range);
  }
  void integer(Fields& fields, std::string_view name, std::string_view meaning, Member member,
               Range range) {
    auto whole = static_cast<int>(declared.*member);
    fields.key(name, meaning).integer(whole, range);
    keep(fields, name, member, whole, range);
  }
  void flag(Fields& fields, std::string_view name, std::string_view meaning, Member member) {
    bool on = declared.*member != 0;
    fields.key(name, meaning).flag(on);
    keep(fields, name, member, on ? 1 : 0, {});
  }
  /// The value is the index of the name.
  void choice(Fields& fields, std::string_view name, std::string_view meaning, Member member,
              std::initializer_list<std::string_view> names) {
    auto index = static_cast<int>(declared.*member);
    fields.key(name, meaning).choice(index, names);
    keep(fields, name, member, index, between(0, static_cast<double>(names.size() - 1)));
  }
  void direction(Fields& fields, std::string_view name, std::string_view meaning,
                 Vec3 Settings::*member) {
    add_direction(fields, name, meaning, declared.*member);
    direction_member_ = member;
  }

  /// Calls `use` with the settings as scripts have left them.
  template <class Use>
  auto with_current(const State& state, const Use& use) const {
    if (assigned(state)) [[unlikely]] {
      return use_current(state, use);
    }
    return use(declared);
  }

  Settings declared;

 private:
  void keep(const Fields& fields, std::string_view name, Member member, double value, Range range) {
    declared.*member = value;
    members_.push_back(member);
    add(fields, name, value, range);
  }

  /// Out of line, so that the usual path makes no room for a copy.
  template <class Use>
  [[gnu::noinline]] auto use_current(const State& state, const Use& use) const {
    return use(current(state));
  }

  [[nodiscard]] Settings current(const State& state) const {
    Settings copy = declared;
    for (std::size_t i = 0; i < members_.size(); ++i) copy.*members_[i] = read(state, i);
    // GCC would warn of this write in settings that are too small to hold a direction.
    if constexpr (sizeof(Settings) >= sizeof(Vec3)) {
      if (direction_member_ != nullptr) copy.*direction_member_ = read_direction(state);
    }
    copy.derive();
    return copy;
  }

  std::vector<Member> members_;
  Vec3 Settings::*direction_member_ = nullptr;
};

}  // namespace feelbench
