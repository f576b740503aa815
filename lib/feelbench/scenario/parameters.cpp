#include "feelbench/scenario/parameters.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "feelbench/base/limits.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/scenario/merge.hpp"
#include "feelbench/script/references.hpp"
#include "feelbench/script/scope.hpp"
#include "feelbench/script/syntax.hpp"

namespace feelbench {
namespace {

constexpr std::size_t kMostParameters = 1'000'000;

void declare_parameter_value(Setting& setting, Parameter& parameter) {
  const auto flag = [&](Setting& written) {
    bool on = false;
    written.flag(on);
    parameter.value = on ? 1 : 0;
  };
  setting.either({{Json::Kind::number, [&](Setting& number) { number.number(parameter.value); }},
                  {Json::Kind::flag, flag}});
  parameter.place = setting.place();
  if (const Json* written = setting.json(); written != nullptr && written->is_text())
    parameter.formula = written->text();
  parameter.tunable = setting.json() != nullptr && setting.json()->is_number();
}

void declare_parameter(Setting& setting, Parameter& parameter) {
  const auto bare = [&](Setting& value) { declare_parameter_value(value, parameter); };
  const auto described = [&](Setting& object) {
    object.object([&](Fields& fields) {
      Setting value = fields.required("value", "Its value.");
      bare(value);
      fields.key("min", "The least value allowed, and where tuning and sliders begin.")
          .number(parameter.min);
      fields.key("max", "The greatest value allowed.").number(parameter.max);
      fields.key("unit", "Shown beside its value, and used to convert it on export.")
          .text(parameter.unit);
      fields.key("description", "What it does.").text(parameter.description);
      fields.self().check(parameter.min <= parameter.max, "min is above max");
    });
  };
  setting.either(
      {{Json::Kind::number, bare}, {Json::Kind::flag, bare}, {Json::Kind::object, described}});
}

/// The members of `owner`'s `params` that are not null.
std::vector<const Json::Member*> written_parameters(const Json* owner) {
  std::vector<const Json::Member*> members;
  const Json* params = owner == nullptr ? nullptr : find_given(*owner, "params");
  if (params == nullptr) return members;
  for (const Json::Member& member : params->members()) {
    // A game's are named by their paths where need be.
    if (!is_identifier(member.key) && !((owner->find("game") || owner->find("twin")) &&
                                        member.key.find('.') != std::string::npos)) {
      fail(member.place,
           "'{}' cannot name a parameter: use letters, digits and underscores, and start with a "
           "letter",
           member.key);
    }
    if (!member.value.is_null()) members.push_back(&member);
  }
  return members;
}

std::map<std::string, const Json*> actors_by_name(const Json& document) {
  std::map<std::string, const Json*> actors;
  if (const Json* written = find_given(document, "actors"); written && written->is_object()) {
    for (const Json::Member& actor : written->members()) actors[actor.key] = &actor.value;
  }
  return actors;
}

std::string own_name(std::string_view actor, std::string_view name) {
  return fmt::format("{}.params.{}", actor, name);
}

}  // namespace

void declare_parameters(Fields& fields, std::string_view meaning) {
  Setting params = fields.key("params", meaning);
  if (!params.describing()) return;
  params.map([](const SourceText&, Setting& entry) {
    entry.shared("parameter", [](Setting& setting) {
      Parameter parameter{.value = kInfinity};
      declare_parameter(setting, parameter);
    });
  });
}

void Parameters::Dependents::add(const std::string& name, const Json& written) {
  for (const Json* part :
       {&written, written.find("value"), written.find("min"), written.find("max")}) {
    if (part == nullptr || !part->is_text()) continue;
    const auto note = [&](const script::Reference& reference) {
      if (reference.kind == "value") by_source_.emplace(reference.node.text, name);
    };
    script::for_each_reference(script::parse_fragments(part->source()), note);
  }
}

std::set<std::string> Parameters::Dependents::closure(std::set<std::string> names) const {
  for (std::vector<std::string> waiting(names.begin(), names.end()); !waiting.empty();) {
    const auto [first, last] = by_source_.equal_range(waiting.back());
    waiting.pop_back();
    for (auto link = first; link != last; ++link) {
      if (names.insert(link->second).second) waiting.push_back(link->second);
    }
  }
  return names;
}

Parameters::Parameters(const Json& document, ParameterValues forced) : forced_(std::move(forced)) {
  add_machines(document);
  for (const Json::Member* member : written_parameters(&document))
    merge(entries_[member->key].written, member->value, {"params", member->key});
  Dependents dependents;
  for (const auto& [name, entry] : entries_) {
    if (!entry.actor.empty()) continue;
    shared_names_.push_back(name);
    dependents.add(name, entry.written);
  }
  for (const auto& [actor, written] : actors_by_name(document))
    add_own(actor, *written, dependents);
}

void Parameters::add_machines(const Json& document) {
  using Default = std::pair<std::string, const Json*>;
  std::map<std::string, std::vector<Default>> by_name;
  for (const auto& [actor, written] : actors_by_name(document)) {
    for (const Json::Member* member : written_parameters(written->find("machine")))
      by_name[member->key].emplace_back(actor, &member->value);
  }
  const Json* params = find_given(document, "params");
  std::set<std::string> disputed;
  Dependents dependents;
  for (const auto& [name, defaults] : by_name) {
    const Json& first = *defaults.front().second;
    if (params != nullptr && find_given(*params, name) != nullptr) {
      entries_[name].written = first;
    } else if (std::all_of(defaults.begin(), defaults.end(),
                           [&](const Default& each) { return *each.second == first; })) {
      dependents.add(name, first);
    } else {
      disputed.insert(name);
    }
  }
  // Machines that disagree about a name each keep their own, and what they compute from it.
  disputed = dependents.closure(std::move(disputed));
  for (const auto& [name, defaults] : by_name) {
    if (entries_.contains(name)) continue;
    for (const auto& [actor, written] : defaults) {
      if (disputed.contains(name)) {
        entries_[own_name(actor, name)] = {*written, actor};
      } else {
        entries_.try_emplace(name, Entry{*written})
            .first->second.parameter.lent_to.push_back(actor);
      }
    }
  }
}

void Parameters::add_own(const std::string& actor, const Json& written,
                         const Dependents& dependents) {
  const auto own_entry = [&](const std::string& name) -> Entry& {
    if (entries_.size() >= kMostParameters) {
      fail(written.place, "with each actor's own, the parameters pass the limit of {}",
           kMostParameters);
    }
    const auto shared = entries_.find(name);
    const Entry inherited{shared == entries_.end() ? Json() : shared->second.written, actor};
    return entries_.try_emplace(own_name(actor, name), inherited).first->second;
  };
  std::set<std::string> changed;
  for (const Json::Member* member : written_parameters(&written)) {
    merge(own_entry(member->key).written, member->value, {"params", member->key});
    changed.insert(member->key);
  }
  for (const std::string& name : dependents.closure(changed)) {
    if (changed.contains(name)) continue;
    const std::vector<std::string>& users = entries_.at(name).parameter.lent_to;
    if (users.empty() || std::binary_search(users.begin(), users.end(), actor)) own_entry(name);
  }
}

Parameters::Entry& Parameters::resolve(const std::string& name) {
  Entry& entry = entries_.at(name);
  if (entry.read) return entry;
  if (entry.reading) fail(entry.written.place, "the parameter '{}' depends on itself", name);
  if (++depth_ > limits::kNesting) {
    fail(entry.written.place, "parameters depend on one another past the limit of {} deep",
         limits::kNesting);
  }
  entry.reading = true;
  ParameterValues outer = take_used();
  SettingsContext context{
      .evaluate = [&](const SourceText& text) { return evaluate(text, entry.actor); }};
  const std::string path = entry.actor.empty() ? "params." + name : name;
  Setting setting(entry.written, context, path);
  Parameter& parameter = entry.parameter;
  declare_parameter(setting, parameter);
  parameter.name = name;
  if (const auto forced = forced_.find(name); forced != forced_.end())
    parameter.value = forced->second;
  parameter.check(parameter.value, parameter.place);
  entry.sources = std::exchange(used_, std::move(outer));
  entry.read = true;
  --depth_;
  return entry;
}

double Parameters::use(const std::string& name) {
  Entry& entry = resolve(name);
  entry.parameter.in_settings = true;
  used_.insert(entry.sources.begin(), entry.sources.end());
  return used_[name] = entry.parameter.value;
}

ParameterValues Parameters::take_used() { return std::exchange(used_, {}); }

double Parameters::evaluate(const SourceText& expression, const std::string& actor) {
  Layout layout;
  script::Scope scope(layout);
  bool listed = false;
  scope.set_resolver([&](const SourceText& name) -> std::optional<script::Symbol> {
    for (const std::string& candidate : {own_name(actor, name.text), name.text}) {
      if (entries_.contains(candidate))
        return script::Symbol{script::Value::number(layout.constant(use(candidate)))};
    }
    if (layout.find(name.text) != nullptr)
      fail(name.place, "a setting can depend on parameters, but not on '{}'", name.text);
    // The name may be misspelt, and its suggestion comes from those that are defined.
    if (!std::exchange(listed, true)) {
      for (const std::string& known : shared_names_) scope.define(known, {});
    }
    return std::nullopt;
  });
  const script::Expression compiled = script::compile_expression(expression, scope);
  const double value = compiled.evaluate(layout.initial());
  if (!std::isfinite(value)) fail(expression.place, "'{}' is not finite", expression.text);
  return value;
}

std::vector<Parameter> Parameters::finish() {
  for (const auto& entry : entries_) resolve(entry.first);
  std::vector<Parameter> parameters;
  parameters.reserve(entries_.size());
  for (const auto& entry : entries_) parameters.push_back(entry.second.parameter);
  return parameters;
}

}  // namespace feelbench
