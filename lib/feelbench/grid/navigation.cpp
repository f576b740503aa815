#include <deque>
#include <map>

#include "feelbench/grid/navigation.hpp"
#include "feelbench/grid/navigation_script.hpp"
#include "feelbench/grid/walk_meter.hpp"
#include "feelbench/kernel/builder.hpp"
#include "feelbench/kernel/draw_list.hpp"
#include "feelbench/kernel/input.hpp"
#include "feelbench/settings/json_vector.hpp"

namespace feelbench {
namespace {

std::vector<std::string> terrain_rows(const Grid& grid, char wall) {
  std::vector<std::string> rows;
  for (int y = 0; y < grid.height(); ++y) {
    std::string& row = rows.emplace_back();
    for (int x = 0; x < grid.width(); ++x) {
      const double cost = grid.cost({x, y});
      row += cost == Grid::kWall ? wall : cost > 1 ? '~' : cost < 1 ? '=' : '.';
    }
  }
  return rows;
}

Json describe_grid(const Grid& grid) {
  Json rows = Json::list();
  for (std::string& row : terrain_rows(grid, '#')) rows.push(std::move(row));
  return Json::object(
      {{"origin", json_vector(grid.placement.origin, grid.placement.dims)},
       {"cell_size", Json::list({grid.placement.cell_width, grid.placement.cell_height})},
       {"rows", rows}});
}

class Navigation final : public System {
 public:
  void declare_actor(const std::string& name, Fields& actor) override {
    Setting cell = actor.key(
        "cell", "The grid cell at whose centre it starts, as [column, row], in place of position.");
    std::vector<int> parts;
    cell.list([&](Setting& part) { part.integer(parts.emplace_back(), between(-1e9, 1e9)); });
    if (cell.json() == nullptr) return;
    cell.check(parts.size() == 2, "must be [column, row]");
    const Json* position = actor.self().json()->find("position");
    cell.check(position == nullptr || position->is_null(),
               "give either cell or position, not both");
    starts_[name] = {{parts[0], parts[1]}, cell.place()};
  }

  void allocate(Builder& builder) override {
    const Model& model = builder.model();
    grid_ = model.world->grid();
    int walkers = 0;
    for (const auto& actor : model.actors)
      walkers += static_cast<int>(grid_mover(*actor) != nullptr);
    if (walkers > 0) occupancy_.allocate(builder.layout(), walkers);
    if (grid_ != nullptr) define_grid_functions(builder.globals(), *grid_);
    for (const auto& actor : model.actors) {
      place_at_cell(*actor, builder.layout().initial());
      GridMover* mover = grid_mover(*actor);
      RouteFollower* follower = mover != nullptr ? &add_walker(*actor, *mover, builder) : nullptr;
      define_route_functions(builder.scope(*actor), *model.world, follower);
    }
  }

  [[nodiscard]] SystemTraits traits() const override {
    return {followers_.empty() ? Stage::none : Stage::simulation};
  }

  void start(State& state) const override {
    for (const RouteFollower& follower : followers_) follower.reserve();
    step(state);
  }

  /// Rollback may have put an actor back.
  void before_actors(State& state) const override {
    for (const RouteFollower& follower : followers_) follower.mover().claim_cells(state);
  }

  /// A script may have teleported an actor since its move.
  void step(State& state) const override {
    for (const RouteFollower& follower : followers_) follower.mover().settle(state);
  }

  void draw_level(DrawList& list) const override {
    if (grid_ == nullptr) return;
    // A slope's cell is a wall to the grid. Only walkers go by that; others meet the solids.
    const Vec3 corner = grid_->position(0, 0);
    Terrain& terrain = list.terrain.emplace(
        Terrain{corner, grid_->position(1, 0) - corner, grid_->position(0, 1) - corner,
                terrain_rows(*grid_, followers_.empty() ? '.' : '#')});
    for (const RouteFollower& follower : followers_) {
      terrain.isometric_tile = follower.mover().isometric_tile().value_or(terrain.isometric_tile);
    }
  }

  /// `grid`: `origin` (the bottom-left corner), `cell_size` [width, height], and `rows` from the
  /// top, in which '#' is a wall, '.' plain ground, '~' slower and '=' faster ground. If an actor
  /// has the channel `iso`, `isometric` is its tile's [width, height].
  void describe(Json& scene) const override {
    if (grid_ == nullptr) return;
    scene["grid"] = describe_grid(*grid_);
    for (const RouteFollower& follower : followers_) {
      if (const auto& tile = follower.mover().isometric_tile()) {
        scene["grid"]["isometric"] = Json::list({tile->x, tile->y});
      }
    }
  }

 private:
  struct Start {
    Cell cell;
    Place place;
  };

  static GridMover* grid_mover(const Actor& actor) {
    return actor.playback ? nullptr : actor.components.find<GridMover>();
  }

  void place_at_cell(const Actor& actor, State& initial) const {
    const auto start = starts_.find(actor.name);
    if (start == starts_.end()) return;
    const Place& place = start->second.place;
    if (grid_ == nullptr) fail(place, "a cell needs a grid: give the world a grid or a level");
    require_open(*grid_, start->second.cell, actor.name + "'s cell", place);
    initial.set(actor.body.pos, grid_->centre(start->second.cell));
  }

  RouteFollower& add_walker(Actor& actor, GridMover& mover, Builder& builder) {
    const Layout::Owner owner(builder.layout(), actor.name);
    const int id = static_cast<int>(followers_.size());
    RouteFollower& follower =
        followers_.emplace_back(actor, id, *grid_, followers_, builder.layout());
    const Slot move = actor.input->use({"move", actor.place}, 2).value;
    const Slot sprint = actor.input->use({"sprint", actor.place}, 1).value;
    mover.connect({move, sprint, &occupancy_, id, &follower});
    actor.after_move.emplace_back([&follower](State& state) { follower.report(state); });
    builder.add_meter(walk_meter(actor.name, mover.walk_block()));

    State& initial = builder.layout().initial();
    const Cell cell = grid_->cell_at(initial.get(actor.body.pos));
    require_open(*grid_, cell, actor.name + "'s starting cell", actor.place);
    if (const std::optional<int> other = mover.holder(initial, cell)) {
      fail(actor.place, "{} and {} both start in the cell ({}, {})",
           followers_[*other].actor().name, actor.name, cell.x, cell.y);
    }
    mover.stand(initial, cell);
    return follower;
  }

  std::map<std::string, Start> starts_;
  const Grid* grid_ = nullptr;
  Occupancy occupancy_;
  std::deque<RouteFollower> followers_;
};

}  // namespace

void add_navigation(Model& model) { model.add_system<Navigation>(); }

}  // namespace feelbench
