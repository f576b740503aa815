#include "feelbench/settings/document.hpp"

namespace feelbench {

const Json* find_given(const Json& object, std::string_view key) {
  const Json* found = object.find(key);
  return found != nullptr && !found->is_null() ? found : nullptr;
}

void set_places(Json& value, const Place& place) {
  value.place = place;
  if (value.is_list()) {
    for (Json& item : value.items()) set_places(item, place);
  } else if (value.is_object()) {
    for (Json::Member& member : value.members()) {
      member.place = place;
      set_places(member.value, place);
    }
  }
}

}  // namespace feelbench
