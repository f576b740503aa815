#include "cameras/filmed.hpp"
#include "feelbench/base/files.hpp"
#include "feelbench/trace/table.hpp"

namespace feelbench::test {
namespace {

struct Recorded {
  const char* name;
  double scale;
  const char* camera;
};

void PrintTo(const Recorded& recorded, std::ostream* out) { *out << recorded.name; }

class CameraVectors : public testing::TestWithParam<Recorded> {};

TEST_P(CameraVectors, MatchTheOriginalCodeInEveryFrame) {
  const Recorded& recorded = GetParam();
  const std::string file = fmt::format("tests/cameras/vectors/{}.csv", recorded.name);
  const Table table = Table::parse(read_text(file), file, {"camera"});
  std::vector<double> camera;
  int runs = 0;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const auto frame = static_cast<std::size_t>(table.number(row, table.require("frame")));
    if (frame == 1) {
      const bool step = table.cell(row, table.require("input")) == "step";
      const std::string x =
          fmt::format("{} * {}", recorded.scale, step ? "10" : "8 * min(time, 1.5)");
      const double hz = table.number(row, table.require("hz"));
      camera = film({.camera = recorded.camera, .script = along_x(x), .seconds = 2, .hz = hz})
                   .column("main.pos.x");
      ++runs;
    }
    ASSERT_NEAR(camera.at(frame), table.number(row, table.require("camera")),
                0.0001 * recorded.scale)
        << table.place(row).text();
  }
  EXPECT_EQ(runs, 6);
}

constexpr Recorded kRecorded[] = {
    {"unity_lerp", 1, R"("smoothing": {"model": "lerp", "rate": 5})"},
    {"unity_smoothdamp", 1, R"("smoothing": {"model": "smooth_damp", "smooth_time": 0.3})"},
    {"unity_smoothdamp_maxspeed", 1,
     R"("smoothing": {"model": "smooth_damp", "smooth_time": 0.3, "max_speed": 6})"},
    {"cinemachine_damper", 1, R"("smoothing": {"model": "cinemachine", "damping": 1})"},
    {"cinemachine_zones", 1,
     R"("size": ["160 / 9", 10], "dead_zone": 0.2, "hard_limit": [0.45, 0.45],
        "smoothing": {"model": "cinemachine", "damping": 2})"},
    {"cinemachine_lookahead", 1,
     R"("look_ahead": {"model": "velocity", "time": 0.5, "smoothing": 5},
        "smoothing": {"model": "cinemachine", "damping": 1})"},
    {"spring_halflife", 1, R"("smoothing": {"model": "spring", "half_life": 0.2})"},
    {"celeste", 10, R"("smoothing": {"model": "cinemachine", "damping": 1})"},
    {"godot_smoothing", 50, R"("smoothing": {"model": "godot", "speed": 5})"},
    {"godot_drag_limit", 50,
     R"("size": [1152, 648], "dead_zone": 0.2, "smoothing": {"model": "godot", "speed": 5},
        "bounds": {"min": [-1e7, -1e7], "max": [926, 1e7]})"},
};

INSTANTIATE_TEST_SUITE_P(All, CameraVectors, testing::ValuesIn(kRecorded),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace feelbench::test
