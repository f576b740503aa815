#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "feelbench/geometry/shape_queries.hpp"
#include "feelbench/motion/space.hpp"
#include "feelbench/settings/settings.hpp"

namespace feelbench {

inline constexpr Range kBodySize{"length", 0, 1e9, true};

/// An actor's `body`.
struct BodySettings {
  enum class Kind : std::uint8_t { point, box, capsule };

  /// The actor's keys `body`, `solid`, `pushable` and `tags`.
  void declare_in_actor(Fields& actor);
  void declare(Setting body);
  void declare_parts(Setting shapes);
  [[nodiscard]] BodyShape shape_of(Vec3 sized) const;
  /// The keys that give its shape.
  void declare_shape(Fields& fields);

  Kind kind = Kind::point;
  Vec3 size;                                   ///< A box's, or a capsule's radius and height.
  std::shared_ptr<const BodyOutline> outline;  ///< If it fills only a part of a box.
  Vec3 offset;
  std::vector<BodySettings> more;  ///< Its shapes after the first.
  Layers layers = kFirstLayer;
  Layers mask = kFirstLayer;
  bool solid = false;
  bool pushable = false;
  std::vector<SourceText> tags;
  bool collides = true;
  std::vector<SourceText> ignores;
  Place place;
};

/// A solid or an actor that a body met.
struct Contact {
  Vec3 normal{};
  ShapeId shape = kNoShape;
  std::uint32_t unused = 0;  ///< In place of padding, since saved copies are compared.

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
  std::uint32_t unused = 0;
  std::array<Contact, kMost> all;
};

/// One actor's body in a run: its shape and filters, as scripts have left them, and its contacts.
class Collider {
 public:
  /// Makes the channels `body.*`, `floor_normal` and `wall_normal`. A body whose mover
  /// `meets_solids` is never a mere point.
  Collider(BodySettings settings, Layout& layout, const std::string& actor, const Space& space,
           bool meets_solids, LengthUnit unit);

  [[nodiscard]] BodySettings::Kind kind() const { return settings_.kind; }
  [[nodiscard]] const BodyShape& starting_shape() const { return start_.body; }
  /// Its time and pixel are left for the caller to set.
  [[nodiscard]] QueryFilter filter(const State& state) const {
    return state.flag(assigned_) ? assigned_filter(state) : start_;
  }
  /// Whether a script has ever changed its size, its layers or what it ignores.
  [[nodiscard]] bool assigned(const State& state) const { return state.flag(assigned_); }
  /// If scripts have put all of those back, it is as if they had never changed them.
  void forget_undone_changes(State& state) const;
  [[nodiscard]] Layers layers(const State& state) const {
    return state.flag(assigned_) ? assigned_layers(state) : settings_.layers;
  }
  /// Around all of its shapes, from its position.
  [[nodiscard]] Box starting_bounds() const { return bounds_of(start_.body, parts_, {}); }
  [[nodiscard]] Box bounds(const State& state, Vec3 feet) const {
    return bounds_of(filter(state).body, parts_, feet);
  }
  [[nodiscard]] bool collides(const State& state) const { return state.flag(collides_); }

  VecSlot floor_normal;
  VecSlot wall_normal;
  Block<Contacts> contacts;
  BroadPhase broad_phase;

 private:
  void allocate_size(Layout& layout, const ChannelUse& use);
  void allocate_filters(Layout& layout, const Space& space, const ChannelUse& use);
  [[nodiscard]] QueryFilter assigned_filter(const State& state) const;
  [[nodiscard]] Layers assigned_layers(const State& state) const;

  BodySettings settings_;
  std::vector<BodyPart> parts_;
  std::string prefix_;
  QueryFilter start_;
  Slot assigned_ = 0;
  VecSlot size_;
  int sizes_ = 0;  ///< How many parts of `size_` are in use.
  Slot collides_ = 0;
  Slot layers_ = 0;
  Slot mask_ = 0;
  std::vector<Slot> ignores_;  ///< For each of the space's tags.
};

}  // namespace feelbench
