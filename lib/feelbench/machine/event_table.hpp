#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "feelbench/machine/chart.hpp"

namespace feelbench {

/// For a state and an event, the transitions that listen, in document order. Prefixes are matched
/// when it is built, so a look-up costs the same whatever the machine's size.
class EventTable {
 public:
  /// The pseudo-event under which eventless transitions are found.
  static constexpr std::uint32_t kNoEvent = 0xFFFFFFFF;

  EventTable() = default;
  EventTable(const Chart& chart, const std::vector<std::string>& events);

  /// Whether any state at all listens.
  [[nodiscard]] bool heard(std::uint32_t event) const { return heard_[event] != 0; }

  [[nodiscard]] std::span<const std::uint32_t> find(StateId state, std::uint32_t event) const {
    if (event == kNoEvent) return listed(rows_[state].eventless);
    const Cell& cell = cells_[position(key_of(state, event))];
    return listed(cell.run.count != 0 ? cell.run : rows_[state].any_event);
  }

 private:
  struct Run {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
  };
  struct Cell {
    std::uint64_t key = 0;
    Run run;
  };
  struct Row {
    Run eventless;
    Run any_event;
  };

  static std::uint64_t key_of(StateId state, std::uint32_t event) {
    return (std::uint64_t{state} << 32) | event;
  }
  /// The cell that holds `key`, or else the empty one where it would go.
  [[nodiscard]] std::size_t position(std::uint64_t key) const {
    auto at = static_cast<std::size_t>((key * 0x9E3779B97F4A7C15ULL) >> shift_);
    while (cells_[at].run.count != 0 && cells_[at].key != key) at = (at + 1) & mask_;
    return at;
  }
  [[nodiscard]] std::span<const std::uint32_t> listed(Run run) const {
    return {transitions_.data() + run.first, run.count};
  }
  Run store(std::vector<std::uint32_t> transitions);
  void fill_cells(const std::vector<Cell>& entries);

  std::vector<Cell> cells_;
  int shift_ = 0;
  std::size_t mask_ = 0;
  std::vector<Row> rows_;
  std::vector<std::uint32_t> transitions_;
  std::vector<std::uint8_t> heard_;
};

}  // namespace feelbench
