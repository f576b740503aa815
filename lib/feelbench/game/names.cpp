#include "feelbench/game/names.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <set>

#include "feelbench/base/platform.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/measures/run.hpp"
#include "feelbench/scenario/model_reader.hpp"
#include "feelbench/scenario/spec.hpp"

namespace feelbench {
namespace {

/// A parameter of such a name would hide what a scenario's expressions or `--set` mean by it.
bool is_reserved_name(std::string_view name) {
  constexpr std::array<std::string_view, 10> kWords{"time", "frame", "dt",   "up",     "pi",
                                                    "e",    "inf",   "hero", "camera", "input"};
  const std::string_view first = name.substr(0, name.find('.'));
  return std::find(kWords.begin(), kWords.end(), first) != kWords.end() ||
         scenario_schema().at("properties").find(first) != nullptr;
}

/// The first words of what follows "hero." in the names of a plain actor's channels and measures.
std::set<std::string, std::less<>> words_of_every_actor() {
  const Json plain = Json::parse(R"({"clock": {"frames": 0}, "actors": {"hero": {}}})", "");
  const Setup setup = Spec::from_json(plain, "").bind();
  std::set<std::string, std::less<>> words{"input", "params", "profile"};
  const auto add = [&](const std::string& name) {
    if (name.starts_with("hero.")) words.emplace(split(name, '.')[1]);
  };
  for (const Channel& channel : setup.model->layout.channels()) add(channel.name);
  for (const MeasureResult& measure : run(setup).measures) add(measure.name);
  return words;
}

/// The shortest first. The part of a vector keeps its vector's name.
std::vector<std::string_view> endings_of(std::string_view full) {
  const bool is_part = full.ends_with(".x") || full.ends_with(".y") || full.ends_with(".z");
  std::vector<std::string_view> endings;
  for (std::size_t at = full.size() - (is_part ? 2 : 0); at-- > 0;) {
    if (at == 0 || full[at - 1] == '.') endings.push_back(full.substr(at));
  }
  return endings;
}

/// Keeps those with the best claim to a name. One that cannot be set has the least.
void add_claimant(std::vector<const GameParameter*>& best, const GameParameter& parameter) {
  const auto standing = [](const GameParameter& of) {
    return std::pair(!of.refusal.empty() && of.rank > 0,
                     of.rank * 2 + (of.refusal.empty() ? 0 : 1));
  };
  if (!best.empty() && standing(parameter) < standing(*best[0])) best.clear();
  if (best.empty() || (standing(parameter) == standing(*best[0]) && best.back() != &parameter))
    best.push_back(&parameter);
}

}  // namespace

std::string spelled_for_scripts(std::string_view name, bool is_path) {
  std::string spelled;
  for (const char letter : name) {
    const auto code = static_cast<unsigned char>(letter);
    if (std::isdigit(code) != 0 && (spelled.empty() || spelled.back() == '.')) spelled += '_';
    if (code >= 0x80) {
      spelled += fmt::format("_{:02x}", code);
    } else {
      spelled += std::isalnum(code) != 0 || (is_path && letter == '.') ? letter : '_';
    }
  }
  return spelled;
}

bool is_word_of_timeline(std::string_view name) {
  constexpr auto kWords = std::to_array<std::string_view>(
      {"move", "mouse", "mouse_motion", "at", "frame", "set", "event", "go_to"});
  return std::ranges::count(kWords, name) > 0;
}

std::string name_for_variable(std::string_view path) {
  static const auto taken = words_of_every_actor();
  const std::string name = spelled_for_scripts(path, true);
  return taken.contains(split(name, '.')[0]) ? "own_" + name : name;
}

std::string list_some(std::vector<std::string> names) {
  constexpr std::size_t kMost = 12;
  if (names.size() > kMost + 1) {
    names[kMost] = fmt::format("and {} more", names.size() - kMost);
    names.resize(kMost + 1);
  }
  return join(names, ", ");
}

void name_parameters(std::vector<GameParameter>& parameters) {
  std::map<std::string_view, std::vector<const GameParameter*>> claimants;
  for (const GameParameter& parameter : parameters) {
    for (const std::string& full : parameter.full_names) {
      for (const std::string_view ending : endings_of(full))
        add_claimant(claimants[ending], parameter);
    }
  }
  for (GameParameter& parameter : parameters) {
    parameter.name = parameter.full_names.front();
    for (const std::string_view ending : endings_of(parameter.full_names.front())) {
      if (claimants[ending] != std::vector<const GameParameter*>{&parameter}) continue;
      if (is_reserved_name(ending)) continue;
      parameter.name = ending;
      break;
    }
  }
}

const GameParameter* listed_parameter(const GameInfo& game, std::string_view name) {
  for (const GameParameter& parameter : game.parameters) {
    if (parameter.name == name && parameter.refusal.empty()) return &parameter;
  }
  return nullptr;
}

Place place_of(const GameInfo& game, const ValueSite& site) {
  return Place::in(
      platform::to_text(platform::to_path(game.folder + "/" + site.file).lexically_normal()),
      site.line);
}

const GameParameter* find_game_parameter(const GameInfo& game, const SourceText& name) {
  if (const GameParameter* listed = listed_parameter(game, name.text)) return listed;
  std::vector<const GameParameter*> best;
  for (const GameParameter& parameter : game.parameters) {
    for (const std::string& full : parameter.full_names) {
      const std::vector<std::string_view> endings = endings_of(full);
      if (std::count(endings.begin(), endings.end(), name.text) > 0) add_claimant(best, parameter);
    }
  }
  if (best.empty()) return nullptr;
  if (!best[0]->refusal.empty())
    fail(name.place, "setting '{}' would change nothing: {}", name.text, best[0]->refusal);
  if (best.size() == 1) return best[0];
  std::vector<std::string> choices;
  choices.reserve(best.size());
  for (const GameParameter* parameter : best) choices.push_back(parameter->full_names.front());
  fail(name.place, "the game has several values named '{}'; say which: {}", name.text,
       join(choices, ", "));
}

}  // namespace feelbench
