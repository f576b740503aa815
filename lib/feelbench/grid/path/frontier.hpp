#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <tuple>
#include <vector>

#include "feelbench/grid/path/search_map.hpp"

// Two queues of the cells that a search has reached and not yet left. A cell that is reached again
// more cheaply is queued again, and the search passes over the older entry.

namespace feelbench::path {

struct Reached {
  Cost estimate;  ///< Of the whole route through this cell.
  Cost cost;      ///< From the start.
  Cell cell;
  int direction;       ///< Of the last step.
  std::uint32_t link;  ///< The queue's own.
};

/// For uniform ground: a ring of narrow buckets by estimate, each a stack, so that pushing and
/// popping compare nothing. The order within a bucket is not exact, so a search empties the goal's
/// bucket before it ends.
class BucketFrontier {
 public:
  /// Makes room for `entries`, and for estimates up to `buckets` beyond the last one popped.
  void reserve(std::size_t entries, std::size_t buckets) {
    entries_.reserve(entries);
    const std::size_t size = std::bit_ceil(buckets + 128);
    if (size <= tops_.size()) return;
    tops_.assign(size, kNone);
    filled_.assign(size / 64, 0);
    mask_ = size - 1;
    size_ = 0;
  }

  /// Starts again, with 2^`fineness` buckets to a step. No estimate will be under `least`.
  void begin(Cost least, int fineness) {
    for (; size_ > 0; --size_) take();
    entries_.clear();
    free_ = kNone;
    shift_ = kStepBits - fineness;
    current_ = static_cast<std::size_t>(least >> shift_);
  }

  void push(Reached entry) {
    const std::size_t bucket = static_cast<std::size_t>(entry.estimate >> shift_) & mask_;
    std::uint32_t slot = free_;
    entry.link = tops_[bucket];
    if (slot == kNone) {
      slot = static_cast<std::uint32_t>(entries_.size());
      entries_.push_back(entry);
    } else {
      free_ = entries_[slot].link;
      entries_[slot] = entry;
    }
    tops_[bucket] = slot;
    filled_[bucket / 64] |= std::uint64_t{1} << (bucket % 64);
    ++size_;
  }

  /// False once nothing is left with an estimate under `bound`.
  bool pop(Cost bound, Reached& entry) {
    while (size_ > 0) {
      --size_;
      entry = take();
      if (entry.estimate < bound) return true;
      if (entry.estimate >> shift_ > bound >> shift_) break;
    }
    return false;
  }

 private:
  static constexpr std::uint32_t kNone = UINT32_MAX;

  Reached take() {
    std::uint64_t ahead = filled_[(current_ & mask_) / 64] >> (current_ % 64);
    while (ahead == 0) {
      current_ = (current_ | 63U) + 1;
      ahead = filled_[(current_ & mask_) / 64];
    }
    current_ += static_cast<std::size_t>(std::countr_zero(ahead));
    const std::size_t bucket = current_ & mask_;
    const std::uint32_t slot = tops_[bucket];
    const Reached entry = entries_[slot];
    tops_[bucket] = entry.link;
    filled_[bucket / 64] ^= static_cast<std::uint64_t>(entry.link == kNone) << (bucket % 64);
    entries_[slot].link = free_;
    free_ = slot;
    return entry;
  }

  std::vector<Reached> entries_;
  std::vector<std::uint32_t> tops_;
  std::vector<std::uint64_t> filled_;  ///< A bit for each bucket.
  std::size_t mask_ = 0;
  std::size_t current_ = 0;
  std::size_t size_ = 0;
  std::uint32_t free_ = kNone;
  int shift_ = 0;
};

/// For terrain costs, whose estimates may lie closer together than any bucket is wide.
class HeapFrontier {
 public:
  void reserve(std::size_t entries) { heap_.reserve(entries); }

  void begin() {
    heap_.clear();
    pushed_ = 0;
  }

  void push(Reached entry) {
    entry.link = pushed_++;
    heap_.push_back(entry);
    std::push_heap(heap_.begin(), heap_.end(), Later{});
  }

  /// False once nothing is left with an estimate under `bound`.
  bool pop(Cost bound, Reached& entry) {
    if (heap_.empty() || heap_.front().estimate >= bound) return false;
    entry = heap_.front();
    std::pop_heap(heap_.begin(), heap_.end(), Later{});
    heap_.pop_back();
    return true;
  }

 private:
  /// The newest of equals comes first. The order is total, so every library's heap agrees.
  struct Later {
    bool operator()(const Reached& a, const Reached& b) const {
      return std::tie(a.estimate, b.link) > std::tie(b.estimate, a.link);
    }
  };

  std::vector<Reached> heap_;
  std::uint32_t pushed_ = 0;
};

}  // namespace feelbench::path
