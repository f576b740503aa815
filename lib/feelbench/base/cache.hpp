#pragma once

#include <any>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "feelbench/base/function_ref.hpp"

namespace feelbench {

/// Values that are costly to make, kept for as long as the cache's owner. Safe to share between
/// threads.
class Cache {
 public:
  /// What `make` returns, computed once for each `key`. `make` may use the cache too.
  template <class T>
  std::shared_ptr<const T> get(const std::string& key, FunctionRef<T()> make) const {
    const std::scoped_lock lock(mutex_);
    std::any& entry = entries_[key];
    if (!entry.has_value()) entry = std::shared_ptr<const T>(new T(make()));
    return std::any_cast<std::shared_ptr<const T>>(entry);
  }

 private:
  mutable std::recursive_mutex mutex_;
  mutable std::map<std::string, std::any> entries_;
};

}  // namespace feelbench
