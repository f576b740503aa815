#include "feelbench/api/services.hpp"

#include <mutex>

#include "feelbench/game/binding.hpp"
#include "feelbench/profile/profiler.hpp"

namespace feelbench {

void install_services() {
  static std::once_flag once;
  std::call_once(once, [] {
    set_game_binder(real_game_binder());
    set_profiler_maker(make_profiler);
  });
}

}  // namespace feelbench
