#include "feelbench/interaction/definition.hpp"

#include <algorithm>

#include "feelbench/base/text.hpp"

namespace feelbench::interact {
namespace {

using Kind = Json::Kind;

constexpr std::size_t kMostOfAKind = 10'000;
constexpr std::size_t kMostPairs = 1'000'000;
constexpr Range kCountRange = between(0, kMostItems, "items");
constexpr Range kValueRange = between(0, 1e12);
constexpr double kLongestWait = 1e8;
constexpr Range kWaitRange = between(0, kLongestWait, "s");

void check_count(std::size_t count, const Setting& entry) {
  entry.check(count <= kMostOfAKind, fmt::format("the limit is {} of these", kMostOfAKind));
}

void check_name(const SourceText& name, const Setting& entry) {
  entry.check(is_identifier(name.text),
              "a name has only letters, digits and underscores, and starts with no digit");
}

void declare_stacks(Setting setting, std::vector<StackDefinition>& stacks) {
  if (setting.given()) stacks.clear();
  setting.map([&](const SourceText& item, Setting& count) {
    count.integer(stacks.emplace_back(StackDefinition{item}).count, kCountRange);
  });
}

void declare_storage(Fields& fields, StorageDefinition& storage) {
  const Setting contents = fields.key("inventory", "How many of each item it starts with.");
  declare_stacks(contents, storage.contents);
  Setting capacity = fields.key("capacity", "How many items it can hold in all.");
  capacity.integer(storage.capacity, kCountRange);
  storage.given = storage.given || contents.given() || capacity.given();
}

void declare_spot(Fields& fields, SpotDefinition& spot) {
  bool chosen = false;
  const auto choose = [&](const Setting& setting, SpotDefinition::Kind kind) {
    if (!setting.given()) return;
    setting.check(!chosen, "give only one of position, cell and marker");
    chosen = true;
    spot.kind = kind;
    spot.place = setting.place();
  };
  Setting position = fields.key("position", "Its place in the world.");
  position.vector(spot.point, measured_in("length"));
  choose(position, SpotDefinition::Kind::position);
  Setting cell = fields.key("cell", "Its place on the grid, as [column, row].");
  cell.vector(spot.point, between(0, 1e9, "cells"), 2);
  choose(cell, SpotDefinition::Kind::cell);
  Setting marker = fields.key("marker", "The marker of the level file at which it stands.");
  marker.text(spot.marker);
  choose(marker, SpotDefinition::Kind::marker);
}

void declare_amount(Setting& setting, AmountDefinition& amount) {
  const auto for_everyone = [&](Setting& one) { one.expression(amount.otherwise); };
  const auto by_class = [&](Setting& table) {
    table.map([&](const SourceText& name, Setting& one) {
      if (name.text == "default") return for_everyone(one);
      one.expression(amount.classes.emplace_back(AmountDefinition::ForClass{name.text, {}}).amount);
    });
  };
  setting.either({{Kind::number, for_everyone}, {Kind::object, by_class}});
}

/// Says whether the effect has a verb.
bool declare_effect(Fields& fields, EffectDefinition& effect) {
  int verbs = 0;
  const auto verb = [&](Verb which, std::string_view name, std::string_view meaning) {
    Setting setting = fields.key(name, meaning);
    if (setting.given()) {
      setting.check(++verbs == 1, "an effect does one thing; give this an entry of its own");
      effect.verb = which;
    }
    return setting;
  };
  const auto amounts = [&](Setting& table) {
    table.map([&](const SourceText& name, Setting& amount) {
      declare_amount(amount, effect.amounts.emplace_back(AmountDefinition{name}));
    });
    table.check(!table.given() || !effect.amounts.empty(), "it names nothing");
  };
  const auto everything = [](Setting& word) {
    enum class Word : std::uint8_t { all };
    Word chosen = Word::all;
    word.choice(chosen, {"all"});
  };

  Setting add = verb(Verb::add, "add", "The amount of each item that the actor gains.");
  amounts(add);
  verb(Verb::move, "move", "The amount of each item that changes inventory, or \"all\".")
      .either({{Kind::object, amounts}, {Kind::text, everything}});
  Setting craft = verb(Verb::craft, "craft", "How many of each recipe join the actor's queue.");
  amounts(craft);
  Setting heal = verb(Verb::heal, "heal", "The health that the actor gains, or if negative loses.");
  if (heal.given()) declare_amount(heal, effect.amounts.emplace_back());
  verb(Verb::raise, "raise", "An event for the actor's machine.").text(effect.event);

  const auto end = [&](std::string_view name, std::string_view meaning, SourceText& out) {
    Setting setting = fields.key(name, meaning);
    setting.text(out);
    setting.check(!setting.given() || verbs == 0 || effect.verb == Verb::move,
                  "only a move has this key");
  };
  end("from", "Whose items a move takes: \"actor\", \"here\", or a name.", effect.from);
  end("to", "Who gets a move's items: \"actor\", \"here\", or a name.", effect.to);
  return verbs > 0;
}

void declare_stock(Fields& node, StockDefinition& stock) {
  node.key("stock", "How many items it holds when full; without this it never runs out.")
      .integer(stock.size, kCountRange);
  Setting regrow = node.key("regrow", "How the stock grows back.");
  regrow.check(!regrow.given() || stock.size >= 0, "only a node with a stock grows back");
  regrow.object([&](Fields& fields) {
    fields.required("time", "The time from one growth to the next.")
        .number(stock.regrow_time, between(1e-6, kLongestWait, "s"));
    fields.key("amount", "How much grows each time.")
        .integer(stock.regrow_amount, between(1, kMostItems, "items"));
    fields.key("when", "Whether growth begins once any is used, or only once it is empty.")
        .choice(stock.regrow_when, {"used", "empty"});
  });
}

void declare_site_keys(Fields& fields, SiteDefinition& site) {
  SourceText like;
  fields.key("like", "Another of its kind, whose keys are this one's defaults.").text(like);
  declare_spot(fields, site.spot);
  fields.key("range", "How near an actor must be; by default 1.5 cells, 1.5 m or 24 px.")
      .number(site.range, at_least(0, "length"));
  fields.key("tool", "The tool that it needs, or several of which any will do.").texts(site.tools);
  fields.key("users", "The only actors for which it exists.").texts(site.users);
  fields.key("if", "A condition, in the actor's own names, without which it refuses.")
      .expression(site.condition);
  declare_stacks(fields.key("cost", "The items that each use consumes."), site.cost);
  fields.key("time", "How long a use takes, during which the actor must stay in range.")
      .number(site.time, kWaitRange);
  fields.key("noise", "The radius within which other actors hear a use begin.")
      .number(site.noise, at_least(0, "length"));
  Setting effects = fields.key("effects", "What a use does, in order.");
  if (effects.given()) site.effects.clear();
  effects.list([&](Setting& entry) {
    entry.shared("effect", [&](Setting& effect) {
      bool acts = false;
      effect.object(
          [&](Fields& keys) { acts = declare_effect(keys, site.effects.emplace_back()); });
      effect.check(acts, "an effect needs one of add, move, craft, heal and raise");
    });
  });
  declare_storage(fields, site.storage);
  if (site.is_node) return declare_stock(fields, site.stock);
  fields.key("stash", "Whether what is put in it counts as banked.").flag(site.stash);
}

/// Reads the keys of the entry that `entry` says it is like, if any.
void declare_likeness(const Setting& all, const Setting& entry, SiteDefinition& site) {
  const Json* like = entry.json() != nullptr ? entry.json()->find("like") : nullptr;
  if (like == nullptr || !like->is_text()) return;
  const Json* original = all.json()->find(like->text());
  if (original == nullptr) {
    std::vector<std::string> names;
    for (const Json::Member& member : all.json()->members()) names.push_back(member.key);
    index_of(like->source(), names, site.is_node ? "node" : "station");
    return;
  }
  const Json* further = original->find("like");
  if (further != nullptr && !further->is_null()) {
    fail(like->place, "'{}' is itself like another; name the original", like->text());
  }
  const std::string path = fmt::format("{}.{}", all.path(), like->text());
  Setting(*original, all.context(), path).object([&](Fields& keys) {
    declare_site_keys(keys, site);
  });
}

void declare_sites(Setting all, bool nodes, std::vector<SiteDefinition>& sites) {
  all.map([&](const SourceText& name, Setting& entry) {
    SiteDefinition& site = sites.emplace_back();
    check_count(sites.size(), entry);
    site.name = name;
    site.is_node = nodes;
    declare_likeness(all, entry, site);
    entry.object([&](Fields& fields) { declare_site_keys(fields, site); });
    entry.check(site.spot.kind != SpotDefinition::Kind::none,
                "it needs a position, a cell or a marker");
  });
}

void declare_item(Setting& entry, ItemDefinition& item) {
  const auto value = [&](Setting& setting) { setting.number(item.value, kValueRange); };
  const auto keys = [&](Setting& setting) {
    setting.object([&](Fields& fields) {
      fields.key("value", "What one is worth in the measures.").number(item.value, kValueRange);
    });
  };
  entry.either({{Kind::number, value}, {Kind::object, keys}});
}

void declare_recipe(Fields& fields, RecipeDefinition& recipe) {
  declare_stacks(fields.key("inputs", "The items taken when it is queued."), recipe.inputs);
  declare_stacks(fields.required("outputs", "The items given when it is done."), recipe.outputs);
  fields.key("time", "How long one takes.").number(recipe.time, kWaitRange);
  fields.key("station", "A station, or any of several, that a script must be near to queue it.")
      .texts(recipe.stations);
}

}  // namespace

std::size_t index_of(const SourceText& name, const std::vector<std::string>& known,
                     std::string_view kind) {
  const auto found = std::find(known.begin(), known.end(), name.text);
  if (found == known.end()) {
    fail(name.place, "unknown {} '{}'{}", kind, name.text,
         known.empty() ? "; the scenario declares none" : suggest(name.text, known));
  }
  return static_cast<std::size_t>(found - known.begin());
}

void AgentDefinition::declare(Fields& actor) {
  const auto key = [&](std::string_view name, std::string_view meaning) {
    Setting setting = actor.key(name, meaning);
    given = given || setting.given();
    return setting;
  };
  key("tool", "The tool that it starts with in hand.").text(tool);
  key("class", "Its class, on which nodes' and stations' amounts may depend.").text(class_name);
  key("max_health", "The most health that it can have; by default 100, or `health` if more.")
      .number(max_health, positive());
  key("health", "The health that it starts with; by default the most.")
      .number(health, {{}, 0, max_health.value_or(kInfinity), true});
  declare_storage(actor, storage);
  given = given || storage.given;
  key("queue_size", "How many orders its crafting queue holds.")
      .integer(queue_size, between(1, 1024, "orders"));
  key("drop_range", "How near another must be to take what it dropped; by default as `range`.")
      .number(drop_range, at_least(0, "length"));
  key("respawn", "When and where it comes back from death; by default where it started.")
      .object([&](Fields& respawn) {
        respawn.required("after", "How long it stays dead.").number(respawn_after, kWaitRange);
        declare_spot(respawn, respawn_spot);
      });
}

void Definition::declare(Fields& scenario) {
  scenario.key("items", "The kinds of item that inventories hold, each with its value.")
      .map([&](const SourceText& name, Setting& entry) {
        check_name(name, entry);
        declare_item(entry, items.emplace_back(ItemDefinition{name}));
        check_count(items.size(), entry);
      });
  scenario.key("recipes", "What actors can craft.")
      .map([&](const SourceText& name, Setting& entry) {
        check_name(name, entry);
        recipes.push_back({name});
        check_count(recipes.size(), entry);
        entry.object([&](Fields& fields) { declare_recipe(fields, recipes.back()); });
      });
  declare_sites(scenario.key("nodes", "Places to gather from, which may run out."), true, sites);
  declare_sites(scenario.key("stations", "Places to craft, heal, trade or store."), false, sites);
  std::stable_sort(sites.begin(), sites.end(),
                   [](const auto& a, const auto& b) { return a.name.text < b.name.text; });
}

void Definition::check_size(std::size_t actors) const {
  std::size_t for_each_actor = items.size() + recipes.size() + sites.size();
  for (const SiteDefinition& site : sites) {
    for (const EffectDefinition& effect : site.effects) for_each_actor += 1 + effect.amounts.size();
  }
  if (actors * for_each_actor + sites.size() * items.size() <= kMostPairs) return;
  const SourceText& first = !sites.empty()   ? sites[0].name
                            : !items.empty() ? items[0].name
                                             : recipes[0].name;
  fail(first.place,
       "actors, items, recipes, nodes and stations make more than the limit of {} pairs",
       kMostPairs);
}

}  // namespace feelbench::interact
