#pragma once

#include <string>
#include <vector>

#include "feelbench/cameras/recorded_view.hpp"

namespace feelbench {

struct Model;

/// Adds the system of cameras.
void add_cameras(Model& model);

/// While the model is linked: has a camera show these views, one a row, in place of its own.
void replay_camera(Model& model, const std::string& name, std::vector<RecordedView> views);

}  // namespace feelbench
