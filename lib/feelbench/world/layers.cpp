#include "feelbench/world/layers.hpp"

#include <cmath>
#include <cstdint>

namespace feelbench {
namespace {

constexpr Range kLayerBits = between(INT32_MIN, UINT32_MAX);

}  // namespace

void declare_layers(Setting setting, Layers& layers) {
  const auto as_bits = [&](Setting& number) {
    std::int64_t bits = layers;
    number.integer(bits, kLayerBits);
    layers = static_cast<Layers>(bits);
  };
  const auto as_list = [&](Setting& list) {
    layers = 0;
    list.list([&](Setting& item) {
      int layer = 1;
      item.integer(layer, between(1, 32));
      layers |= Layers{1} << (layer - 1);
    });
  };
  setting.either({{Json::Kind::number, as_bits}, {Json::Kind::list, as_list}});
}

Layers layers_in(double bits, const Place& place) {
  if (bits != std::floor(bits) || bits < kLayerBits.min || bits > kLayerBits.max) {
    fail(place, "a script gave {} as layers, but they are a whole number of 32 bits", bits);
  }
  return static_cast<Layers>(static_cast<std::int64_t>(bits));
}

}  // namespace feelbench
