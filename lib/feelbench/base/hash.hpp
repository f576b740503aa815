#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

namespace feelbench {

/// 64-bit FNV-1a over values in a fixed byte order.
class Hasher {
 public:
  void add(std::uint64_t bits) {
    for (unsigned shift = 0; shift < 64; shift += 8) add_byte((bits >> shift) & 0xFFU);
  }
  /// Adding zero turns -0 into +0.
  void add(double number) { add(std::bit_cast<std::uint64_t>(number + 0.0)); }
  void add(std::string_view text) {
    for (const char letter : text) add_byte(static_cast<unsigned char>(letter));
    add_byte(0);
  }
  [[nodiscard]] std::uint64_t value() const { return hash_; }

 private:
  void add_byte(std::uint64_t byte) { hash_ = (hash_ ^ byte) * 0x100000001B3ULL; }
  std::uint64_t hash_ = 0xCBF29CE484222325ULL;
};

}  // namespace feelbench
