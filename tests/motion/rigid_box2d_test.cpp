#include <algorithm>
#include <cstdlib>
#include <string>
#include <vector>

#include "box2d_oracle.hpp"
#include "motion_support.hpp"
#include "rigid_cases.hpp"

namespace feelbench::test {
namespace {

double furthest_apart(const std::vector<Vec3>& one, const std::vector<Vec3>& other) {
  EXPECT_EQ(one.size(), other.size());
  double furthest = 0;
  for (std::size_t row = 0; row < std::min(one.size(), other.size()); ++row) {
    furthest = std::max(furthest, distance(one[row], other[row]));
  }
  return furthest;
}

/// Whether Box2D keeps within 2 mm of its own path from each of 16 starts up to 0.02 mm away.
bool box2d_repeats(const Json& scenario, const std::vector<Vec3>& path) {
  for (int step = -8; step <= 8; ++step) {
    const float nudge = 2.5e-6F * static_cast<float>(step);
    if (step != 0 && furthest_apart(path, Box2dOracle(scenario, nudge).path()) > 0.002)
      return false;
  }
  return true;
}

// FEELBENCH_CASES sets how many there are of each body on each ground, and prints the figures.
TEST(RigidOracle, StaysWithinTwoMillimetresOfBox2DWhereverThatRepeatsItself) {
  const char* wanted = std::getenv("FEELBENCH_CASES");
  const int each = wanted != nullptr ? std::stoi(wanted) : 8;
  for (const std::string_view body : kRigidBodies) {
    std::vector<double> errors;
    std::size_t unsteady = 0;
    for (const std::string_view ground : kRigidGrounds) {
      for (int i = 0; i < each; ++i) {
        const std::string name = fmt::format("{} {} {}", body, ground, i);
        const Json scenario = RandomRigidCase(Random(0, name).next()).make(ground, body);
        const std::vector<Vec3> theirs = Box2dOracle(scenario, 0).path();
        const double error = furthest_apart(theirs, vectors(play(scenario.dump()), "hero.pos"));
        if (error > 0.002 && !box2d_repeats(scenario, theirs)) {
          ++unsteady;
          continue;
        }
        errors.push_back(error);
        EXPECT_LE(error, 0.002) << name << ": " << scenario.dump();
      }
    }
    ASSERT_LT(unsteady, errors.size() / 10);
    if (wanted == nullptr) continue;
    std::ranges::sort(errors);
    const auto close = std::ranges::upper_bound(errors, 0.002) - errors.begin();
    fmt::print("{}: {} within 2 mm, {} unsteady, {} missed; median {:.3f} mm, largest {:.0f} mm\n",
               body, close, unsteady, std::ssize(errors) - close, errors[errors.size() / 2] * 1000,
               errors.back() * 1000);
  }
}

}  // namespace
}  // namespace feelbench::test
