#include "feelbench/world/levels/labels.hpp"

#include <algorithm>
#include <set>

#include "feelbench/base/text.hpp"

namespace feelbench::levels {

std::optional<bool> Property::truth() const {
  const std::string word = lower_case(trim(value));
  if (word.empty() || word == "true" || word == "yes" || word == "on") return true;
  if (word == "false" || word == "no" || word == "off" || word == "none") return false;
  const std::optional<double> number = parse_number(word);
  if (number == 0.0 || number == 1.0) return number == 1.0;
  return std::nullopt;
}

bool Property::names_a_kind() const {
  static const std::set<std::string> kinds{"behavior", "behaviour", "category",  "class", "collide",
                                           "collider", "collides",  "collision", "kind",  "name",
                                           "physics",  "role",      "shape",     "solid", "tag",
                                           "tags",     "type"};
  static const std::set<std::string> subjects{"block",    "collider", "collision", "object",
                                              "platform", "terrain",  "tile"};
  const std::vector<std::string> parts = split_label(name);
  if (parts.empty() || truth() || parse_number(value)) return false;
  return kinds.contains(parts.back()) && (parts.size() == 1 || subjects.contains(parts.front()));
}

void Labels::set(Property property) {
  std::erase_if(properties, [&](const Property& old) { return old.name == property.name; });
  properties.push_back(std::move(property));
}

void Labels::inherit(const Labels& defaults) {
  if (type.empty()) type = defaults.type;
  tags.insert(tags.end(), defaults.tags.begin(), defaults.tags.end());
  for (const Property& property : defaults.properties) {
    const auto same = [&](const Property& own) { return own.name == property.name; };
    if (std::none_of(properties.begin(), properties.end(), same)) properties.push_back(property);
  }
}

std::vector<std::string> Labels::names() const {
  std::vector<std::string> all{name, type};
  all.insert(all.end(), tags.begin(), tags.end());
  for (const Property& property : properties) {
    if (!property.names_a_kind()) continue;
    // Tiled joins an enum's flags with commas.
    for (const std::string_view value : split(property.value, ',')) all.emplace_back(trim(value));
  }
  std::erase(all, "");
  return all;
}

std::vector<std::string> Labels::words() const {
  std::vector<std::string> all = names();
  for (const Property& property : properties) {
    if (property.truth() == true) all.push_back(property.name);
  }
  return all;
}

std::int64_t Labels::bytes() const {
  std::size_t total = name.size() + type.size();
  for (const std::string& tag : tags) total += sizeof(std::string) + tag.size();
  for (const Property& property : properties)
    total += sizeof(Property) + property.name.size() + property.value.size();
  return static_cast<std::int64_t>(total);
}

std::vector<std::string> split_label(std::string_view label) {
  if (const std::size_t colon = label.rfind(':'); colon != std::string_view::npos)
    label.remove_prefix(colon + 1);
  const auto is_upper = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
  const auto is_lower = [](char letter) { return letter >= 'a' && letter <= 'z'; };
  std::vector<std::string> words;
  char last = ' ';
  for (const char letter : label) {
    if (is_upper(letter) || is_lower(letter)) {
      const bool goes_on = is_upper(last) || (is_lower(last) && is_lower(letter));
      if (!goes_on) words.emplace_back();
      words.back() += is_upper(letter) ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
    last = letter;
  }
  return words;
}

}  // namespace feelbench::levels
