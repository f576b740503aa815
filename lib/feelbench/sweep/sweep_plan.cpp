#include "feelbench/sweep/sweep_plan.hpp"

#include <algorithm>
#include <bit>

#include "feelbench/base/limits.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/kernel/model.hpp"

namespace feelbench {
namespace {

[[noreturn]] void fail_for_too_many_runs() {
  fail({}, "the sweep is past the limit of {} runs", limits::kSweepRuns);
}

/// Splits at the commas that lie outside brackets and quotes.
std::vector<std::string_view> split_values(std::string_view text) {
  std::vector<std::string_view> values;
  std::size_t start = 0;
  int depth = 0;
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (letter == '"') quoted = !quoted;
    if (quoted) {
      if (letter == '\\') ++i;
    } else if (letter == '(' || letter == '[' || letter == '{') {
      ++depth;
    } else if (letter == ')' || letter == ']' || letter == '}') {
      --depth;
    } else if (letter == ',' && depth == 0) {
      values.push_back(trim(text.substr(start, i - start)));
      start = i + 1;
    }
  }
  values.push_back(trim(text.substr(start)));
  return values;
}

void read_list(SweepAxis& axis, std::string_view text) {
  for (const std::string_view value : split_values(text)) {
    if (value.empty()) fail({}, "cannot vary '{}': a value in '{}' is empty", axis.name, text);
    const std::optional<double> number = parse_number(value);
    axis.values.push_back(number ? Json(*number)
                                 : Override::parse(fmt::format("{}={}", axis.name, value)).value);
  }
  axis.count = std::ssize(axis.values);
}

void read_range(SweepAxis& axis, std::string_view text) {
  const std::vector<std::string_view> parts = split(text, ':');
  std::vector<double> numbers;
  for (const std::string_view part : parts) {
    const std::optional<double> number = parse_number(part);
    if (!number || parts.size() > 3)
      fail({}, "cannot vary '{}': '{}' is not LOW:HIGH:COUNT or LOW:HIGH", axis.name, text);
    if (std::abs(*number) > 1e100)
      fail({}, "cannot vary '{}': {} is too large", axis.name, *number);
    numbers.push_back(*number);
  }
  axis.low = numbers[0];
  axis.high = numbers[1];
  axis.kind = numbers.size() == 2 ? SweepAxis::Kind::random : SweepAxis::Kind::spaced;
  if (axis.sampled()) return;
  if (numbers[2] < 1 || std::floor(numbers[2]) != numbers[2]) {
    fail({}, "cannot vary '{}': in LOW:HIGH:COUNT the count is a whole number from 1, but is {}",
         axis.name, numbers[2]);
  }
  if (numbers[2] > limits::kSweepRuns) fail_for_too_many_runs();
  axis.count = static_cast<std::int64_t>(numbers[2]);
}

void take_bounds(SweepAxis& axis, const Model& model) {
  const Parameter* parameter = model.find_parameter(axis.name);
  if (parameter == nullptr || !std::isfinite(parameter->max - parameter->min)) {
    fail({},
         "cannot vary '{0}': give its values, as {0}=A,B,C or {0}=LOW:HIGH:COUNT; only a parameter "
         "with a `min` and a `max` can be sampled without them",
         axis.name);
  }
  axis.kind = SweepAxis::Kind::random;
  axis.low = parameter->min;
  axis.high = parameter->max;
}

SweepAxis read_axis(std::string_view text, const Model& model) {
  const std::size_t equals = text.find('=');
  SweepAxis axis{std::string(trim(text.substr(0, equals)))};
  if (axis.name.empty()) fail({}, "cannot vary '{}': the name is missing", text);
  if (equals == std::string_view::npos) {
    take_bounds(axis, model);
    return axis;
  }
  const std::string_view values = trim(text.substr(equals + 1));
  // Quoted text, objects and paths such as C:/level.tmx hold colons too.
  const std::size_t colon = values.find(':');
  const bool range =
      colon != std::string_view::npos && values.find_first_of("\"{/\\") == std::string_view::npos;
  (range ? read_range : read_list)(axis, values);
  return axis;
}

void prepare_sampling(SweepAxis& axis, const SweepSettings& settings) {
  if (settings.samples == 0) {
    fail({},
         "cannot vary '{}': give a count, as in LOW:HIGH:COUNT, or a number of samples to draw "
         "from the range",
         axis.name);
  }
  if (settings.sampling == "latin") axis.kind = SweepAxis::Kind::latin;
  axis.count = settings.samples;
  axis.stream = Random(static_cast<std::uint64_t>(settings.sample_seed), axis.name);
}

/// Where a shuffle of `count` things puts one of them. A Feistel network permutes the next power of
/// four, and is applied again until it lands in range, so the shuffle needs no memory.
std::uint64_t shuffled_place(std::uint64_t index, std::uint64_t count, Random keys) {
  constexpr int kRounds = 8;
  const auto half = static_cast<unsigned>(std::bit_width(count | 15U) + 1) / 2;
  const std::uint64_t mask = (std::uint64_t{1} << half) - 1;
  do {
    Random round_keys = keys;
    for (int round = 0; round < kRounds; ++round) {
      const std::uint64_t right = index & mask;
      const std::uint64_t mixed = Random(round_keys.next()).skipped(right).next();
      index = (right << half) | (((index >> half) ^ mixed) & mask);
    }
  } while (index >= count);
  return index;
}

/// Rounded to 15 digits, so that 0.1:0.5:5 gives 0.3 and not 0.30000000000000004.
double spaced_value(const SweepAxis& axis, std::int64_t index) {
  if (index == 0) return axis.low;
  if (index == axis.count - 1) return axis.high;
  // Whole steps, such as seeds take, are exact and may need 16 digits.
  const double stride = (axis.high - axis.low) / static_cast<double>(axis.count - 1);
  if (std::floor(axis.low) == axis.low && std::floor(stride) == stride)
    return axis.low + stride * static_cast<double>(index);
  const double from_low = axis.low * static_cast<double>(axis.count - 1 - index);
  const double sum = from_low + axis.high * static_cast<double>(index);
  if (std::abs(sum) < 1e-15 * std::abs(from_low)) return 0;
  const double value = sum / static_cast<double>(axis.count - 1);
  return parse_number(fmt::format("{:.15g}", value)).value_or(value);
}

}  // namespace

Json SweepAxis::value(std::int64_t index) const {
  if (kind == Kind::list) return values[static_cast<std::size_t>(index)];
  if (kind == Kind::spaced) return spaced_value(*this, index);
  const auto sample = static_cast<std::uint64_t>(index);
  const auto samples = static_cast<std::uint64_t>(count);
  double share = stream.skipped(sample).uniform();
  if (kind == Kind::latin) {
    const std::uint64_t stratum = shuffled_place(sample, samples, stream.skipped(samples));
    share = (static_cast<double>(stratum) + share) / static_cast<double>(count);
  }
  return std::clamp(low + (high - low) * share, std::min(low, high), std::max(low, high));
}

SweepPlan::SweepPlan(const SweepSettings& settings, const Model& model) {
  if (settings.sampling != "latin" && settings.sampling != "random")
    fail({}, "the sampling is 'latin' or 'random', not '{}'", settings.sampling);
  if (settings.samples < 0 || settings.seeds < 0)
    fail({}, "the numbers of samples and of seeds cannot be negative");
  for (const std::string& text : settings.vary) {
    SweepAxis& axis = axes_.emplace_back(read_axis(text, model));
    if (axis.sampled()) prepare_sampling(axis, settings);
  }
  if (settings.samples > 0 &&
      std::none_of(axes_.begin(), axes_.end(), std::mem_fn(&SweepAxis::sampled))) {
    fail({}, "there is no range to draw samples from; vary something as NAME=LOW:HIGH");
  }
  if (settings.seeds > 0) {
    const auto first = static_cast<double>(model.written_seed);
    axes_.push_back({.name = "seed",
                     .kind = SweepAxis::Kind::spaced,
                     .low = first,
                     .high = first + static_cast<double>(settings.seeds - 1),
                     .count = settings.seeds});
  }
  if (axes_.empty()) fail({}, "there is nothing to vary; give a name and its values, or seeds");
  for (auto axis = axes_.begin(); axis != axes_.end(); ++axis) {
    if (std::any_of(axes_.begin(), axis, [&](const auto& a) { return a.name == axis->name; }))
      fail({}, "'{}' is varied twice", axis->name);
  }
  count_runs();
}

void SweepPlan::count_runs() {
  std::int64_t sample_stride = 0;  // The sampled axes move together, as one.
  for (auto axis = axes_.rbegin(); axis != axes_.rend(); ++axis) {
    if (axis->sampled() && sample_stride != 0) {
      axis->stride = sample_stride;
      continue;
    }
    if (axis->count > limits::kSweepRuns / runs_) fail_for_too_many_runs();
    if (axis->sampled()) sample_stride = runs_;
    axis->stride = runs_;
    runs_ *= axis->count;
  }
}

std::vector<Override> SweepPlan::values(std::int64_t run) const {
  std::vector<Override> values;
  values.reserve(axes_.size());
  for (const SweepAxis& axis : axes_)
    values.push_back({axis.name, axis.value(run / axis.stride % axis.count)});
  return values;
}

}  // namespace feelbench
