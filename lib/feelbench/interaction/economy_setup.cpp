// The part of `Economy` that runs at load: resolving names, and making state and channels.

#include <algorithm>

#include "feelbench/base/text.hpp"
#include "feelbench/interaction/economy.hpp"
#include "feelbench/world/grid.hpp"
#include "feelbench/world/world.hpp"

namespace feelbench::interact {
namespace {

constexpr double kUsualHealth = 100;
/// Far enough for the cells that touch a site's own, corners included.
constexpr double kUsualRangeInCells = 1.5;

double usual_range(const World& world, double unit_range) {
  if (world.grid() == nullptr) return unit_range;
  const GridPlacement& placement = world.grid()->placement;
  return kUsualRangeInCells * std::max(placement.cell_width, placement.cell_height);
}

/// What a stash does unless it is told otherwise.
const EffectDefinition& deposit_everything() {
  static const EffectDefinition deposit{Verb::move, {}, {}, {}, {}};
  return deposit;
}

void require_identifier(const SourceText& name, std::string_view kind) {
  if (is_identifier(name.text)) return;
  fail(name.place, "'{}' cannot name {}: use letters, digits and underscores", name.text, kind);
}

}  // namespace

Economy::Economy(const Definition& definition, Layout& layout, const World& world,
                 double unit_range)
    : definition_(definition),
      layout_(layout),
      world_(world),
      default_range_(usual_range(world, unit_range)),
      items_(definition.items),
      tool_names_(items_.names) {
  for (const SiteDefinition& site : definition.sites) target_names_.push_back(site.name.text);
  for (const RecipeDefinition& written : definition.recipes) {
    Recipe recipe{items_.stacks(written.inputs), items_.stacks(written.outputs),
                  to_ticks(written.time)};
    recipe.input_value = items_.value(recipe.inputs);
    for (const SourceText& station : written.stations) {
      recipe.stations.push_back(index_of(station, target_names_, "station"));
    }
    recipes_.push_back(std::move(recipe));
    recipe_names_.push_back(written.name.text);
  }
}

std::size_t Economy::recipe(const SourceText& name) const {
  return index_of(name, recipe_names_, "recipe");
}

Target Economy::target(const SourceText& name) const {
  return static_cast<Target>(index_of(name, target_names_, "node, station or drop"));
}

std::size_t Economy::tool(const SourceText& name) {
  require_identifier(name, "a tool");
  if (std::find(tool_names_.begin(), tool_names_.end(), name.text) == tool_names_.end()) {
    tool_names_.push_back(name.text);
  }
  return index_of(name, tool_names_, "tool");
}

Vec3 Economy::locate(const SpotDefinition& spot) const {
  if (spot.kind == SpotDefinition::Kind::position) return spot.point;
  if (spot.kind == SpotDefinition::Kind::marker) {
    index_of(spot.marker, world_.marker_names(), "marker");
    return world_.find_marker(spot.marker.text).value_or(Vec3{});
  }
  const Grid* grid = world_.grid();
  if (grid == nullptr) fail(spot.place, "the world has no grid, so give a position, not a cell");
  const Cell cell{static_cast<int>(spot.point.x), static_cast<int>(spot.point.y)};
  if (cell.x != spot.point.x || cell.y != spot.point.y || !grid->contains(cell)) {
    fail(spot.place, "[{}, {}] is no cell of the grid, which has {} columns and {} rows",
         spot.point.x, spot.point.y, grid->width(), grid->height());
  }
  return grid->centre(cell);
}

const Agent& Economy::add_agent(const AgentDefinition& definition, ActorLink actor) {
  const Layout::Owner owner(layout_, actor.name);
  Agent& agent = agents_.emplace_back();
  agent.definition = &definition;
  agent.items = &items_;
  agent.actor = std::move(actor);
  agent.drop_range = definition.drop_range.value_or(default_range_);
  agent.respawn_pos = definition.respawn_spot.kind == SpotDefinition::Kind::none
                          ? layout_.initial().get(agent.actor.pos)
                          : locate(definition.respawn_spot);
  agent.inventory =
      Inventory(layout_, items_, definition.storage, agent.actor.name, {.hashed = true});
  const auto orders = static_cast<std::size_t>(recipes_.empty() ? 0 : definition.queue_size);
  agent.queue = CraftQueue(layout_, recipes_, agent.inventory, orders);
  for (std::size_t bag = 0; bag < Agent::kBags; ++bag) {
    agent.bags.push_back({Inventory(layout_, items_), layout_.vec()});
  }
  const std::int32_t held =
      definition.tool.text.empty() ? -1 : static_cast<std::int32_t>(tool(definition.tool));
  agent.activity = layout_.block(1, Activity{.tool = held});
  add_health(agent);
  add_channels(agent);
  add_events(agent);
  agent.tally(layout_.initial());
  target_names_.push_back(agent.actor.name + ".drop");
  return agent;
}

void Economy::add_health(Agent& agent) const {
  const AgentDefinition& definition = *agent.definition;
  const std::string name = agent.actor.name + ".health";
  const Channel* own = layout_.find(name);
  if (own != nullptr && definition.health) {
    fail(agent.actor.place, "{} has both the key health and a var of that name; keep one",
         agent.actor.name);
  }
  if (own != nullptr && own->size == 1) {
    agent.channels.health = own->slot;
    agent.max_health = definition.max_health.value_or(kInfinity);
    return;
  }
  agent.max_health =
      definition.max_health.value_or(std::max(kUsualHealth, definition.health.value_or(0)));
  agent.channels.health =
      layout_.number(name, definition.health.value_or(agent.max_health), {.writable = true});
}

void Economy::add_channels(Agent& agent) {
  const std::string prefix = agent.actor.name + ".";
  // Scripts can read them all, but the trace holds only those that can change.
  const ChannelUse with_items{.traced = items_.size() > 0};
  const ChannelUse with_recipes{.traced = !recipes_.empty()};
  const ChannelUse with_button{.traced = agent.actor.pressed.has_value()};
  Agent::Channels& channels = agent.channels;
  channels.grounded = layout_.find(prefix + "grounded")->slot;
  channels.dead = layout_.number(prefix + "dead");
  channels.busy = layout_.number(prefix + "busy", 0, with_button);
  channels.carried = layout_.number(prefix + "carried", 0, with_items);
  channels.at_risk = layout_.number(prefix + "at_risk", 0, with_items);
  channels.banked = layout_.number(prefix + "banked", 0, with_items);
  channels.lost = layout_.number(prefix + "lost", 0, with_items);
  channels.drop_value = layout_.number(prefix + "drop.value", 0, with_items);
  channels.drop_pos =
      layout_.vector(prefix + "drop.pos", layout_.initial().get(agent.actor.pos), with_items);
  channels.queue_length = layout_.number(prefix + "queue.length", 0, with_recipes);
  channels.queue_time = layout_.number(prefix + "queue.time", 0, with_recipes);
  channels.waiting = layout_.number(prefix + "queue.waiting", 0, with_recipes);

  layout_.text(prefix + "tool",
               [this, &agent](const State& state, std::string& out) {
                 if (const auto held = tool_in_hand(state, agent)) out += tool_names_[*held];
               },
               {.traced = with_button.traced || !agent.definition->tool.text.empty()});
  layout_.text(
      prefix + "interaction",
      [this, &agent](const State& state, std::string& out) {
        const Activity& doing = state[agent.activity];
        if (doing.ended.result != Result::none) explain(doing.ended, out);
        if (doing.tried.result == Result::none) return;
        if (doing.ended.result != Result::none) out += "; ";
        explain(doing.tried, out);
      },
      with_button);
}

void Economy::add_events(Agent& agent) const {
  const auto& event = agent.actor.event;
  agent.events.died = event("died");
  agent.events.respawned = event("respawned");
  agent.events.looted = event("used.drop");
  for (auto i = static_cast<std::size_t>(Result::out_of_range); i < kResultNames.size(); ++i) {
    agent.events.refused[i] = event(fmt::format("refused.{}", kResultNames[i]));
  }
  for (const std::string& name : recipe_names_) {
    agent.events.crafted.push_back(event("crafted." + name));
  }
  for (const SiteDefinition& site : definition_.sites) {
    Agent::Terms& terms = agent.terms.emplace_back();
    terms.visible = site.users.empty();
    for (const SourceText& user : site.users) terms.visible |= user.text == agent.actor.name;
    terms.noise = event("noise." + site.name.text);
    if (!terms.visible) continue;
    terms.used = event("used." + site.name.text);
    for (const EffectDefinition& effect : site.effects) {
      if (effect.verb == Verb::raise) terms.raised.push_back(event(effect.event.text));
    }
  }
}

void Economy::add_sites() {
  drops_ = layout_.scratch_block<Target>(agents_.size() + 1, kNoTarget);
  std::vector<std::string> actors;
  for (const Agent& agent : agents_) actors.push_back(agent.actor.name);
  for (const SiteDefinition& site : definition_.sites) {
    for (const SourceText& user : site.users) index_of(user, actors, "actor");
    add_site(site);
  }
  // A move may name any site, so effects come once all of them are there.
  for (Site& site : sites_) {
    for (const EffectDefinition& effect : site.definition->effects) {
      site.effects.push_back(resolve(effect, site));
    }
    if (site.definition->stash && site.effects.empty()) {
      site.effects.push_back(resolve(deposit_everything(), site));
    }
  }
}

void Economy::add_site(const SiteDefinition& definition) {
  Site& site = sites_.emplace_back();
  site.definition = &definition;
  site.pos = locate(definition.spot);
  site.range = definition.range.value_or(default_range_);
  site.time = to_ticks(definition.time);
  site.cost = items_.stacks(definition.cost);
  for (const SourceText& name : definition.tools) site.tools.push_back(tool(name));
  layout_.vector(site.name() + ".pos", site.pos, {.traced = false, .setting = true});
  layout_.number(site.name() + ".range", site.range, {.traced = false, .setting = true});
  if (definition.stock.size >= 0) {
    const Stock& stock = site.stock.emplace(layout_, site.name(), definition.stock);
    if (definition.stock.regrow_time) growing_.push_back(stock);
  }
  if (definition.storage.given || definition.stash) inventory_of(site);
}

const Inventory& Economy::inventory_of(Site& site) {
  if (site.inventory) return *site.inventory;
  return site.inventory.emplace(layout_, items_, site.definition->storage, site.name(),
                                ChannelUse{});
}

Effect Economy::resolve(const EffectDefinition& definition, Site& site) {
  Effect effect{&definition};
  if (definition.verb == Verb::heal) return effect;
  for (const AmountDefinition& amount : definition.amounts) {
    effect.subjects.push_back(definition.verb == Verb::craft ? recipe(amount.of)
                                                             : items_.index(amount.of));
  }
  if (definition.verb != Verb::move) return effect;
  // An end that is left out is the actor, unless the other end is; then it is the site.
  SourceText from = definition.from;
  SourceText to = definition.to;
  if (from.text.empty()) from.text = to.text == "actor" ? "here" : "actor";
  if (to.text.empty()) to.text = from.text == "actor" ? "here" : "actor";
  effect.from = holder(from, site);
  effect.to = holder(to, site);
  if (effect.from.inventory == effect.to.inventory) {
    fail(to.place, "the move's two ends are both '{}'", to.text);
  }
  return effect;
}

Holder Economy::holder(const SourceText& name, Site& here) {
  if (name.text == "actor") return {};
  if (name.text == "here") return {&inventory_of(here), here.definition->stash};
  std::vector<std::string> known{"actor", "here"};
  for (Site& site : sites_) {
    if (site.name() == name.text) return holder({"here", {}}, site);
    known.push_back(site.name());
  }
  for (const Agent& agent : agents_) {
    if (agent.actor.name == name.text) return {&agent.inventory};
    known.push_back(agent.actor.name);
  }
  fail(name.place, "there is no inventory '{}'{}", name.text, suggest(name.text, known));
}

void Economy::compile() {
  for (Agent& agent : agents_) {
    const Layout::Owner owner(layout_, agent.actor.name);
    const script::Scope& scope = *agent.actor.scope;
    for (std::size_t i = 0; i < sites_.size(); ++i) {
      Agent::Terms& terms = agent.terms[i];
      if (!terms.visible) continue;
      const SourceText& condition = sites_[i].definition->condition;
      if (!condition.text.empty()) terms.condition = script::compile_expression(condition, scope);
      for (const Effect& effect : sites_[i].effects) {
        std::vector<Amount>& amounts = terms.amounts.emplace_back();
        for (const AmountDefinition& amount : effect.definition->amounts) {
          amounts.emplace_back(amount, effect.definition->verb, agent.definition->class_name,
                               scope);
        }
      }
    }
  }
}

}  // namespace feelbench::interact
