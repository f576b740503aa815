#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "feelbench/state/state.hpp"

namespace feelbench {

/// What reports and the manual say of a built-in measure.
struct MeasureInfo {
  std::string_view name;  ///< Without its owner's: "jump_height".
  std::string_view unit;  ///< "length" stands for the scenario's unit: "length/s".
  std::string_view meaning;
};

/// One bit for each gauge of a meter.
using GaugeSet = std::uint32_t;
inline constexpr GaugeSet kAllGauges = ~GaugeSet{0};

/// A built-in measure, and how to read it from the `Source` that has worked it out.
template <class Source>
struct Measure {
  MeasureInfo info;
  /// A member or a lambda. It gives `kNull` for what never happened.
  std::function<double(const Source&)> read;
  GaugeSet gauges = 0;  ///< Those of its meter that it needs.
};

template <class Source>
using MeasureList = std::vector<Measure<Source>>;

/// Watches one actor, camera or replica, row by row. It lives outside the state.
class Meter {
 public:
  virtual ~Meter() = default;
  /// Sees every row, from row 0. Never allocates.
  virtual void observe(const State& state) = 0;
  /// Takes over what another meter of the same `MeterSpec` has seen. Never allocates.
  virtual void assign(const Meter& other) = 0;
};

struct MeterSpec {
  std::string owner;  ///< Its measures are called "OWNER.NAME".
  const MeasureList<Meter>* measures = nullptr;
  /// Called once a run, with the number of rows to make room for. Other gauges see nothing.
  std::function<std::unique_ptr<Meter>(std::int64_t rows, GaugeSet gauges)> make;
};

/// A meter made of gauges. `Reader::read(state, use)` turns each state into a row, which every
/// gauge sees, so a row costs one virtual call however many gauges there are. A gauge is a copyable
/// class with:
///
///     static MeasureList<Gauge> measures();
///     void observe(const Row& row);
///     void reserve(std::int64_t rows);  // Only if it keeps a series.
template <class Reader, class... Gauges>
class MeterOf final : public Meter {
 public:
  MeterOf(Reader reader, std::int64_t rows, GaugeSet wanted)
      : wanted_(wanted), reader_(std::move(reader)) {
    (reserve<Gauges>(rows), ...);
  }

  static const MeasureList<Meter>& measures() {
    static const MeasureList<Meter> list = [] {
      MeasureList<Meter> all;
      (list_measures<Gauges>(all), ...);
      return all;
    }();
    return list;
  }

  static MeterSpec spec(std::string owner, const Reader& reader) {
    return {std::move(owner), &measures(), [reader](std::int64_t rows, GaugeSet wanted) {
              return std::make_unique<MeterOf>(reader, rows, wanted);
            }};
  }

  [[gnu::flatten]] void observe(const State& state) override {
    reader_.read(state, [this](const auto& row) {
      ((wants<Gauges>() ? std::get<Gauges>(gauges_).observe(row) : void()), ...);
    });
  }

  void assign(const Meter& other) override { *this = static_cast<const MeterOf&>(other); }

 private:
  template <class Gauge>
  static constexpr GaugeSet bit_of() {
    GaugeSet bits = 0;
    ((bits = bits * 2 + (std::is_same_v<Gauge, Gauges> ? 1 : 0)), ...);
    return bits;
  }
  template <class Gauge>
  [[nodiscard]] bool wants() const {
    return (wanted_ & bit_of<Gauge>()) != 0;
  }

  template <class Gauge>
  void reserve(std::int64_t rows) {
    if constexpr (requires(Gauge gauge) { gauge.reserve(rows); }) {
      if (wants<Gauge>()) std::get<Gauge>(gauges_).reserve(rows);
    }
  }

  template <class Gauge>
  static void list_measures(MeasureList<Meter>& all) {
    for (const Measure<Gauge>& measure : Gauge::measures()) {
      all.push_back({measure.info,
                     [read = measure.read](const Meter& meter) {
                       return read(std::get<Gauge>(static_cast<const MeterOf&>(meter).gauges_));
                     },
                     bit_of<Gauge>()});
    }
  }

  GaugeSet wanted_;
  Reader reader_;
  std::tuple<Gauges...> gauges_;
};

}  // namespace feelbench
