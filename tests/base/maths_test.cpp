#include "feelbench/base/maths.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <numbers>

#include "feelbench/base/random.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/base/time.hpp"

namespace feelbench {
namespace {

constexpr long double kRadian = std::numbers::pi_v<long double> / 180;

TEST(Maths, TrigonometryAgreesWithExtendedPrecision) {
  Random random(1);
  for (int i = 0; i < 5000; ++i) {
    const double degrees = random.uniform(-720, 720);
    const double other = random.uniform(-720, 720);
    ASSERT_NEAR(maths::sin_degrees(degrees), std::sin(degrees * kRadian), 1e-15);
    ASSERT_NEAR(maths::cos_degrees(degrees), std::cos(degrees * kRadian), 1e-15);
    ASSERT_NEAR(maths::atan2_degrees(degrees, other), atan2l(degrees, other) / kRadian, 1e-13);
    ASSERT_NEAR(maths::acos_degrees(other / 720), acosl(other / 720) / kRadian, 1e-13);
  }
}

TEST(Maths, PowersAgreeWithExtendedPrecision) {
  Random random(2);
  for (int i = 0; i < 5000; ++i) {
    const double x = random.uniform(-30, 30);
    const double base = random.uniform(0.001, 50);
    ASSERT_NEAR(maths::exp(x) / expl(x), 1, 1e-15);
    ASSERT_NEAR(maths::log(base), logl(base), 2e-15);
    ASSERT_NEAR(maths::pow(base, x / 10) / powl(base, x / 10), 1, 1e-14);
  }
}

TEST(Maths, RightAnglesAndWholePowersAreExact) {
  EXPECT_EQ(maths::sin_degrees(180), 0);
  EXPECT_EQ(maths::cos_degrees(-90), 0);
  EXPECT_EQ(maths::atan2_degrees(1, 0), 90);
  EXPECT_EQ(maths::atan2_degrees(0, -1), 180);
  EXPECT_EQ(maths::pow(-3, 3), -27);
  EXPECT_EQ(maths::exp(0), 1);
}

TEST(Maths, TurnsTakeTheShortWayRound) {
  EXPECT_EQ(rotate_toward(170, -170, 15), -175);
  EXPECT_EQ(rotate_toward(170, -170, 90), -170);
  EXPECT_EQ(wrap_degrees(-180), 180);
}

TEST(Time, TheUsualRatesFallOnWholeTicks) {
  for (const int rate : {24, 25, 30, 50, 60, 72, 90, 100, 120, 144, 240}) {
    EXPECT_EQ(occurrence(rate, rate), kTicksPerSecond);
    EXPECT_EQ(occurrence(1, rate) * rate, kTicksPerSecond);
  }
  EXPECT_EQ(to_ticks(0.05), occurrence(3, 60));
}

TEST(Random, NormalDrawsHaveUnitVariance) {
  Random random(3, "hero");
  constexpr int kDraws = 20'000;
  double sum = 0;
  double squares = 0;
  for (int i = 0; i < kDraws; ++i) {
    const double x = random.normal();
    sum += x;
    squares += x * x;
  }
  // Four standard errors.
  EXPECT_NEAR(sum / kDraws, 0, 4 / std::sqrt(kDraws));
  EXPECT_NEAR(squares / kDraws, 1, 4 * std::sqrt(2.0 / kDraws));
}

TEST(Text, EveryFiniteNumberReadsBackToItsBits) {
  Random random(4);
  for (int i = 0; i < 5000; ++i) {
    const auto number = std::bit_cast<double>(random.next());
    if (!std::isfinite(number)) continue;
    std::string text;
    append_number(text, number);
    ASSERT_EQ(parse_number(text), number) << text;
  }
}

}  // namespace
}  // namespace feelbench
