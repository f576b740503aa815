#include "feelbench/world/levels/conventions.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "feelbench/base/text.hpp"

namespace feelbench::levels {
namespace {

using Vocabulary = std::map<std::string, Term, std::less<>>;

Vocabulary vocabulary_of(std::initializer_list<std::pair<Term, std::string_view>> rows) {
  Vocabulary words;
  for (const auto& [term, row] : rows) {
    for (const std::string_view word : split(row, ' ')) words.emplace(word, term);
  }
  return words;
}

std::optional<Term> look_up(const Vocabulary& vocabulary, std::string_view word) {
  auto found = vocabulary.find(word);
  if (found == vocabulary.end() && word.ends_with('s'))
    found = vocabulary.find(word.substr(0, word.size() - 1));
  return found != vocabulary.end() ? std::optional(found->second) : std::nullopt;
}

const Vocabulary& terms() {
  static const Vocabulary words = vocabulary_of({
      {Term::solid, "collision collider collide collidable solid impassable blocked blocking"},
      {Term::passable, "passable nocollision nocollide nonsolid notsolid"},
      {Term::slope, "slope sloped ramp"},
      {Term::ladder, "ladder"},
      {Term::hazard, "hazard spike lava acid deadly lethal kill killzone death deathzone danger"},
      {Term::water, "water"},
      {Term::trigger, "trigger checkpoint sensor"},
      {Term::platform, "platform ledge"},
      {Term::ground, "ground terrain floor wall land block brick obstacle"},
      {Term::scenery,
       "background bg backdrop sky parallax decor deco decoration decal detail shadow shading "
       "light lighting tint paint color colour biome"},
  });
  return words;
}

/// Words that say which way or what part, and leave the thing the same: "spike_up", "LavaZone".
bool is_qualifier(const std::string& word) {
  static const std::set<std::string> qualifiers{
      "area",   "bottom", "box",  "ceiling", "dir", "direction", "down",   "floor",
      "gentle", "half",   "high", "left",    "low", "mid",       "middle", "region",
      "right",  "steep",  "top",  "type",    "up",  "volume",    "zone"};
  return word.size() <= 2 || qualifiers.contains(word);
}

bool names_one_way(std::string_view stem) {
  const auto has = [&](std::string_view part) { return stem.find(part) != std::string_view::npos; };
  return has("oneway") || has("unisolid") || has("semisolid") || has("jumpthr") || has("dropthr") ||
         stem.starts_with("passthroughplatform") || has("toponly");
}

std::vector<std::string> telling_words(std::string_view label) {
  std::vector<std::string> words = split_label(label);
  std::erase_if(words, [](const std::string& word) {
    return word == "is" || word == "has" || word == "layer" || word == "tile" || word == "tiles";
  });
  return words;
}

/// The term of a name such as "CollisionMap", "Solid Ground" or "Thin Platforms", whose other words
/// take nothing away. "Enemy Collision" and "Moving Platforms" have none.
std::optional<Term> compound_term(const std::vector<std::string>& words) {
  static const Vocabulary others = vocabulary_of({
      {Term::solid,
       "area box boxes can data enabled grid level main map mask object polygon rect rectangle "
       "shape static type world zone"},
      {Term::platform, "floating thin wood wooden"},
  });
  bool solid = false;
  bool platform = false;
  for (const std::string& word : words) {
    const std::optional<Term> term = look_up(terms(), word);
    solid = solid || term == Term::solid;
    platform = platform || term == Term::platform;
    if (term != Term::solid && term != Term::platform && term != Term::ground &&
        !look_up(others, word))
      return std::nullopt;
  }
  if (words.size() < 2 || (!solid && !platform)) return std::nullopt;
  if (!platform) return Term::solid;
  // "PlatformType" and "platform_data" are about platforms, without being one.
  if (!solid && look_up(terms(), words.back()) != Term::platform) return std::nullopt;
  return words[0] == "solid" ? Term::solid : Term::platform;
}

bool is_one_of(std::string_view label, std::initializer_list<std::string_view> stems) {
  return std::ranges::find(stems, join(split_label(label), "")) != stems.end();
}

/// The side that a property such as `collideUp` or `solid_top` is about, or nothing.
std::string side_in(std::string_view name) {
  const std::vector<std::string> words = split_label(name);
  return words.size() == 2 && look_up(terms(), words[0]) == Term::solid ? words[1] : "";
}

/// What one set of labels says. The first label to speak of a thing decides it.
struct Statement {
  void add(std::optional<Term> term, const std::string& label, bool holds) {
    const auto say = [](std::optional<bool>& flag, bool value) { flag = flag.value_or(value); };
    if (term == Term::solid || term == Term::passable) say(solid, holds == (term == Term::solid));
    if (term == Term::one_way) say(one_way, holds);
    if (term == Term::slope && holds && slope.empty()) slope = label;
    if (term == Term::platform && holds) platform = label;
    if (holds && is_one_of(label, {"passthrough", "passthru", "fallthrough"})) doubt = label;
    if (!term || *term < Term::ladder || *term > Term::trigger) return;
    if (!holds) {
      denied.insert(*term);
    } else if (!trigger || *term < *trigger) {
      trigger = term;
      trigger_label = label;
    }
  }

  void add(const Property& property) {
    std::optional<Term> term = term_of(property.name);
    if (lower_case(property.name) == "blocks") term = Term::solid;
    // `collision_mask = 0` and `collision_shape = 3` say how it collides, and not whether.
    if (compound_term(telling_words(property.name)) &&
        (!property.truth() || parse_number(property.value)))
      term.reset();
    const std::string side = side_in(property.name);
    if ((side == "up" || side == "top") && property.truth() == true) top = property.name;
    if (side == "down" || side == "bottom") underside = property.truth();
    const std::string label = property.name + "=" + property.value;
    if (const std::optional<bool> truth = property.truth()) {
      // To a slope, 1 is a code like any other.
      add(term, term == Term::slope && parse_number(property.value) ? label : property.name,
          *truth);
    } else if (term == Term::solid) {
      // Its value may be a term too, as in `collision = one_way`, which `names` has given already.
      static const std::set<std::string> whole{"all", "always", "box", "full", "rect", "static"};
      const std::optional<Term> value = term_of(property.value);
      if (value == Term::ground || whole.contains(lower_case(property.value))) {
        add(term, label, true);
      } else if (!value) {
        unclear = label;
      }
    } else if (term == Term::one_way) {
      static const std::set<std::string> upward{"top", "up"};
      if (upward.contains(lower_case(property.value))) {
        add(term, label, true);
      } else {
        unclear = label;
      }
    } else if (term == Term::slope || term == Term::hazard) {
      add(term, term == Term::slope ? label : property.name, true);
    }
  }

  std::optional<bool> solid;
  std::optional<bool> one_way;
  std::optional<Term> trigger;
  std::set<Term> denied;
  std::string trigger_label;
  std::string slope;
  std::string platform;
  std::string unclear;
  std::string doubt;  ///< Like `unclear`, but calling it solid as well settles nothing.
  std::string top;    ///< The property that makes its top collide.
  std::optional<bool> underside;
};

Statement statement_of(const Labels& labels) {
  Statement statement;
  // Properties come first, so that `solid = false` overrules a class called Solid.
  for (const Property& property : labels.properties) statement.add(property);
  for (const std::string& name : labels.names()) statement.add(term_of(name), name, true);
  // Its class says more than its name, as when "Platform 1" is a MovingPlatform.
  if (statement.platform == labels.name && !labels.type.empty() && labels.type != labels.name)
    statement.platform.clear();
  if (statement.underside == false && (statement.solid == true || !statement.top.empty())) {
    statement.add(Term::one_way, statement.top, true);
  } else if (!statement.top.empty() && statement.underside == true) {
    statement.add(Term::solid, statement.top, true);
  } else if (!statement.top.empty() && !statement.solid) {
    statement.doubt = statement.top;
  }
  return statement;
}

/// A layer's name says what is in it, so "Spikes" are not solid for being in a solid group.
std::vector<Statement> statements_of(const Layer& layer) {
  std::vector<Statement> statements;
  Labels labels = layer.labels;
  for (const std::string& step : path_steps(layer)) {
    labels.name = step;
    Statement& statement = statements.emplace_back(statement_of(labels));
    if (statement.trigger) statement.solid.reset();
    // A layer of platforms is a question for the level as a whole.
    statement.platform.clear();
    labels = {};
  }
  return statements;
}

/// `statements` run from the element outwards.
std::optional<Collision> collision_in(const std::vector<Statement>& statements) {
  bool solid = false;
  bool may_be_one_way = true;
  for (const Statement& said : statements) {
    if (said.one_way == true && may_be_one_way) return Collision::one_way;
    if (said.one_way == true) return Collision::solid;
    may_be_one_way = may_be_one_way && !said.one_way;
    if (solid) continue;
    // Spikes and water can block as well, but a ladder that did could not be climbed.
    const bool can_block = said.trigger != Term::ladder && said.trigger != Term::trigger;
    solid = can_block && said.solid.value_or(!said.slope.empty());
    if (!solid && (said.solid || said.trigger)) return Collision::none;
  }
  return solid ? std::optional(Collision::solid) : std::nullopt;
}

Meaning meaning_of(const std::vector<Statement>& statements) {
  Meaning meaning{collision_in(statements)};
  std::set<Term> denied;
  bool settled = false;
  for (const Statement& said : statements) {
    if (said.trigger && !meaning.trigger && !denied.contains(*said.trigger)) {
      meaning.trigger = said.trigger;
      meaning.trigger_label = said.trigger_label;
    }
    denied.insert(said.denied.begin(), said.denied.end());
    if (meaning.slope_label.empty()) meaning.slope_label = said.slope;
    if (!settled && said.solid != false && !said.trigger && meaning.unclear_label.empty())
      meaning.unclear_label = said.doubt;
    settled = settled || said.solid || said.one_way || said.trigger || !said.slope.empty();
    if (!settled && meaning.unclear_label.empty())
      meaning.unclear_label = said.unclear.empty() ? said.platform : said.unclear;
  }
  if (meaning.collision == Collision::one_way) meaning.unclear_label.clear();
  return meaning;
}

bool names_marker(const std::string& name) {
  return is_one_of(name, {"player", "playerstart", "playerspawn", "spawn", "spawnpoint", "camera",
                          "camerabounds", "coin", "coins", "pickup", "collectible"});
}

std::vector<Statement> own_statements(const Element& element) {
  std::vector<Statement> statements;
  for (const Labels* labels : element.own_labels()) statements.push_back(statement_of(*labels));
  const auto names_open_space = [](const std::string& name) {
    return names_marker(name) ||
           is_one_of(name, {"air", "empty", "sky", "background", "decor", "decoration"});
  };
  if (element.object == nullptr && element.shape == nullptr &&
      std::ranges::any_of(element.labels.names(), names_open_space))
    statements.front().add(Term::passable, "", true);
  return statements;
}

bool is_marker(const Element& element) {
  return element.object != nullptr && std::ranges::any_of(element.labels.names(), names_marker);
}

}  // namespace

std::optional<Term> term_of(std::string_view label) {
  std::vector<std::string> words = telling_words(label);
  std::string stem = join(words, "");
  if (stem.ends_with("layer")) stem.resize(stem.size() - std::string_view("layer").size());
  if (names_one_way(stem)) return Term::one_way;
  if (const std::optional<Term> term = look_up(terms(), stem)) return term;
  if (!words.empty() && (words[0] == "no" || words[0] == "not")) return std::nullopt;
  if (const std::optional<Term> term = compound_term(words)) return term;
  std::erase_if(words, is_qualifier);
  // "WoodenLadder" is a ladder, but "stone_spikes" may be the stone that they stand on.
  if (words.size() == 2 && !hint_in(words[0])) {
    static const Vocabulary nouns =
        vocabulary_of({{Term::ladder, "ladder"}, {Term::hazard, "hazard spike"}});
    if (const std::optional<Term> term = look_up(nouns, words[1])) return term;
  }
  // "solid_top" and "collide_left" are not simply solid.
  const std::optional<Term> term = look_up(terms(), join(words, ""));
  return term == Term::slope || term == Term::ladder || term == Term::hazard ? term : std::nullopt;
}

std::optional<Term> hint_in(std::string_view label) {
  static const Vocabulary hints = vocabulary_of({
      {Term::slope, "incline stair"},
      {Term::ladder, "climb climbable rope vine"},
      {Term::hazard, "damage harmful hurt killing thorn trap saw"},
      {Term::platform, "bridge plank"},
      {Term::ground, "dirt earth grass rock stone"},
  });
  std::optional<Term> best = term_of(label);
  if (best) return best;
  for (const std::string& word : split_label(label)) {
    std::optional<Term> term = look_up(terms(), word);
    if (!term) term = look_up(hints, word);
    // "Wall shadows" are shadows.
    if (term == Term::scenery) return term;
    if (term && (!best || *term < *best)) best = term;
  }
  return best;
}

bool names_hazard(std::string_view label) {
  if (term_of(label) == Term::hazard) return true;
  static const Vocabulary places =
      vocabulary_of({{Term::hazard, "bed blade field lake pit plane pool river row strip wall"}});
  std::vector<std::string> words = telling_words(label);
  if (!words.empty() && words[0] == "no") return false;
  std::erase_if(words,
                [](const auto& word) { return is_qualifier(word) || look_up(places, word); });
  return !words.empty() &&
         std::ranges::all_of(words, [](const auto& word) { return hint_in(word) == Term::hazard; });
}

Meaning own_meaning(const Element& element) {
  Meaning meaning = meaning_of(own_statements(element));
  if (!meaning.collision && is_marker(element)) meaning.collision = Collision::none;
  return meaning;
}

Meaning full_meaning(const Element& element) {
  std::vector<Statement> statements = own_statements(element);
  // Slopes are drawn in the background too.
  if (term_of(element.layer, true) == Term::scenery) {
    for (Statement& said : statements) {
      if (!said.solid) said.slope.clear();
      said.platform.clear();
    }
  }
  const bool is_bare_marker = is_marker(element) && !collision_in(statements);
  for (Statement& said : statements_of(element.layer)) statements.push_back(std::move(said));
  Meaning meaning = meaning_of(statements);
  // A map with one object layer keeps its start among its collision shapes.
  if (is_bare_marker && meaning.collision) meaning.collision = Collision::none;
  return meaning;
}

bool is_backdrop(const Layer& layer) {
  const std::optional<Term> term = term_of(layer, true);
  const auto has_word = [](const std::string& step) {
    return std::ranges::any_of(split_label(step), [](const std::string& word) {
      return is_one_of(word, {"background", "backgrounds", "bg", "backdrop", "sky", "parallax"});
    });
  };
  return term == Term::scenery && std::ranges::any_of(path_steps(layer), has_word);
}

std::optional<Term> term_of(const Layer& layer, bool hints) {
  std::vector<std::string> names = path_steps(layer);
  names.push_back(layer.labels.type);
  for (const std::string& name : names) {
    if (const std::optional<Term> term = hints ? hint_in(name) : term_of(name)) return term;
  }
  return std::nullopt;
}

}  // namespace feelbench::levels
