#include "feelbench/trace/columns.hpp"

#include <algorithm>
#include <map>

#include "feelbench/base/text.hpp"

namespace feelbench {
namespace {

/// A pattern also takes all that lies under it: "hero.pos" is "hero.pos.*". A channel that is not
/// traced by default must be asked for by more than a wildcard.
bool selects(const std::string& pattern, const Column& column) {
  if (!column.channel->use.traced)
    return pattern == column.name || pattern == column.channel->name ||
           pattern == column.channel->name + ".*";
  return matches_pattern(column.name, pattern) || matches_pattern(column.name, pattern + ".*");
}

}  // namespace

void TraceSettings::declare(Fields& trace) {
  trace.key("channels", "The channels to keep, by name or by pattern with * and ?.")
      .texts(channels);
  constexpr std::size_t kMostPatterns = 1000;
  if (channels.size() > kMostPatterns) {
    fail(channels[kMostPatterns].place, "trace.channels: past the limit of {}; use * for many",
         kMostPatterns);
  }
  trace.key("every", "Keeps every nth frame.").integer(every, at_least(1));
}

std::vector<std::string> column_names(const std::vector<Column>& columns) {
  std::vector<std::string> names;
  names.reserve(columns.size());
  for (const Column& column : columns) names.push_back(column.name);
  return names;
}

std::vector<Column> all_columns(const Layout& layout) {
  std::map<std::string, std::size_t, std::less<>> owners;
  std::vector<std::vector<Column>> groups;
  for (const Channel& channel : layout.channels()) {
    const auto owner =
        owners.try_emplace(channel.name.substr(0, channel.name.find('.')), groups.size()).first;
    groups.resize(owners.size());
    std::vector<Column>& group = groups[owner->second];
    if (channel.size <= 1) group.push_back({channel.name, channel.slot, &channel});
    for (int axis = 0; channel.size > 1 && axis < channel.size; ++axis) {
      group.push_back(
          {channel.name + '.' + "xyz"[axis], channel.slot + static_cast<Slot>(axis), &channel});
    }
  }
  std::vector<Column> columns;
  for (std::vector<Column>& group : groups)
    std::move(group.begin(), group.end(), std::back_inserter(columns));
  return columns;
}

std::vector<Column> trace_columns(const Layout& layout, const TraceSettings& settings) {
  std::vector<Column> columns = all_columns(layout);
  for (const SourceText& pattern : settings.channels) {
    if (std::none_of(columns.begin(), columns.end(),
                     [&](const Column& column) { return selects(pattern.text, column); })) {
      fail(pattern.place, "no channel matches '{}'{}", pattern.text,
           suggest(pattern.text, column_names(columns)));
    }
  }
  std::erase_if(columns, [&](const Column& column) {
    if (settings.channels.empty()) return !column.channel->use.traced;
    return column.name != "frame" && column.name != "time" &&
           std::none_of(settings.channels.begin(), settings.channels.end(),
                        [&](const SourceText& pattern) { return selects(pattern.text, column); });
  });
  return columns;
}

const Column& find_column(const std::vector<Column>& columns, std::string_view name) {
  for (const Column& column : columns) {
    if (column.name == name) return column;
  }
  fail({}, "there is no channel '{}'{}", name, suggest(name, column_names(columns)));
}

}  // namespace feelbench
