#include "feelbench/motion/collider.hpp"

#include <algorithm>
#include <utility>

#include "feelbench/motion/tunables.hpp"
#include "feelbench/world/layers.hpp"
#include "feelbench/world/outline_reader.hpp"

namespace feelbench {
namespace {

constexpr Vec3 kUsualCapsule{0.5, 2, 0};

void declare_offset(Fields& fields, Vec3& offset) {
  fields.key("offset", "Where the shape's bottom centre is, from the actor's position.")
      .vector(offset, between(-1e9, 1e9, "length"));
}

void declare_capsule(Fields& capsule, Vec3& size) {
  capsule.required("radius", "Its radius.").number(size.x, kBodySize);
  Setting height = capsule.required("height", "Its whole height, both caps included.");
  height.number(size.y, kBodySize);
  height.check(!height.given() || size.y >= 2 * size.x, "must be at least twice the radius");
}

/// Makes the body the hull of `points`, which are moved so that its feet are under their middle.
void take_hull(const Setting& setting, const std::vector<Vec3>& points, BodySettings& body) {
  if (setting.describing()) return;
  const int dims = setting.context().dims;
  setting.check(std::ssize(points) > dims && points.size() <= kMostHullPoints,
                fmt::format("needs from {} to {} points", dims + 1, kMostHullPoints));
  std::optional<Hull> hull = make_hull(points, dims);
  setting.check(hull && std::ssize(hull->corners) > dims, "its points enclose nothing");
  body.size = hull.value().bounds.size();
  for (Vec3& corner : hull.value().corners) {
    for (int axis = 0; axis < dims; ++axis) corner[axis] /= body.size[axis] / 2;
  }
  body.outline = std::make_shared<const BodyOutline>(BodyOutline{std::move(hull.value().corners)});
}

}  // namespace

void BodySettings::declare_shape(Fields& fields) {
  const int dims = fields.dims();
  const auto choose = [&](const Setting& shape, Kind chosen, int only_dims = 0) {
    if (!shape.given()) return false;
    shape.check(kind == Kind::point, "give either this or the body's other shape, not both");
    require_dims(shape, only_dims);
    kind = chosen;
    return true;
  };
  Setting box = fields.key("box", "A box of this full size.");
  const bool is_box = choose(box, Kind::box);
  box.vector(size, kBodySize);
  Setting capsule = fields.key("capsule", "An upright capsule.");
  capsule.check(!capsule.given() || !is_box, "give either box or capsule, not both");
  choose(capsule, Kind::capsule);
  capsule.object([&](Fields& parts) { declare_capsule(parts, size); });
  for (const int its_dims : {2, 3}) {
    Setting ball = its_dims == 2 ? fields.key("circle", "In 2D, a circle.")
                                 : fields.key("sphere", "In 3D, a sphere.");
    choose(ball, Kind::capsule, its_dims);
    ball.object([&](Fields& parts) {
      parts.required("radius", "Its radius.").number(size.x, kBodySize);
      size.y = 2 * size.x;
    });
  }
  Setting cylinder = fields.key("cylinder", "In 3D, an upright cylinder.");
  choose(cylinder, Kind::box, 3);
  cylinder.object([&](Fields& parts) {
    parts.required("radius", "Its radius.").number(size.x, kBodySize);
    parts.required("height", "Its height.").number(size.y, kBodySize);
    size.z = size.x *= 2;
    outline = std::make_shared<const BodyOutline>();
  });
  std::vector<Vec3> points;
  Setting convex = fields.key(
      "convex",
      "The convex hull of these points. The feet are at the bottom centre of its bounds.");
  const bool is_convex = choose(convex, Kind::box);
  convex.list(
      [&](Setting& point) { point.vector(points.emplace_back(), between(-1e9, 1e9, "length")); });
  if (is_convex) take_hull(convex, points, *this);

  Setting rotation = fields.key("rotation", "Turns a box or a convex shape, as it turns a solid.");
  const Vec3 degrees = declare_rotation(rotation);
  if (degrees == Vec3{}) return;
  rotation.check(is_box || is_convex, "only a box or a convex body can be turned");
  if (is_box) points = corners_of_box({{}, size}, dims);
  for (Vec3& point : points) point = turned_by(point, degrees);
  take_hull(rotation, points, *this);
}

void BodySettings::declare_parts(Setting shapes) {
  shapes.check(!shapes.given() || (kind == Kind::point && offset == Vec3{}),
               "give either this or one shape, not both");
  shapes.list([&](Setting& item) {
    BodySettings& part = more.emplace_back();
    item.object([&](Fields& fields) {
      part.declare_shape(fields);
      declare_offset(fields, part.offset);
    });
    item.check(part.kind != Kind::point, "needs a shape, such as a box or a capsule");
  });
  shapes.check(!shapes.given() || (!more.empty() && more.size() <= kMostBodyParts),
               fmt::format("needs from 1 to {} shapes", kMostBodyParts));
  if (more.empty()) return;
  kind = more.front().kind;
  size = more.front().size;
  outline = more.front().outline;
  offset = more.front().offset;
  more.erase(more.begin());
}

BodyShape BodySettings::shape_of(Vec3 sized) const {
  BodyShape made = kind == Kind::box ? BodyShape::box(sized) : BodyShape::capsule(sized.x, sized.y);
  made.outline = outline.get();
  return made;
}

void BodySettings::declare_in_actor(Fields& actor) {
  declare(actor.key("body",
                    "Its shape. Without one it is a point, or a capsule if its mover collides."));
  actor.key("solid", "Whether it blocks other actors, which can also stand on it.").flag(solid);
  Setting pushed = actor.key("pushable", "Whether actors that walk into it push it along.");
  pushed.flag(pushable);
  pushed.check(solid || !pushable, "only a solid actor can be pushed: add \"solid\": true");
  actor.key("tags", "Names by which scripts and bodies can pick it out, if it is solid.")
      .texts(tags);
}

void BodySettings::declare(Setting body) {
  place = body.place();
  body.object([&](Fields& fields) {
    declare_shape(fields);
    declare_offset(fields, offset);
    declare_parts(
        fields.key("shapes", "Several shapes that move as one, in place of a single one."));
    declare_layers(fields.key("collision_layer", "The layers that it is on."), layers);
    declare_layers(fields.key("collision_mask", "Solids and actors on these layers stop it."),
                   mask);
    fields.key("collides", "Whether solids stop it. Triggers notice it either way.").flag(collides);
    fields.key("ignores", "It passes through solids with any of these tags.").texts(ignores);
  });
}

Collider::Collider(BodySettings settings, Layout& layout, const std::string& actor,
                   const Space& space, bool meets_solids, LengthUnit unit)
    : floor_normal(layout.vector(actor + ".floor_normal", {}, {.traced = meets_solids})),
      wall_normal(layout.vector(actor + ".wall_normal", {}, {.traced = meets_solids})),
      contacts(layout.scratch_block<Contacts>()),
      settings_(std::move(settings)),
      prefix_(actor + ".body."),
      assigned_(layout.slot()) {
  if ((meets_solids || settings_.solid) && settings_.kind == BodySettings::Kind::point) {
    settings_.kind = BodySettings::Kind::capsule;
    settings_.size = kUsualCapsule * one_metre(unit);
  }
  const ChannelUse use{.traced = false, .writable = true, .setting = true, .written = assigned_};
  allocate_size(layout, use);
  allocate_filters(layout, space, use);
  if (!settings_.more.empty() || settings_.offset != Vec3{}) {
    parts_.push_back({start_.body, settings_.offset});
    for (const BodySettings& part : settings_.more)
      parts_.push_back({part.shape_of(part.size), part.offset});
  }
  broad_phase = BroadPhase::allocate(layout, space.world.solids(), parts_,
                                     space.crowd ? &*space.crowd : nullptr);
}

void Collider::allocate_size(Layout& layout, const ChannelUse& use) {
  if (settings_.kind == BodySettings::Kind::point) return;
  start_.body = settings_.shape_of(settings_.size);
  size_ = layout.vec(settings_.size);
  const bool box = settings_.kind == BodySettings::Kind::box;
  sizes_ = box ? layout.dims() : 2;
  layout.add({prefix_ + (box ? "size" : "radius"), size_.x, box ? sizes_ : 1, use, {}});
  layout.add({prefix_ + "height", size_.x + 1, 1, use, {}});
}

void Collider::allocate_filters(Layout& layout, const Space& space, const ChannelUse& use) {
  collides_ = layout.number(prefix_ + "collides", settings_.collides ? 1 : 0,
                            {.traced = false, .writable = true, .setting = true});
  const std::vector<std::string>& tags = space.tags();
  start_.mask = settings_.mask;
  layers_ = layout.number(prefix_ + "collision_layer", settings_.layers, use);
  mask_ = layout.number(prefix_ + "collision_mask", settings_.mask, use);
  for (const SourceText& tag : settings_.ignores) start_.ignored |= space.tag(tag);
  for (std::size_t bit = 0; bit < tags.size(); ++bit) {
    const auto ignored = static_cast<double>((start_.ignored >> bit) & 1);
    ignores_.push_back(layout.number(prefix_ + "ignores." + tags[bit], ignored, use));
  }
}

Layers Collider::assigned_layers(const State& state) const {
  return layers_in(state[layers_], settings_.place);
}

void Collider::forget_undone_changes(State& state) const {
  if (!assigned(state)) return;
  const QueryFilter now = assigned_filter(state);
  if (now.body == start_.body && now.ignored == start_.ignored && now.mask == start_.mask &&
      assigned_layers(state) == settings_.layers)
    state[assigned_] = 0;
}

QueryFilter Collider::assigned_filter(const State& state) const {
  QueryFilter filter{.mask = layers_in(state[mask_], settings_.place)};
  if (sizes_ > 0) {
    const Vec3 size = state.get(size_);
    for (int axis = 0; axis < sizes_; ++axis) {
      check_assigned(settings_.place, "the body's size", size[axis], kBodySize);
    }
    filter.body = settings_.shape_of(size);
  }
  for (std::size_t bit = 0; bit < ignores_.size(); ++bit) {
    if (state.flag(ignores_[bit])) filter.ignored |= Tags{1} << bit;
  }
  return filter;
}

}  // namespace feelbench
