#include "feelbench/game/godot/parameters.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>
#include <tuple>

#include "feelbench/base/text.hpp"
#include "feelbench/game/godot/sites.hpp"
#include "feelbench/game/names.hpp"

namespace feelbench::godot {
namespace {

using Type = GameParameter::Type;
constexpr int kEnginesRank = 2;

std::optional<double> read_literal(std::string_view text) {
  if (text == "true" || text == "false") return text == "true" ? 1 : 0;
  if (text.empty() || text[0] == '_') return std::nullopt;
  std::string digits(text);
  std::erase_if(digits, [](char letter) { return letter == '_' || letter == ' '; });
  return parse_number(digits);
}

std::string literal_of(const GameParameter& parameter, double value) {
  if (parameter.type == Type::flag) return value != 0 ? "true" : "false";
  if (value != std::floor(value) || std::abs(value) > 1e15) return fmt::format("{}", value);
  return fmt::format("{:.{}f}", value + 0.0, parameter.type == Type::integer ? 0 : 1);
}

/// The engine keeps many numbers in 32 bits.
bool is_same_number(double a, double b) { return std::abs(a - b) <= 1e-6 * std::abs(b); }

/// The arguments of "Vector2(1, -2)"; none unless each is a plain number.
std::vector<WrittenValue> parts_of(const WrittenValue& vector) {
  const std::size_t open = vector.text.find('(');
  if (!vector.text.starts_with("Vector") || open == std::string_view::npos) return {};
  std::vector<WrittenValue> parts;
  for (std::string_view text :
       split(vector.text.substr(open + 1, vector.text.size() - open - 2), ',')) {
    text = trim(text);
    if (!read_literal(text)) return {};
    WrittenValue& part = parts.emplace_back(WrittenValue{vector.site, text});
    part.site.begin += static_cast<std::size_t>(text.data() - vector.text.data());
    part.site.end = part.site.begin + text.size();
  }
  return parts;
}

}  // namespace

class Parameters::Finder {
 public:
  Finder(Parameters& found, const std::vector<Holder>& holders)
      : found_(found), project_(found.project_), holders_(holders) {
    for (const auto& [path, script] : project_.scripts()) note_outside_uses(script);
    for (const Holder& holder : holders) {
      for (const Json::Member& value : holder.values.members())
        ++holders_by_member_[holder.declaration_of(value.key).second];
    }
  }

  void add_holder(const Holder& holder) {
    const PropertySites sites(project_, holders_, holder);
    for (const Json::Member& value : holder.values.members()) {
      const std::vector<Json>& parts = value.value.at("value").items();
      if (parts.empty() || std::any_of(parts.begin(), parts.end(), std::mem_fn(&Json::is_null)))
        continue;
      if (std::count(holder.built_in.begin(), holder.built_in.end(), value.key) == 0) {
        add_member(holder, sites, value);
      } else if (holder.is_players) {
        add_built_in(holder, sites, value);
      }
    }
  }

  void add_gravity(int dims) {
    const std::string key = fmt::format("{}d/default_gravity", dims);
    const WrittenValue written = project_setting(project_, "physics", key);
    found_.all_.push_back({.full_names = {"ProjectSettings.default_gravity"},
                           .rank = kEnginesRank,
                           .value = read_literal(written.text).value_or(dims == 2 ? 980 : 9.8),
                           .site = written.site});
    found_.sources_.push_back({.setting = "physics/" + key});
  }

 private:
  void note_outside_uses(const GdScript& script) {
    for (std::size_t at = 0; at < script.tokens.size(); ++at) {
      const GdScript::Token& token = script.tokens[at];
      if (script.token_text(at - 1) != ".") continue;
      if (!script.is_assigned_at(at)) {
        read_outside_.insert(token.text);
      } else if (script.token_text(at - 2) != "self") {
        assigned_outside_.try_emplace(token.text, project_.place(script.file(), token.line));
      }
    }
  }

  [[nodiscard]] bool is_read_in_play(const Holder& holder, const GdScript::Member& member) const {
    if (member.has_accessor || read_outside_.contains(member.name) ||
        project_.has_string(member.name))
      return true;
    for (const GdScript* script : holder.scripts) {
      for (std::size_t at = 0; at < script->tokens.size(); ++at) {
        if (script->tokens[at].in_function && script->tokens[at].text == member.name &&
            script->token_text(at + 1) != "=")
          return true;
      }
    }
    return false;
  }

  /// Also by way of other members' first values, as a jump's height gives its speed and gravity.
  [[nodiscard]] bool is_read(const Holder& holder, const GdScript::Member& member) const {
    std::vector<const GdScript::Member*> reached{&member};
    for (std::size_t next = 0; next < reached.size(); ++next) {
      const GdScript::Member& used = *reached[next];
      if (is_read_in_play(holder, used)) return true;
      for (const GdScript* script : holder.scripts) {
        for (const GdScript::Member& other : script->members) {
          bool uses = false;
          for (std::size_t at = other.first_token; at < other.end_token; ++at)
            uses |= script->tokens[at].text == used.name;
          if (uses && std::count(reached.begin(), reached.end(), &other) == 0)
            reached.push_back(&other);
        }
      }
    }
    return false;
  }

  void add_built_in(const Holder& holder, const PropertySites& sites, const Json::Member& value) {
    std::optional<WrittenValue> written = sites.find(value.key);
    if (!written) written = sites.place_to_add(value.key);
    if (written) add(holder, value, *written, {.rank = kEnginesRank}, {.is_built_in = true});
  }

  void add_member(const Holder& holder, const PropertySites& sites, const Json::Member& value) {
    const auto [script, member] = holder.declaration_of(value.key);
    if (member == nullptr) return;
    GameParameter parameter{.rank = holder.is_players ? 0 : 1};
    std::optional<Place> assigned;
    if (!member->is_constant) assigned = holder.assignment_of(project_, member->name);
    parameter.is_state = assigned.has_value();
    if (const auto outside = assigned_outside_.find(member->name);
        !assigned && !member->is_constant && outside != assigned_outside_.end()) {
      assigned = outside->second;
      parameter.is_state = !member->is_exported;
    }

    std::optional<WrittenValue> written = sites.find(member->name);
    // A default passes no setter, and may be other holders' too.
    const bool needs_own =
        member->value.empty() || member->has_accessor || holders_by_member_[member] > 1;
    if (!written && member->is_exported && needs_own) written = sites.place_to_add(member->name);
    if (!written && !member->value.empty()) written = initial_value(*script, *member);
    if (!written) {
      parameter.refusal = assigned
                              ? fmt::format("the game works it out at {}", assigned->text())
                              : fmt::format("{} gives it no value",
                                            project_.place(script->file(), member->line).text());
      parameter.full_names = {spelled_for_scripts(holder.name + "." + value.key, true)};
      found_.all_.push_back(parameter);
      found_.sources_.emplace_back();
      return;
    }
    const bool in_script = written->site.kind == ValueSite::Kind::script;
    parameter.must_be_whole = !member->type.empty() || (member->is_inferred && !in_script);
    parameter.is_read = is_read(holder, *member);
    Source source{.is_read_in_play = is_read_in_play(holder, *member)};
    if (!source.is_read_in_play) source.doubt = "nothing that the player does depends on it";
    if (assigned) source.doubt = fmt::format("the game overwrites it at {}", assigned->text());
    add(holder, value, *written, parameter, source);
  }

  void add(const Holder& holder, const Json::Member& value, const WrittenValue& written,
           GameParameter parameter, Source source) {
    const std::string& type = value.value.at("type").text();
    const std::vector<Json>& started = value.value.at("value").items();
    const std::vector<WrittenValue> parts =
        started.size() == 1 ? std::vector{written} : parts_of(written);
    if (parts.size() != started.size()) return;
    parameter.type = type == "bool"                         ? Type::flag
                     : type == "int" || type.ends_with('i') ? Type::integer
                                                            : Type::real;
    parameter.must_be_whole =
        parameter.type == Type::integer && (parameter.must_be_whole || parts.size() > 1);
    source.member = value.key;
    for (source.part = 0; source.part < parts.size(); ++source.part) {
      const WrittenValue& part = parts[source.part];
      const std::optional<double> literal = read_literal(part.text);
      parameter.site = part.site;
      parameter.site.is_formula = !literal && !part.text.empty();
      parameter.value = literal.value_or(started[source.part].number());
      if (source.doubt.empty() && !is_same_number(started[source.part].number(), parameter.value))
        source.doubt = "something overwrites it as the game starts";
      const auto [entry, is_new] = by_site_.try_emplace(
          {part.site.file, part.site.begin, part.site.before}, found_.all_.size());
      if (is_new) {
        found_.all_.push_back(parameter);
        found_.sources_.push_back(source);
      }
      GameParameter& kept = found_.all_[entry->second];
      kept.is_read |= parameter.is_read;
      kept.is_state |= parameter.is_state;
      kept.rank = std::min(kept.rank, parameter.rank);
      std::string name = spelled_for_scripts(holder.name + "." + value.key, true);
      if (parts.size() > 1) name += fmt::format(".{}", "xyz"[source.part]);
      kept.full_names.push_back(std::move(name));
      Source& kept_source = found_.sources_[entry->second];
      kept_source.holders.push_back(holder.name);
      kept_source.is_read_in_play |= source.is_read_in_play;
      if (kept.is_state == parameter.is_state &&
          kept_source.is_read_in_play == source.is_read_in_play)
        kept_source.doubt = source.doubt;
    }
  }

  Parameters& found_;
  const Project& project_;
  const std::vector<Holder>& holders_;
  /// Names that follow a dot anywhere in the project.
  std::set<std::string_view> read_outside_;
  std::map<std::string_view, Place> assigned_outside_;
  std::map<const GdScript::Member*, int> holders_by_member_;
  std::map<std::tuple<std::string, std::size_t, std::string>, std::size_t> by_site_;
};

Parameters::Parameters(const Project& project, const std::vector<Holder>& holders, int dims)
    : project_(project) {
  Finder finder(*this, holders);
  for (const Holder& holder : holders) finder.add_holder(holder);
  finder.add_gravity(dims);
  name_parameters(all_);
}

std::size_t Parameters::index_of(const std::string& name) const {
  const auto found = std::find_if(all_.begin(), all_.end(), [&](const GameParameter& parameter) {
    return parameter.name == name && parameter.refusal.empty();
  });
  if (found == all_.end()) fail({}, "the game has no parameter '{}'", name);
  return static_cast<std::size_t>(found - all_.begin());
}

void Parameters::refuse(std::size_t index, const std::string& cause) const {
  const GameParameter& parameter = all_[index];
  fail(project_.place(parameter.site.file, parameter.site.line),
       "setting '{}' would change nothing: {}", parameter.name, cause);
}

GameValues Parameters::changes_among(const GameValues& values) const {
  GameValues changes;
  for (const auto& [name, value] : values) {
    const GameParameter& parameter = all_[index_of(name)];
    if (value == parameter.value) continue;
    const Place place = project_.place(parameter.site.file, parameter.site.line);
    if (parameter.type == Type::flag && value != 0 && value != 1)
      fail(place, "'{}' is true or false, and cannot be {}", name, value);
    if (parameter.must_be_whole && value != std::floor(value))
      fail(place, "'{}' is an int, and cannot be {}", name, value);
    changes[name] = value;
  }
  return changes;
}

FileEdits Parameters::edits(const GameValues& changes) const {
  FileEdits edits;
  for (const auto& [name, value] : changes) {
    const GameParameter& parameter = all_[index_of(name)];
    const ValueSite& site = parameter.site;
    edits[site.file].push_back(
        {site.begin, site.end, site.before + literal_of(parameter, value) + site.after});
  }
  return edits;
}

void Parameters::add_to_job(const GameValues& changes, Json& job) const {
  for (const auto& [name, value] : changes) {
    const Source& source = sources_[index_of(name)];
    if (source.setting.empty()) {
      job["checks"].push(Json::list({source.holders.front(), source.member}));
    } else {
      job["settings"][source.setting] = value;
    }
  }
}

void Parameters::check_result(const GameValues& changes, const Json& result) const {
  std::size_t check = 0;
  for (const auto& [name, value] : changes) {
    const std::size_t index = index_of(name);
    const Source& source = sources_[index];
    if (!source.setting.empty()) continue;
    for (const std::string_view moment : {"started", "ended"}) {
      const std::vector<Json>& parts = result.at(moment).items()[check].at("value").items();
      // A script's own variable may well change later, but `start(time)` replaces a timer's.
      if (!source.doubt.empty() || source.part >= parts.size() || parts[source.part].is_null() ||
          (moment == "ended" && !source.is_built_in))
        continue;
      if (const double held = parts[source.part].number(); !is_same_number(held, value)) {
        fail(project_.place(all_[index].site.file, all_[index].site.line),
             "'{}' cannot be set to {}: the game makes it {:.7g}", name, value, held);
      }
    }
    ++check;
  }
}

Json Parameters::describe() const {
  Json all = Json::list();
  for (std::size_t index = 0; index < all_.size(); ++index) {
    const GameParameter& parameter = all_[index];
    const Source& source = sources_[index];
    if (!parameter.refusal.empty()) continue;
    Json holders = Json::list();
    for (const std::string& holder : source.holders) holders.push(holder);
    all.push(Json::object({{"name", parameter.name},
                           {"value", parameter.value},
                           {"is_flag", parameter.type == Type::flag},
                           {"is_whole", parameter.must_be_whole},
                           {"is_state", parameter.is_state},
                           {"is_formula", parameter.site.is_formula},
                           {"in_script", parameter.site.kind == ValueSite::Kind::script},
                           {"file", parameter.site.file},
                           {"line", parameter.site.line},
                           {"holders", holders},
                           {"member", source.member},
                           {"part", static_cast<int>(source.part)},
                           {"setting", source.setting}}));
  }
  return all;
}

bool Parameters::is_doubtful(const std::string& name) const {
  return !sources_[index_of(name)].doubt.empty();
}

void Parameters::check_snapshots(const std::string& name, const Json& before,
                                 const Json& after) const {
  const std::size_t index = index_of(name);
  const Source& source = sources_[index];
  for (std::size_t moment = 0; moment < before.items().size(); ++moment) {
    Json one = before.items()[moment];
    Json other = after.items().at(moment);
    // Its own new value counts only if it outlasts the first frame, and something reads it.
    for (const std::string& holder : source.holders) {
      if (moment > 0 && source.is_read_in_play) break;
      one.erase(holder + "." + source.member);
      other.erase(holder + "." + source.member);
    }
    if (!(one == other)) return;
  }
  refuse(index, source.doubt);
}

}  // namespace feelbench::godot
