#include "feelbench/game/engine_pool.hpp"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <utility>

#include "feelbench/base/platform.hpp"

namespace feelbench {
namespace {

class EnginePool {
 public:
  /// Null if the caller is to start one. Either way it must call `give_back`.
  std::unique_ptr<EngineProcess> take(const std::string& key) {
    std::unique_ptr<EngineProcess> evicted;  // Destroyed after the lock is released.
    std::unique_lock lock(mutex_);
    // After a fork the processes are still the parent's.
    if (std::exchange(owner_, platform::process_id()) != platform::process_id()) {
      idle_.clear();
      busy_ = 0;
    }
    changed_.wait(lock, [&] { return busy_ < most_; });
    ++busy_;
    const auto found = std::find_if(idle_.begin(), idle_.end(),
                                    [&](const auto& idle) { return idle.first == key; });
    if (found != idle_.end()) {
      std::unique_ptr<EngineProcess> process = std::move(found->second);
      idle_.erase(found);
      return process;
    }
    if (busy_ + idle_.size() > most_) {
      evicted = std::move(idle_.front().second);
      idle_.pop_front();
    }
    return nullptr;
  }

  void give_back(const std::string& key, std::unique_ptr<EngineProcess> process) {
    if (process && !process->is_reusable()) process.reset();
    const std::scoped_lock lock(mutex_);
    if (process) idle_.emplace_back(key, std::move(process));
    --busy_;
    changed_.notify_one();
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::pair<std::string, std::unique_ptr<EngineProcess>>> idle_;  ///< Oldest first.
  std::size_t busy_ = 0;
  std::size_t most_ = std::max(1U, std::thread::hardware_concurrency());
  std::int64_t owner_ = platform::process_id();
};

}  // namespace

void with_engine(const std::string& key, FunctionRef<std::unique_ptr<EngineProcess>()> start,
                 FunctionRef<void(EngineProcess&)> use) {
  static EnginePool pool;
  std::unique_ptr<EngineProcess> process = pool.take(key);
  try {
    if (!process) process = start();
    use(*process);
  } catch (...) {
    pool.give_back(key, std::move(process));
    throw;
  }
  pool.give_back(key, std::move(process));
}

}  // namespace feelbench
