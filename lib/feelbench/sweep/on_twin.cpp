// How a sweep of a real game hands its runs to the game's twin.

#include <algorithm>
#include <cmath>

#include "feelbench/game/twins.hpp"
#include "feelbench/scenario/game_settings.hpp"
#include "feelbench/settings/document.hpp"
#include "feelbench/sweep/sweep.hpp"

namespace feelbench {
namespace {

/// The engine does fewer runs sooner than a twin is made and proved.
constexpr std::int64_t kLeastRunsOnTwin = 100;
constexpr std::int64_t kRunsConfirmed = 12;
/// As a share of the largest value that a measure has in those runs.
constexpr double kTwinsLeeway = 0.005;
constexpr double kLeastLeeway = 1e-4;

bool rows_agree(const std::vector<SweepRow>& in_game, const std::vector<SweepRow>& in_twin) {
  for (std::size_t column = 0; column < in_game.front().measures.size(); ++column) {
    double leeway = kLeastLeeway;
    for (const SweepRow& row : in_game)
      leeway = std::fmax(leeway, kTwinsLeeway * std::abs(row.measures[column]));
    const auto agree = [&](const SweepRow& game, const SweepRow& twin) {
      const double a = game.measures[column];
      const double b = twin.measures[column];
      return game.passed == twin.passed &&
             (std::isnan(a) ? std::isnan(b) : std::abs(a - b) <= leeway);
    };
    if (!std::ranges::equal(in_game, in_twin, agree)) return false;
  }
  return true;
}

}  // namespace

void Sweep::choose_twin() {
  if (find_given(spec_.document(), "game") == nullptr || plan_.runs() < kLeastRunsOnTwin) return;
  // A twin has no other moving bodies, and nor have the trials of a profile.
  const auto is_figure = [](const std::string& name) {
    return name.find(".profile.") != std::string::npos;
  };
  if (!GameSettings::read(spec_.document()).alone && !std::ranges::all_of(measures_, is_figure))
    return;
  try {
    twin_ = twin_of(spec_);
  } catch (const Error&) {
    return;
  }
  const std::atomic<bool> cancelled = false;
  std::vector<SweepRow> in_game;
  std::vector<SweepRow> in_twin;
  for (std::int64_t i = 0; i < kRunsConfirmed; ++i) {
    const std::int64_t run = i * (plan_.runs() - 1) / (kRunsConfirmed - 1);
    SweepRow row = perform(*twin_, run, cancelled);
    if (!row.error.empty()) continue;
    in_twin.push_back(std::move(row));
    in_game.push_back(perform(spec_, run, cancelled));
  }
  if (std::ssize(in_game) < kRunsConfirmed / 2 || !rows_agree(in_game, in_twin)) {
    twin_.reset();
    return;
  }
  warnings_.push_back(fmt::format(
      "the rows come from the game's twin; the engine has confirmed {} of them", in_game.size()));
}

SweepRow Sweep::perform(std::int64_t run, const std::atomic<bool>& cancelled) const {
  if (twin_) {
    SweepRow row = perform(*twin_, run, cancelled);
    if (row.error.empty()) return row;
  }
  return perform(spec_, run, cancelled);
}

}  // namespace feelbench
