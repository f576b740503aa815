#pragma once

#include <any>
#include <vector>

namespace feelbench {

/// Objects found by their type, so that the kernel can hold what it does not know. It owns none of
/// them. Look-ups belong at load, not in a frame.
class Components {
 public:
  template <class T>
  void add(T& component) {
    pointers_.emplace_back(&component);
  }

  /// Null if there is none.
  template <class T>
  [[nodiscard]] T* find() const {
    for (const std::any& pointer : pointers_) {
      if (T* const* found = std::any_cast<T*>(&pointer)) return *found;
    }
    return nullptr;
  }

 private:
  std::vector<std::any> pointers_;
};

}  // namespace feelbench
