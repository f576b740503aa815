#include "feelbench/machine/event_table.hpp"

#include <algorithm>
#include <bit>
#include <map>

namespace feelbench {
namespace {

constexpr std::size_t kMostTableEntries = 4'000'000;

using Indices = std::vector<std::uint32_t>;

/// For each prefix that some transition names, the events that it matches.
std::map<std::string_view, Indices> match_prefixes(const Chart& chart,
                                                   const std::vector<std::string>& events) {
  std::map<std::string_view, Indices> matches;
  for (const ChartTransition& transition : chart.transitions) {
    for (const SourceText& name : transition.on) matches[event_prefix(name.text)];
  }
  for (std::uint32_t event = 0; event < events.size(); ++event) {
    for (std::string_view name = events[event]; !name.empty();) {
      if (const auto found = matches.find(name); found != matches.end()) {
        found->second.push_back(event);
      }
      const std::size_t dot = name.rfind('.');
      name = name.substr(0, dot == std::string_view::npos ? 0 : dot);
    }
  }
  return matches;
}

}  // namespace

EventTable::EventTable(const Chart& chart, const std::vector<std::string>& events)
    : heard_(events.size()) {
  const std::map<std::string_view, Indices> matches = match_prefixes(chart, events);
  if (matches.contains("")) heard_.assign(events.size(), 1);
  std::vector<Cell> entries;
  std::size_t total = 0;
  for (StateId id = 0; id < chart.states.size(); ++id) {
    const auto count = [&](std::size_t added) {
      total += added;
      if (total <= kMostTableEntries) return;
      fail(chart.states[id].id.place, "transitions and events match in more than {} ways",
           kMostTableEntries);
    };
    Indices eventless;
    Indices any_event;
    std::map<std::uint32_t, Indices> by_event;
    for (const std::uint32_t index : chart.states[id].transitions) {
      if (chart.transitions[index].on.empty()) eventless.push_back(index);
      for (const SourceText& name : chart.transitions[index].on) {
        const std::string_view prefix = event_prefix(name.text);
        if (prefix.empty()) any_event.push_back(index);
        count(matches.at(prefix).size());
        for (const std::uint32_t event : matches.at(prefix)) by_event[event].push_back(index);
      }
    }
    for (auto& [event, listeners] : by_event) {
      count(any_event.size());
      listeners.insert(listeners.end(), any_event.begin(), any_event.end());
      entries.push_back({key_of(id, event), store(std::move(listeners))});
      heard_[event] = 1;
    }
    rows_.push_back({store(std::move(eventless)), store(std::move(any_event))});
  }
  fill_cells(entries);
}

EventTable::Run EventTable::store(Indices transitions) {
  std::sort(transitions.begin(), transitions.end());
  transitions.erase(std::unique(transitions.begin(), transitions.end()), transitions.end());
  const Run run{static_cast<std::uint32_t>(transitions_.size()),
                static_cast<std::uint32_t>(transitions.size())};
  transitions_.insert(transitions_.end(), transitions.begin(), transitions.end());
  return run;
}

void EventTable::fill_cells(const std::vector<Cell>& entries) {
  // A table at most a quarter full seldom needs a second probe.
  cells_.resize(std::bit_ceil(4 * entries.size() + 2));
  mask_ = cells_.size() - 1;
  shift_ = 64 - std::countr_zero(cells_.size());
  for (const Cell& entry : entries) cells_[position(entry.key)] = entry;
}

}  // namespace feelbench
