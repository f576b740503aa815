#include "feelbench/base/random.hpp"

#include "feelbench/base/hash.hpp"
#include "feelbench/base/maths.hpp"

namespace feelbench {

Random::Random(std::uint64_t seed, std::string_view name) {
  Hasher hasher;
  hasher.add(seed);
  hasher.add(name);
  state_ = Random(hasher.value()).next();
}

double Random::normal() {
  const double radius = std::sqrt(-2 * maths::log(1 - uniform()));
  return radius * maths::cos_degrees(360 * uniform());
}

}  // namespace feelbench
