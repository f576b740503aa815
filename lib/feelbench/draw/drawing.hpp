#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "feelbench/draw/projection.hpp"
#include "feelbench/geometry/box.hpp"
#include "feelbench/kernel/draw_list.hpp"

namespace feelbench {

struct DrawingOptions {
  std::int64_t every = 1;  ///< Frames from one that is drawn to the next. The last always is.
  bool level = true;       ///< False for frames that go on from an earlier drawing.
  bool rounded = false;    ///< To four decimals, which keeps a page small.
};

/// Writes a level and some frames as the JSON that every painter reads. web/drawing.js gives its
/// types. Each distinct shape is written once, with its outline in each view.
class Drawing {
 public:
  Drawing(const Model& model, DrawingOptions options);

  void add_frame(const State& state);
  [[nodiscard]] std::string json() const;

 private:
  void write_geoms(std::string& out, const std::vector<Geom>& geoms);
  std::size_t label_of(const Geom& geom);
  std::size_t shape_of(const Geom& geom);
  void write_shape(const Geom& geom);
  [[nodiscard]] double round(double number) const;
  /// The standard views that suit the run, the best first.
  [[nodiscard]] std::vector<std::string> usual_views() const;

  const Model& model_;
  DrawingOptions options_;
  std::optional<Terrain> terrain_;
  std::vector<std::pair<std::string, Projection>> views_;
  std::optional<Box> visited_;
  std::map<std::pair<Geom::Role, std::string>, std::size_t> label_indices_;
  std::map<std::vector<double>, std::size_t> shape_indices_;
  // Each holds the items of a JSON list.
  std::string labels_;
  std::string shapes_;
  std::string level_;
  std::string frames_;
};

}  // namespace feelbench
