#include "feelbench/scenario/measure_list.hpp"

#include <string>

#include "feelbench/cameras/camera_meter.hpp"
#include "feelbench/grid/walk_meter.hpp"
#include "feelbench/interaction/meter.hpp"
#include "feelbench/measures/actor/meter.hpp"
#include "feelbench/measures/window.hpp"
#include "feelbench/network/replica_meter.hpp"

namespace feelbench {
namespace {

template <class List>
Json describe_list(const List& measures) {
  Json list = Json::list();
  for (const auto& measure : measures) {
    list.push(Json::object({{"name", std::string(measure.info.name)},
                            {"unit", std::string(measure.info.unit)},
                            {"meaning", std::string(measure.info.meaning)}}));
  }
  return list;
}

}  // namespace

Json describe_measures() {
  return Json::object({
      {"actor", describe_list(actor_measures())},
      {"grid", describe_list(walk_measures())},
      {"interaction", describe_list(interact::economy_measures())},
      {"camera", describe_list(camera_measures())},
      {"replica", describe_list(net::replica_measures())},
      {"window", describe_list(Window::measures())},
  });
}

}  // namespace feelbench
