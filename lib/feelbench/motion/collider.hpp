#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "feelbench/geometry/shape_queries.hpp"
#include "feelbench/settings/settings.hpp"
#include "feelbench/world/world.hpp"

namespace feelbench {

/// An actor's `body`.
struct BodySettings {
  enum class Kind : std::uint8_t { point, box, capsule };

  void declare(Setting body);
  /// The keys that give its shape.
  void declare_shape(Fields& fields);

  Kind kind = Kind::point;
  Vec3 size;                                   ///< A box's, or a capsule's radius and height.
  std::shared_ptr<const BodyOutline> outline;  ///< If it fills only a part of a box.
  bool collides = true;
  std::vector<SourceText> ignores;
  Place place;
};

/// A solid that a body met.
struct Contact {
  Vec3 normal{};
  ShapeId shape = kNoShape;

  [[nodiscard]] bool found() const { return shape != kNoShape; }
};

/// What one move met.
struct Contacts {
  static constexpr std::uint32_t kMost = 8;

  void clear() {
    floor = wall = ceiling = {};
    count = 0;
  }
  /// Lists each solid once.
  void note(const Contact& contact) {
    for (std::uint32_t i = 0; i < count; ++i) {
      if (all[i].shape == contact.shape) return;
    }
    if (count < kMost) all[count++] = contact;
  }

  Contact floor;
  Contact wall;
  Contact ceiling;
  std::uint32_t count = 0;
  std::array<Contact, kMost> all;
};

/// One actor's body in a run: its shape and filters, as scripts have left them, and its contacts.
class Collider {
 public:
  /// Makes the channels `body.*`, `floor_normal` and `wall_normal`. A body whose mover
  /// `meets_solids` is never a mere point.
  Collider(BodySettings settings, Layout& layout, const std::string& actor, const World& world,
           bool meets_solids, LengthUnit unit);

  [[nodiscard]] BodySettings::Kind kind() const { return settings_.kind; }
  [[nodiscard]] const BodyShape& starting_shape() const { return start_.body; }
  /// Its time and pixel are left for the caller to set.
  [[nodiscard]] QueryFilter filter(const State& state) const {
    return state.flag(assigned_) ? assigned_filter(state) : start_;
  }
  [[nodiscard]] bool collides(const State& state) const { return state.flag(collides_); }

  VecSlot floor_normal;
  VecSlot wall_normal;
  Block<Contacts> contacts;
  BroadPhase broad_phase;

 private:
  void allocate_size(Layout& layout, const ChannelUse& use);
  void allocate_filters(Layout& layout, const World& world, const ChannelUse& use);
  [[nodiscard]] BodyShape shape_of(Vec3 size) const;
  [[nodiscard]] QueryFilter assigned_filter(const State& state) const;

  BodySettings settings_;
  std::string prefix_;
  QueryFilter start_;
  Slot assigned_ = 0;  ///< Whether a script has ever changed the size or what is ignored.
  VecSlot size_;
  int sizes_ = 0;  ///< How many parts of `size_` are in use.
  Slot collides_ = 0;
  std::vector<Slot> ignores_;  ///< For each of the world's tags.
};

}  // namespace feelbench
