#include "feelbench/reach/reach.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include "feelbench/base/text.hpp"
#include "feelbench/base/thread_pool.hpp"
#include "feelbench/draw/drawing.hpp"
#include "feelbench/game/twins.hpp"
#include "feelbench/reach/comparison.hpp"
#include "feelbench/reach/confirmation.hpp"
#include "feelbench/reach/errand.hpp"
#include "feelbench/reach/levels.hpp"
#include "feelbench/reach/losses.hpp"
#include "feelbench/reach/report.hpp"
#include "feelbench/reach/solution.hpp"
#include "feelbench/scenario/idle_changes.hpp"
#include "feelbench/scenario/relative_changes.hpp"
#include "feelbench/settings/json_vector.hpp"

namespace feelbench {
namespace {

constexpr std::int64_t kFramesForTidying = 2'000'000;

/// A script's failure would otherwise seem to be in the scenario's own run, which may have none.
template <class Work>
auto blaming_the_search(const Work& work) try {
  return work();
} catch (const Error& error) {
  fail({}, "{}, with input that the search tried", error.what());
}

/// The request for a map.
Json for_map(Json request) {
  if (request.find("markers") == nullptr) (request["markers"] = true).place = request.place;
  return request;
}

void explore(reach::Map& map) {
  map.sketch();
  map.refine();
  reach::seek_prospects(map);
}

Json map_level(const Spec& spec, const Spec* after, Json request, const ReachOptions& options) {
  reach::Subject subject(spec, request);
  std::optional<reach::Subject> changed;
  if (after != nullptr) {
    request["actor"] = subject.actor->name;
    const Model& model = changed.emplace(*after, request).model();
    if (model.dims != subject.model().dims || model.length_unit != subject.model().length_unit)
      fail(Place::in(after->name()), "ground can be compared only in the same `dims` and `unit`");
  }
  return blaming_the_search([&] {
    reach::Search search(subject, options);
    reach::Map map(search, reach::ground_scale(search));
    explore(map);
    if (!changed) return reach::map_report(map);
    reach::Search second(*changed, options);
    reach::Map later(second, map.ground().scale());
    explore(later);
    Json report = reach::compare(map, later);
    if (subject.may_graze && changed->may_graze && report.at("exhausted").flag()) {
      subject.grazes = changed->grazes = true;
      reach::add_grazed_losses(report, map, later);
    }
    return report;
  });
}

std::vector<SourceText> texts_of(const Json& value) {
  if (value.is_text()) return {value.source()};
  std::vector<SourceText> texts;
  for (const Json& item : value.items()) texts.push_back(item.source());
  return texts;
}

/// A level that cannot be searched is reported with its error, and the others still are.
Json map_levels(const Spec& spec, const Spec* after, Json request, const ReachOptions& options) {
  const std::string actor = reach::Subject(spec, request).actor->name;
  request["actor"] = actor;
  Json report = Json::object({{"levels", Json::list()}, {"exhausted", true}});
  for (reach::ProjectLevel& level : reach::find_levels(spec, texts_of(request.at("levels")))) {
    Json entry;
    try {
      reach::choose_start(level, spec, actor);
      const std::optional<Spec> changed =
          after != nullptr ? std::optional(reach::in_level(*after, level, actor)) : std::nullopt;
      entry = map_level(reach::in_level(spec, level, actor), changed ? &*changed : nullptr, request,
                        options);
    } catch (const Error& error) {
      entry = Json::object({{"error", error.what()}, {"exhausted", false}});
    }
    entry["level"] = Json::object({{"title", level.title},
                                   {"file", level.file},
                                   {"name", level.name},
                                   {"position", level.position},
                                   {"start", level.start}});
    if (!entry.at("exhausted").flag()) report["exhausted"] = false;
    report["levels"].push(std::move(entry));
  }
  return report;
}

/// A misspelt name would otherwise be a requirement that always holds.
void check_marker_names(const Json& report, const Json& wanted) {
  if (wanted.is_flag()) return;
  std::vector<std::string> names;
  for (const Json* level : levels_of(report)) {
    if (level->find("error") != nullptr) return;
    for (const Json& marker : last_map(*level).at("markers").items())
      names.push_back(marker.at("name").text());
  }
  for (const SourceText& pattern : texts_of(wanted)) {
    const auto fits = [&](const std::string& name) { return matches_pattern(name, pattern.text); };
    if (std::ranges::none_of(names, fits))
      fail(pattern.place, "there is no marker or trigger '{}'; `feelbench reach` lists them",
           pattern.text);
  }
}

ReachAnswer answer_goal(const reach::Subject& subject, const ReachOptions& options) {
  reach::Search search(subject, options);
  reach::Route route = reach::find_route(search);
  const bool reached = search.ending == reach::Ending::reached;
  ReachAnswer answer{Json::object({{"reached", reached},
                                   {"frames", Json()},
                                   {"seconds", Json()},
                                   {"goal", subject.goal->text.text},
                                   {"input", Json()},
                                   {"nearest", Json()}}),
                     {}};
  Json& report = answer.report;
  const Clock& clock = subject.model().clock;
  if (reached) {
    const auto arrives = [&](State& state) { return subject.arrives(state); };
    route = reach::Errand{subject, subject.setup.start, arrives, search.frames}.tidy(
        route, kFramesForTidying);
    answer.solution = solution_scenario(subject, route);
    report["frames"] = answer.solution.at("clock").at("frames");
    report["seconds"] = to_seconds(clock.time_of(report["frames"].integer()));
    report["input"] = timeline_of(subject, route);
  } else {
    const reach::Approach& nearest = search.nearest;
    report["nearest"] =
        Json::object({{"distance", nearest.shortfall.gap},
                      {"unmet", nearest.shortfall.unmet},
                      {"frame", nearest.frame},
                      {"position", json_vector(nearest.position, subject.model().dims)}});
  }
  add_search(report, search);
  return answer;
}

}  // namespace

ReachAnswer reach_goal(const Spec& spec, const Json& request, const ReachOptions& options) {
  thread_count(options.threads);
  const reach::Subject subject(with_copyable_state(spec), request);
  ReachAnswer answer = blaming_the_search([&] { return answer_goal(subject, options); });
  reach::confirm_goal(spec, answer);
  return answer;
}

Json map_ground(const Spec& spec, const Spec* after, const Json& request,
                const ReachOptions& options) {
  thread_count(options.threads);
  const Json asked = for_map(request);
  const std::optional<Spec> changed =
      after != nullptr ? std::optional(with_copyable_state(*after)) : std::nullopt;
  Json report = (asked.find("levels") != nullptr ? map_levels : map_level)(
      with_copyable_state(spec), changed ? &*changed : nullptr, asked, options);
  reach::confirm_map(spec, report);
  check_marker_names(report, asked.at("markers"));
  return report;
}

std::vector<const Json*> levels_of(const Json& report) {
  const Json* levels = report.find("levels");
  if (levels == nullptr) return {&report};
  std::vector<const Json*> all;
  for (const Json& level : levels->items()) all.push_back(&level);
  return all;
}

const Json& last_map(const Json& level) {
  const Json* after = level.find("after");
  return *(after != nullptr ? after : &level);
}

bool has_losses(const Json& report) {
  return std::ranges::any_of(levels_of(report), [](const Json* level) {
    return std::ranges::any_of(std::array{"lost", "lost_markers", "trapped"}, [&](const char* key) {
      return level->find(key) != nullptr && !level->at(key).items().empty();
    });
  });
}

Spec changed_for_comparison(const Spec& spec, const std::vector<Override>& asked,
                            const Json& request) {
  const std::vector<Override> changes = made_absolute(spec, asked);
  for (const IdleChange& idle : find_idle_changes(spec, changes)) {
    const std::vector<std::string>& actors = idle.hidden_from;
    if (actors.empty() || std::count(actors.begin(), actors.end(),
                                     reach::Subject(spec, for_map(request)).actor->name) > 0)
      fail(Place::in(spec.name()), "{}", idle.message);
  }
  return spec.with(changes);
}

Json saved_map(const Json& report, const Spec& spec, const std::string& title) {
  Json saved = Json::object({{"title", title}, {"map", report}, {"drawings", Json::list()}});
  for (const Json* entry : levels_of(report)) {
    Json& drawn = saved["drawings"].push(Json());
    if (entry->find("error") != nullptr) continue;
    const Json* level = entry->find("level");
    const Setup setup = level == nullptr ? with_copyable_state(spec).bind()
                                         : reach::in_level(spec,
                                                           {.file = level->at("file").text(),
                                                            .name = level->at("name").text(),
                                                            .position = level->at("position")},
                                                           last_map(*entry).at("actor").text())
                                               .bind();
    Drawing drawing(*setup.model, {.rounded = true});
    drawing.add_frame(setup.start);
    drawn = Json::parse(drawing.json(), spec.name());
  }
  return saved;
}

void write_solution(Json solution, const std::string& path) {
  namespace fs = std::filesystem;
  const fs::path folder = fs::path(real_path(fs::absolute(path).parent_path().string()));
  reach::for_each_path(solution, [&](Json& file) {
    file = fs::path(file.text()).lexically_proximate(folder).generic_string();
  });
  write_text(path, solution.dump(true) + "\n");
}

}  // namespace feelbench
