#include "feelbench/motion/collider.hpp"

#include <algorithm>
#include <utility>

#include "feelbench/motion/tunables.hpp"

namespace feelbench {
namespace {

constexpr Range kBodySize{"length", 0, 1e9, true};
constexpr Vec3 kUsualCapsule{0.5, 2, 0};

void declare_capsule(Fields& capsule, Vec3& size) {
  capsule.required("radius", "Its radius.").number(size.x, kBodySize);
  Setting height = capsule.required("height", "Its whole height, both caps included.");
  height.number(size.y, kBodySize);
  height.check(!height.given() || size.y >= 2 * size.x, "must be at least twice the radius");
}

}  // namespace

void BodySettings::declare(Setting body) {
  place = body.place();
  body.object([&](Fields& fields) {
    Setting box = fields.key("box", "A box of this full size.");
    box.vector(size, kBodySize);
    if (box.given()) kind = Kind::box;
    Setting capsule = fields.key("capsule", "An upright capsule.");
    capsule.check(!capsule.given() || kind != Kind::box, "give either box or capsule, not both");
    capsule.object([&](Fields& parts) { declare_capsule(parts, size); });
    if (capsule.given()) kind = Kind::capsule;
    fields.key("collides", "Whether solids stop it. Triggers notice it either way.").flag(collides);
    fields.key("ignores", "It passes through solids with any of these tags.").texts(ignores);
  });
}

Collider::Collider(BodySettings settings, Layout& layout, const std::string& actor,
                   const World& world, bool meets_solids, bool pixels)
    : floor_normal(layout.vector(actor + ".floor_normal", {}, {.traced = meets_solids})),
      wall_normal(layout.vector(actor + ".wall_normal", {}, {.traced = meets_solids})),
      contacts(layout.scratch_block<Contacts>()),
      broad_phase(BroadPhase::allocate(layout, world.solids())),
      settings_(std::move(settings)),
      prefix_(actor + ".body."),
      assigned_(layout.slot()) {
  if (meets_solids && settings_.kind == BodySettings::Kind::point) {
    settings_.kind = BodySettings::Kind::capsule;
    settings_.size = kUsualCapsule * (pixels ? kUsualPixelsPerMetre : 1);
  }
  const ChannelUse use{.traced = false, .writable = true, .setting = true, .written = assigned_};
  allocate_size(layout, use);
  allocate_filters(layout, world, use);
}

void Collider::allocate_size(Layout& layout, const ChannelUse& use) {
  if (settings_.kind == BodySettings::Kind::point) return;
  start_.body = shape_of(settings_.size);
  size_ = layout.vec(settings_.size);
  const bool box = settings_.kind == BodySettings::Kind::box;
  sizes_ = box ? layout.dims() : 2;
  layout.add({prefix_ + (box ? "size" : "radius"), size_.x, box ? sizes_ : 1, use, {}});
  layout.add({prefix_ + "height", size_.x + 1, 1, use, {}});
}

void Collider::allocate_filters(Layout& layout, const World& world, const ChannelUse& use) {
  collides_ = layout.number(prefix_ + "collides", settings_.collides ? 1 : 0,
                            {.traced = false, .writable = true, .setting = true});
  const std::vector<std::string>& tags = world.tags();
  for (const SourceText& tag : settings_.ignores) start_.ignored |= world.tag(tag);
  for (std::size_t bit = 0; bit < tags.size(); ++bit) {
    const auto ignored = static_cast<double>((start_.ignored >> bit) & 1);
    ignores_.push_back(layout.number(prefix_ + "ignores." + tags[bit], ignored, use));
  }
}

BodyShape Collider::shape_of(Vec3 size) const {
  return settings_.kind == BodySettings::Kind::box ? BodyShape::box(size)
                                                   : BodyShape::capsule(size.x, size.y);
}

QueryFilter Collider::assigned_filter(const State& state) const {
  QueryFilter filter;
  if (sizes_ > 0) {
    const Vec3 size = state.get(size_);
    for (int axis = 0; axis < sizes_; ++axis) {
      check_assigned(settings_.place, "the body's size", size[axis], kBodySize);
    }
    filter.body = shape_of(size);
  }
  for (std::size_t bit = 0; bit < ignores_.size(); ++bit) {
    if (state.flag(ignores_[bit])) filter.ignored |= Tags{1} << bit;
  }
  return filter;
}

}  // namespace feelbench
