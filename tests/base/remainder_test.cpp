#include "feelbench/base/remainder.hpp"

#include <gtest/gtest.h>

#include <bit>

#include "feelbench/base/random.hpp"

namespace feelbench {
namespace {

void expect_as_fmod(double dividend, double divisor) {
  EXPECT_EQ(std::bit_cast<std::uint64_t>(remainder_of(dividend, divisor)),
            std::bit_cast<std::uint64_t>(std::fmod(dividend, divisor)))
      << dividend << " % " << divisor;
}

TEST(Remainder, HasTheBitsOfFmodAtAndBesideEveryMultiple) {
  Random random(1);
  for (const double divisor : {1.0, 3.0, 49.0, 360.0, 1e9 + 7, 0x1p50, 0.1, 2.5, -7.0}) {
    for (int power = 0; power < 60; ++power) {
      const double multiple = divisor * std::floor(std::ldexp(random.uniform(), power));
      for (const double dividend :
           {multiple, std::nextafter(multiple, 0.0), std::nextafter(multiple, 2 * multiple),
            multiple + divisor * random.uniform()}) {
        expect_as_fmod(dividend, divisor);
        expect_as_fmod(-dividend, divisor);
      }
    }
  }
}

}  // namespace
}  // namespace feelbench
