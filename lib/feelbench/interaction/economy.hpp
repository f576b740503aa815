#pragma once

#include <deque>
#include <string>
#include <vector>

#include "feelbench/interaction/agent.hpp"
#include "feelbench/interaction/site.hpp"

namespace feelbench {
class World;
}

namespace feelbench::interact {

/// A scenario's items, sites and agents, and the rules that join them. Its parts point at one
/// another, so it stays where it was made. The methods are listed in the order of their calls.
class Economy {
 public:
  /// `definition`, `layout` and `world` must outlive it. `unit_range` is the default range off a
  /// grid.
  Economy(const Definition& definition, Layout& layout, const World& world, double unit_range);
  Economy(const Economy&) = delete;
  Economy& operator=(const Economy&) = delete;
  ~Economy() = default;

  /// Makes an actor's state and channels. `definition` must outlive the economy.
  const Agent& add_agent(const AgentDefinition& definition, ActorLink actor);
  /// Makes the sites, once every agent is there.
  void add_sites();
  /// Compiles the sites' expressions for each agent, once every channel exists.
  void compile();

  /// Regrowth, deaths, uses and crafting, for one frame. Never allocates.
  void step(State& state) const;

  [[nodiscard]] const Items& items() const { return items_; }
  [[nodiscard]] const std::vector<Recipe>& recipes() const { return recipes_; }
  [[nodiscard]] const std::deque<Site>& sites() const { return sites_; }
  [[nodiscard]] const std::deque<Agent>& agents() const { return agents_; }

  // Each of these three resolves a name at load.
  [[nodiscard]] std::size_t recipe(const SourceText& name) const;
  /// A site, or "ACTOR.drop".
  [[nodiscard]] Target target(const SourceText& name) const;
  /// Any name can be a tool. An item's name gives that item's index.
  std::size_t tool(const SourceText& name);

  /// A tool that is also an item counts only while the agent carries one.
  [[nodiscard]] std::optional<std::size_t> tool_in_hand(const State& state,
                                                        const Agent& agent) const;
  /// How far off a target is, if it is in range.
  [[nodiscard]] std::optional<double> reach(const State& state, const Agent& agent,
                                            Target target) const;

 private:
  [[nodiscard]] Vec3 locate(const SpotDefinition& spot) const;
  void add_channels(Agent& agent);
  void add_health(Agent& agent) const;
  void add_events(Agent& agent) const;
  void add_site(const SiteDefinition& definition);
  Effect resolve(const EffectDefinition& definition, Site& site);
  Holder holder(const SourceText& name, Site& here);
  /// Made, with its channels, when first asked for.
  const Inventory& inventory_of(Site& site);
  void explain(const UseResult& outcome, std::string& out) const;

  void act(State& state, const Agent& agent) const;
  void continue_use(State& state, const Agent& agent) const;
  void attempt(State& state, const Agent& agent, Target target, Ticks at) const;
  void report(State& state, const Agent& agent, const UseResult& outcome) const;
  void make_noise(State& state, const Agent& agent, std::size_t site) const;
  [[nodiscard]] Target nearest(const State& state, const Agent& agent) const;
  [[nodiscard]] UseResult check(State& state, const Agent& agent, Target target) const;
  [[nodiscard]] UseResult complete(State& state, const Agent& agent, Target target, Ticks at) const;
  /// Null if the target is a drop.
  [[nodiscard]] const Site* site_of(Target target) const;
  [[nodiscard]] const Agent& dropper(Target target) const;

  const Definition& definition_;
  Layout& layout_;
  const World& world_;
  double default_range_;
  Items items_;
  std::vector<std::string> tool_names_;
  std::vector<std::string> recipe_names_;
  std::vector<std::string> target_names_;
  std::vector<Recipe> recipes_;
  std::deque<Site> sites_;
  std::deque<Agent> agents_;
  std::vector<Stock> growing_;
  /// The drops that held anything as this frame's uses began, then `kNoTarget`.
  Block<Target> drops_;
};

}  // namespace feelbench::interact
