#include "feelbench/profile/trial.hpp"

namespace feelbench::profiling {

std::string Control::text() const {
  if (value.is_list()) {
    return fmt::format("{} [{}, {}]", input, value.items()[0].number(), value.items()[1].number());
  }
  return value.is_number() && value.number() < 0 ? input + " -1" : input;
}

Trial& Trial::hold(const Control& control, Frame from, Frame until) {
  if (control.input.empty()) return *this;
  changes[from][control.input] = control.value;
  changes[until][control.input] = control.value.is_list()   ? Json::list({0, 0})
                                  : control.value.is_flag() ? Json(false)
                                                            : Json(0);
  return *this;
}

Json Trial::timeline() const {
  Json list = Json::list();
  for (const auto& [frame, values] : changes) {
    if (frame >= frames) break;
    Json& entry = list.push(Json::object({{"frame", frame}}));
    for (const auto& [input, value] : values) entry[input] = value;
  }
  return list;
}

}  // namespace feelbench::profiling
