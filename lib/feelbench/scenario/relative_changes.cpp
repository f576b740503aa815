#include "feelbench/scenario/relative_changes.hpp"

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

#include "feelbench/base/text.hpp"
#include "feelbench/kernel/model.hpp"
#include "feelbench/settings/document.hpp"

namespace feelbench {
namespace {

/// Set to see where a name lands, so that the rules for names exist once.
constexpr double kProbe = 0x1.23456789abcdep-900;

/// Collects what `written` has wherever `probed` has the probe; null where it has nothing.
void find_replaced(const Json& probed, const Json* written, std::vector<Json>& found) {
  if (probed == Json(kProbe)) {
    if (written != nullptr && written->is_object()) written = written->find("value");
    found.push_back(written != nullptr ? *written : Json());
  } else if (probed.is_object()) {
    for (const Json::Member& member : probed.members())
      find_replaced(member.value, written != nullptr ? written->find(member.key) : nullptr, found);
  } else if (probed.is_list()) {
    const std::size_t known =
        written != nullptr && written->is_list() ? written->items().size() : 0;
    for (std::size_t i = 0; i < probed.items().size(); ++i)
      find_replaced(probed.items()[i], i < known ? &written->items()[i] : nullptr, found);
  }
}

Json value_after(const Spec& spec, const std::string& name, char operation, const Json& amount) {
  const Place place = Place::in(spec.name());
  if (!amount.is_number() || (operation == '/' && amount.number() == 0))
    fail(place, "{}{}= cannot take {}", name, operation, amount.dump());
  std::vector<Json> values;
  find_replaced(spec.with({{name, kProbe}}).document(), &spec.document(), values);
  if (!values.empty() && values[0].is_null() && find_given(spec.document(), "game") != nullptr) {
    // A game's values are in its own files.
    const Setup setup = spec.bind();
    if (const Parameter* own = setup.model->find_parameter(name)) values = {Json(own->value)};
  }
  if (values.empty() || !(values[0].is_number() || values[0].is_text()))
    fail(place, "the scenario gives '{0}' no number to change; write {0}=VALUE", name);
  if (std::count(values.begin(), values.end(), values[0]) != std::ssize(values))
    fail(place, "actors have different values of '{0}'; name one, as in ACTOR.params.{0}", name);
  const double by = amount.number();
  if (values[0].is_text()) return fmt::format("({}) {} ({})", values[0].text(), operation, by);
  const double value = values[0].number();
  if (operation == '*') return value * by;
  if (operation == '/') return value / by;
  return operation == '+' ? value + by : value - by;
}

}  // namespace

std::vector<Override> made_absolute(const Spec& spec, const std::vector<Override>& changes) {
  std::vector<Override> absolute;
  for (Override change : changes) {
    const char last = change.name.size() > 1 ? change.name.back() : ' ';
    if (std::string_view("*/+-").find(last) != std::string_view::npos) {
      change.name.pop_back();
      change.name = std::string(trim(change.name));
      change.value = value_after(spec.with(absolute), change.name, last, change.value);
    }
    absolute.push_back(std::move(change));
  }
  return absolute;
}

}  // namespace feelbench
