#include "feelbench/scenario/parameter_readers.hpp"

#include <algorithm>
#include <cctype>
#include <set>

#include "feelbench/base/function_ref.hpp"

namespace feelbench {
namespace {

using NameSet = std::set<std::string, std::less<>>;
using WordTest = FunctionRef<bool(std::string_view)>;

/// A word keeps its dots, as in scripts, so "hero.speed" is not the parameter "speed".
bool has_word(std::string_view text, WordTest is_wanted) {
  const auto is_letter = [](unsigned char c) { return std::isalnum(c) || c == '_' || c == '.'; };
  for (auto end = text.begin(); end != text.end();) {
    const auto begin = std::find_if(end, text.end(), is_letter);
    end = std::find_if_not(begin, text.end(), is_letter);
    if (begin != end && is_wanted({begin, end})) return true;
  }
  return false;
}

/// Looks in every text under `value`, bar descriptions and the definitions of parameters.
bool has_word(const Json& value, WordTest is_wanted) {
  if (value.is_text()) return has_word(std::string_view(value.text()), is_wanted);
  if (value.is_list()) {
    return std::any_of(value.items().begin(), value.items().end(),
                       [&](const Json& item) { return has_word(item, is_wanted); });
  }
  return value.is_object() &&
         std::any_of(value.members().begin(), value.members().end(), [&](const auto& member) {
           const bool is_prose = member.key == "description" && member.value.is_text();
           return !is_prose && member.key != "params" && has_word(member.value, is_wanted);
         });
}

const std::vector<Json::Member>& members_of(const Json* owner, std::string_view key) {
  static const std::vector<Json::Member> none;
  const Json* object = owner == nullptr ? nullptr : find_given(*owner, key);
  return object != nullptr && object->is_object() ? object->members() : none;
}

/// `name`, and the parameters computed from it, as an actor sees them; as the scenario does if
/// `actor` is null.
NameSet with_dependents(const Json& document, const Json* actor, const std::string& name) {
  NameSet names{name};
  const auto is_known = [&](std::string_view word) { return names.contains(word); };
  const Json* machine = actor == nullptr ? nullptr : find_given(*actor, "machine");
  for (std::size_t before = 0; before != names.size();) {
    before = names.size();
    for (const Json* owner : {machine, &document, actor}) {
      for (const Json::Member& parameter : members_of(owner, "params")) {
        if (has_word(parameter.value, is_known)) names.insert(parameter.key);
      }
    }
  }
  return names;
}

bool has_own(const Json& actor, const std::string& name) {
  const Json* params = find_given(actor, "params");
  return params != nullptr && find_given(*params, name) != nullptr;
}

bool only_judges(std::string_view section) {
  return section == "measures" || section == "expect" || section == "windows" ||
         section == "reach" || section == "audit" || section == "trace";
}

}  // namespace

std::optional<ParameterPath> parameter_at(const KeyPath& path) {
  using Layer = ParameterPath::Layer;
  const auto is_value_under = [&](std::size_t at) {
    return (path.size() == at + 2 || (path.size() == at + 3 && path.back() == "value")) &&
           path[at] == "params";
  };
  if (is_value_under(0)) return ParameterPath{Layer::scenario, "", path[1]};
  if (path.empty() || path[0] != "actors") return std::nullopt;
  if (is_value_under(2)) return ParameterPath{Layer::actor, path[1], path[3]};
  if (is_value_under(3) && path[2] == "machine")
    return ParameterPath{Layer::machine, path[1], path[4]};
  return std::nullopt;
}

ParameterReaders::ParameterReaders(const Json& document, const std::string& name,
                                   const Json* world) {
  NameSet by_full_name;  // As ACTOR.params.NAME, by which anything can read an actor's.
  NameSet shared = with_dependents(document, nullptr, name);
  for (const Json::Member& actor : members_of(&document, "actors")) {
    if (has_own(actor.value, name)) {
      owners.push_back(actor.key);
      continue;
    }
    const NameSet names = with_dependents(document, &actor.value, name);
    shared_acts = shared_acts || has_word(actor.value, [&](std::string_view word) {
                    return names.contains(word);
                  });
    for (const std::string& each : names) by_full_name.insert(actor.key + ".params." + each);
    shared.insert(names.begin(), names.end());
  }
  const auto is_full_name = [&](std::string_view word) { return by_full_name.contains(word); };
  const auto is_either = [&](std::string_view word) {
    return shared.contains(word) || is_full_name(word);
  };
  shared_acts = shared_acts || (world != nullptr && has_word(*world, is_either));
  for (const auto& [section, value, place] : document.members()) {
    if (section == "params" || section == "description") continue;
    bool& found = only_judges(section) ? shared_measured : shared_acts;
    found =
        found || (section == "actors" ? has_word(value, is_full_name) : has_word(value, is_either));
  }
}

bool reads_own_parameter(const Json& document, const std::string& actor, const std::string& name) {
  const Json& written = document.at("actors").at(actor);
  const NameSet names = with_dependents(document, &written, name);
  const std::string prefix = actor + ".params.";
  return has_word(written, [&](std::string_view word) { return names.contains(word); }) ||
         has_word(document, [&](std::string_view word) {
           return word.starts_with(prefix) && names.contains(word.substr(prefix.size()));
         });
}

}  // namespace feelbench
