#include "feelbench/game/camera_track.hpp"

#include <algorithm>

namespace feelbench {

std::vector<RecordedView> track_camera(const std::vector<GameRow>& rows, CameraView first,
                                       std::int64_t at_rest) {
  constexpr double kLeastDepth = 0.01;
  std::vector<RecordedView> track;
  for (const GameRow& row : rows) {
    CameraView view = first = row.view.value_or(first);
    view.depth = dot(row.pos - view.eye, view.axes.look);
    if (view.spread > 0) {
      view.depth = std::max(view.depth, kLeastDepth);
      view.half *= view.depth;
      view.spread = 1 / view.depth;
    }
    track.push_back({view, {}, {}});
  }

  const std::size_t resting = std::min(static_cast<std::size_t>(at_rest), rows.size() - 1);
  const CameraView& settled = track[resting].view;
  const Vec3 held = settled.axes.to_local(rows[resting].pos - settled.eye);
  for (RecordedView& row : track) row.centre = row.view.eye + row.view.axes.to_world(held);

  // It ends up where it is when the player next moves, if it has stopped by then.
  for (std::size_t row = rows.size(); row-- > 0;) {
    if (row + 1 < rows.size() && rows[row + 1].pos == rows[row].pos) {
      track[row].resting_place = track[row + 1].resting_place;
      continue;
    }
    const double last_step = row > 0 ? distance(track[row].centre, track[row - 1].centre) : 0;
    const bool has_stopped = last_step <= 1e-3 * distance(track[row].centre, rows[row].pos);
    track[row].resting_place = has_stopped ? track[row].centre : rows[row].pos;
  }
  return track;
}

}  // namespace feelbench
