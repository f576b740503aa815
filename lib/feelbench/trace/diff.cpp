#include "feelbench/trace/diff.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace feelbench {
namespace {

constexpr std::size_t kChangesShown = 12;
constexpr std::size_t kDriftsShown = 5;

Json cell_to_json(const TraceCell& cell) {
  return std::visit([](const auto& value) { return Json(value); }, cell);
}

std::int64_t frame_in(const TraceCell& cell, std::size_t row) {
  const double* frame = std::get_if<double>(&cell);
  return frame != nullptr && std::abs(*frame) < 0x1p53 ? static_cast<std::int64_t>(*frame)
                                                       : static_cast<std::int64_t>(row);
}

}  // namespace

std::vector<std::string> TraceDifference::to_lines() const {
  if (!first_frame) return {};
  std::vector<std::string> lines{fmt::format("first difference at frame {}", *first_frame)};
  for (std::size_t i = 0; i < std::min(changes.size(), kChangesShown); ++i) {
    const Change& change = changes[i];
    lines.push_back(fmt::format("  {}: {} -> {}", change.channel,
                                cell_to_json(change.before).dump(),
                                change.after ? cell_to_json(*change.after).dump() : "(missing)"));
  }
  if (changes.size() > kChangesShown)
    lines.push_back(fmt::format("  and {} more channels", changes.size() - kChangesShown));
  if (old_rows != new_rows)
    lines.push_back(fmt::format("the number of rows changed: {} -> {}", old_rows, new_rows));
  if (!drifts.empty()) lines.emplace_back("largest differences");
  for (std::size_t i = 0; i < std::min(drifts.size(), kDriftsShown); ++i) {
    lines.push_back(fmt::format("  {}: {:.6g} at frame {}", drifts[i].channel, drifts[i].largest,
                                drifts[i].frame));
  }
  return lines;
}

Json TraceDifference::to_json() const {
  Json names = Json::list();
  Json values = Json::list();
  for (const Change& change : changes) {
    names.push(change.channel);
    values.push(Json::object({{"channel", change.channel},
                              {"old", cell_to_json(change.before)},
                              {"new", change.after ? cell_to_json(*change.after) : Json()}}));
  }
  Json largest = Json::list();
  for (const Drift& drift : drifts) {
    largest.push(Json::object(
        {{"channel", drift.channel}, {"difference", drift.largest}, {"frame", drift.frame}}));
  }
  return Json::object({{"first_frame", first_frame ? Json(*first_frame) : Json()},
                       {"channels", names},
                       {"changes", values},
                       {"largest", largest},
                       {"rows", Json::object({{"old", old_rows}, {"new", new_rows}})}});
}

TraceComparison::TraceComparison(TraceReader& old, const std::vector<std::string>& new_columns,
                                 double tolerance)
    : old_(old), tolerance_(tolerance) {
  if (!(tolerance >= 0)) fail({}, "the tolerance must be at least 0, but is {}", tolerance);
  std::map<std::string_view, std::size_t> indices;
  for (std::size_t i = 0; i < new_columns.size(); ++i) indices.emplace(new_columns[i], i);
  for (const std::string& name : old.columns()) {
    const auto found = indices.find(name);
    if (name == "frame") old_frame_column_ = partners_.size();
    partners_.push_back(found == indices.end() ? std::nullopt : std::optional(found->second));
    found_.drifts.push_back({name});
  }
  if (indices.contains("frame")) new_frame_column_ = indices["frame"];
}

std::int64_t TraceComparison::old_frame() const {
  return frame_in(old_frame_column_ ? old_.row()[*old_frame_column_] : "", old_.rows_read() - 1);
}

void TraceComparison::add_row(FunctionRef<TraceCell(std::size_t)> cell) {
  const std::size_t row = found_.new_rows++;
  const bool agreed_so_far = !found_.first_frame;
  if (!old_.next()) {
    if (agreed_so_far)
      found_.first_frame = frame_in(new_frame_column_ ? cell(*new_frame_column_) : "", row);
    return;
  }
  for (std::size_t column = 0; column < partners_.size(); ++column) {
    const TraceCell& before = old_.row()[column];
    std::optional<TraceCell> after;
    if (const std::optional<std::size_t> partner = partners_[column]) after = cell(*partner);
    if (after == before) continue;
    if (after && before.index() == 0 && after->index() == 0) {
      const double gap = std::abs(std::get<double>(*after) - std::get<double>(before));
      if (gap <= tolerance_ && column != old_frame_column_) continue;
      TraceDifference::Drift& drift = found_.drifts[column];
      if (gap > drift.largest) drift = {drift.channel, gap, old_frame()};
    }
    if (!agreed_so_far) continue;
    found_.first_frame = old_frame();
    found_.changes.push_back({old_.columns()[column], before, after});
  }
}

TraceDifference TraceComparison::finish() {
  TraceDifference difference = found_;
  while (old_.next()) {
    if (!difference.first_frame) difference.first_frame = old_frame();
  }
  difference.old_rows = old_.rows_read();
  std::erase_if(difference.drifts, [](const auto& drift) { return drift.largest == 0; });
  std::stable_sort(difference.drifts.begin(), difference.drifts.end(),
                   [](const auto& a, const auto& b) { return a.largest > b.largest; });
  return difference;
}

TraceDifference diff_traces(TraceReader& old, TraceReader& fresh, double tolerance) {
  TraceComparison comparison(old, fresh.columns(), tolerance);
  while (fresh.next()) comparison.add_row([&](std::size_t column) { return fresh.row()[column]; });
  return comparison.finish();
}

}  // namespace feelbench
