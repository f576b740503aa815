#include "feelbench/learning/tiles.hpp"

#include <algorithm>

#include "feelbench/world/grid.hpp"

namespace feelbench::learning {
namespace {

constexpr int kMostTilesAcross = 255;
/// As a share of a cell: a shape that only touches a cell is not in it.
constexpr double kTileInset = 1e-3;
constexpr float kOneWayWorth = 0.5F;

}  // namespace

void Tiles::declare(Fields& tiles) {
  const Range count = between(1, kMostTilesAcross);
  tiles.key("width", "Cells along x.").integer(counts_[0], count);
  tiles.key("height", "Cells along y.").integer(counts_[1], count);
  Setting depth = tiles.key("depth", "Cells along z.");
  depth.integer(counts_[2], count);
  depth.check(tiles.dims() == 3 || counts_[2] == 1, "is for 3D scenarios, but dims is 2");
  tiles.key("size", "A cell's side.").number(side_, positive("length"));
  tiles.key("of", "A tag or a trigger's name, to see in place of solids.").text(of_);
}

void Tiles::link(Builder& builder, const Actor& actor) {
  const Model& model = builder.model();
  world_ = model.world.get();
  collider_ = actor.components.find<Collider>();
  pos_ = actor.body.pos;
  const double side = side_.value_or(length_in(model.length_unit, 1, 16));
  cell_ = {side, side, side};
  if (const Grid* grid = world_->grid()) {
    origin_ = grid->placement.origin;
    const double width = grid->placement.cell_width;
    if (!side_) cell_ = {width, width, width};
    if (!side_) cell_[model.dims - 1] = grid->placement.cell_height;
  }
  if (of_.text.empty()) return;
  std::vector<std::string> known = world_->trigger_names();
  trigger_ = static_cast<std::size_t>(std::ranges::find(known, of_.text) - known.begin());
  tag_ = world_->find_tag(of_.text);
  if (tag_ == 0 && trigger_ == known.size()) {
    known.insert(known.end(), world_->tags().begin(), world_->tags().end());
    fail(of_.place, "there is no tag or trigger '{}'{}", of_.text, suggest(of_.text, known));
  }
}

std::size_t Tiles::size() const {
  return static_cast<std::size_t>(counts_[0]) * static_cast<std::size_t>(counts_[1]) *
         static_cast<std::size_t>(counts_[2]);
}

std::vector<std::string> Tiles::names() const {
  std::vector<std::string> names;
  for (int z = counts_[2] - 1; z >= 0; --z) {
    for (int y = counts_[1] - 1; y >= 0; --y) {
      for (int x = 0; x < counts_[0]; ++x) {
        names.push_back(fmt::format(
            "{}[{},{}{}]", of_.text.empty() ? "tiles" : of_.text, x - counts_[0] / 2,
            y - counts_[1] / 2, world_->dims() == 3 ? fmt::format(",{}", z - counts_[2] / 2) : ""));
      }
    }
  }
  return names;
}

template <class Worth>
void Tiles::mark(const ShapeSet& shapes, Ticks time, Vec3 corner, const Worth& worth,
                 std::span<float> cells) const {
  const int dims = shapes.dims();
  Box window{corner, corner};
  Vec3 inner;
  for (int axis = 0; axis < dims; ++axis) {
    window.max[axis] += counts_[axis] * cell_[axis];
    inner[axis] = cell_[axis] * (1 - 2 * kTileInset);
  }
  const BodyShape probe = BodyShape::box(inner);
  const auto visit = [&](ShapeId id) {
    const float value = worth(id);
    if (value == 0) return true;
    const Vec3 offset = shapes.offset(id, time);
    const Box bounds = shapes[id].bounds.moved(offset - corner);
    Index first{};
    Index last{};
    for (int axis = 0; axis < dims; ++axis) {
      const auto cell_at = [&](double at, double inset) {
        return static_cast<int>(std::floor(clamp(at / cell_[axis] + inset, -1, counts_[axis])));
      };
      first[axis] = std::max(cell_at(bounds.min[axis], kTileInset), 0);
      last[axis] = std::min(cell_at(bounds.max[axis], -kTileInset), counts_[axis] - 1);
    }
    const Obstacle obstacle = make_obstacle(shapes[id], id, probe, offset);
    for (int z = first[2]; z <= last[2]; ++z) {
      for (int y = first[1]; y <= last[1]; ++y) {
        for (int x = first[0]; x <= last[0]; ++x) {
          const int row = (counts_[2] - 1 - z) * counts_[1] + counts_[1] - 1 - y;
          const int index = row * counts_[0] + x;
          float& cell = cells[static_cast<std::size_t>(index)];
          const Vec3 feet = corner + Vec3{(x + 0.5) * cell_.x, (y + kTileInset) * cell_.y,
                                          dims == 3 ? (z + 0.5) * cell_.z : 0};
          if (cell < value && (obstacle.hull < 0 || overlap(shapes, obstacle, probe, feet)))
            cell = value;
        }
      }
    }
    return true;
  };
  shapes.tree().walk(
      0, to_seconds(time), to_seconds(time), [&](const Box& box) { return box.meets(window); },
      visit);
}

void Tiles::read(const State& state, std::span<float> cells) const {
  std::ranges::fill(cells, 0.0F);
  const Vec3 centre = collider_->bounds(state, state.get(pos_)).centre();
  Vec3 corner;
  for (int axis = 0; axis < world_->dims(); ++axis) {
    const int before = counts_[axis] / 2;
    const double own = std::floor((centre[axis] - origin_[axis]) / cell_[axis]);
    corner[axis] = origin_[axis] + (own - before) * cell_[axis];
  }
  const Ticks time = state.moment.game_now;
  const ShapeSet& solids = world_->solids();
  if (of_.text.empty()) {
    const Layers mask = collider_->filter(state).mask;
    const auto blocks = [&](ShapeId id) {
      if ((solids[id].layers & mask) == 0) return 0.0F;
      return (solids[id].tags & kOneWayTag) != 0 ? kOneWayWorth : 1.0F;
    };
    return mark(solids, time, corner, blocks, cells);
  }
  const ShapeSet& triggers = world_->triggers();
  const auto tagged = [&](ShapeId id) { return (solids[id].tags & tag_) != 0 ? 1.0F : 0.0F; };
  const auto named = [&](ShapeId id) {
    return (triggers[id].tags & tag_) != 0 || world_->name_of(id) == trigger_ ? 1.0F : 0.0F;
  };
  if (tag_ != 0) mark(solids, time, corner, tagged, cells);
  mark(triggers, time, corner, named, cells);
}

}  // namespace feelbench::learning
