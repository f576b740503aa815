#include "feelbench/check/coverage.hpp"

#include "feelbench/base/files.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/kernel/model.hpp"

namespace feelbench {
namespace {

/// The file or preset in which its states are written.
std::string machine_name(const Chart& chart) {
  const ChartState& first = chart.states[chart.states.size() > 1 ? 1 : kRootState];
  const Place& place = first.id.place;
  const std::string file = place.file ? *place.file : "";
  return resolve_path("", file);
}

}  // namespace

void Coverage::add(const Model& model, const State& last) {
  for (const auto& actor : model.actors) add(actor->machine, last);
}

void Coverage::add(const Machine& machine, const State& last) {
  const Chart& chart = machine.chart();
  if (chart.states.size() == 1 && chart.transitions.empty()) return;
  Tally run{machine_name(chart), {}, {}};
  for (StateId id = 1; id < chart.states.size(); ++id) {
    if (is_history(chart.states[id].type)) continue;
    run.states.push_back({chart.states[id].id.text, machine.ever_entered(last, id)});
  }
  for (std::size_t index = 0; index < chart.transitions.size(); ++index) {
    run.transitions.push_back(
        {chart.describe(chart.transitions[index]), machine.ever_taken(last, index)});
  }
  std::string key = run.name;
  for (const std::vector<Item>* items : {&run.states, &run.transitions}) {
    for (const Item& item : *items) key += '\n' + item.name;
  }
  Tally& tally = machines_.try_emplace(key, run).first->second;
  for (const auto list : {&Tally::states, &Tally::transitions}) {
    for (std::size_t i = 0; i < (run.*list).size(); ++i) {
      (tally.*list)[i].covered |= (run.*list)[i].covered;
    }
  }
}

Json Coverage::summarise(const std::vector<Item>& items) {
  Json covered = Json::list();
  Json missed = Json::list();
  for (const Item& item : items) (item.covered ? covered : missed).push(item.name);
  return Json::object({{"total", items.size()}, {"covered", covered}, {"missed", missed}});
}

Json Coverage::to_json() const {
  Json list = Json::list();
  for (const auto& [key, tally] : machines_) {
    list.push(Json::object({{"machine", tally.name},
                            {"states", summarise(tally.states)},
                            {"transitions", summarise(tally.transitions)}}));
  }
  return list;
}

std::string Coverage::to_text() const {
  constexpr std::size_t kMostListed = 10;
  std::string text;
  const Json machines = to_json();
  for (const Json& machine : machines.items()) {
    const Json& states = machine.at("states");
    const Json& transitions = machine.at("transitions");
    text += fmt::format("coverage of {}: {} of {} states, {} of {} transitions\n",
                        machine.at("machine").text(), states.at("covered").items().size(),
                        states.at("total").integer(), transitions.at("covered").items().size(),
                        transitions.at("total").integer());
    std::vector<std::string> names;
    for (const Json& name : states.at("missed").items()) names.push_back(name.text());
    if (!names.empty()) text += fmt::format("  never entered: {}\n", join(names, ", "));
    const std::vector<Json>& missed = transitions.at("missed").items();
    for (std::size_t i = 0; i < std::min(missed.size(), kMostListed); ++i) {
      text += fmt::format("  never taken: {}\n", missed[i].text());
    }
    if (missed.size() > kMostListed) {
      text += fmt::format("  and {} more; --json lists all\n", missed.size() - kMostListed);
    }
  }
  return text;
}

void CoverageObserver::observe(const State& state) {
  if (state.moment.frame == model_.clock.frames()) coverage_.add(model_, state);
}

}  // namespace feelbench
