#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "feelbench/state/state.hpp"

namespace feelbench {

/// How a channel may be used.
struct ChannelUse {
  bool traced = true;     ///< A column of the trace. If not, scripts alone see it.
  bool writable = false;  ///< Its owner's scripts may assign it.
  bool hashed = false;    ///< Part of the run's hash, whose set is fixed for each `format`.
  bool user = false;      ///< Named by the user, so it hides a built-in channel of that name.
  bool setting = false;   ///< Starts at a setting's value, and follows it when `set` changes that.
  bool whole = false;     ///< What scripts assign to it loses its fraction.
  std::optional<Slot> written{};  ///< Set to 1 whenever a script assigns the channel.
};

/// An observable value with one dotted name. A vector's columns add ".x", ".y" and ".z".
struct Channel {
  std::string name;
  Slot slot = 0;
  int size = 1;  ///< 1 for a number or flag, 2 or 3 for a vector, 0 for text.
  ChannelUse use;
  /// Appends a text channel's value. Only observers call it.
  std::function<void(const State&, std::string&)> text;
};

/// Hands out the parts of a `State` at load, and holds the channel table.
class Layout {
 public:
  explicit Layout(int dims = 3);
  [[nodiscard]] int dims() const { return dims_; }

  Slot slot(double initial = 0);
  VecSlot vec(Vec3 initial = {});
  /// A slot that carries nothing from one frame to the next, and so belongs to no region.
  Slot scratch();
  /// Those that `scratch` has given, from that slot on.
  [[nodiscard]] std::vector<Slot> scratch_slots(Slot from) const;
  Slot constant(double value);
  [[nodiscard]] bool is_constant(Slot slot) const;

  /// The block may be longer than `count`, when a later `set` needs that: trust its own count.
  template <class T>
  Block<T> block(std::size_t count = 1, const T& initial = T{}) {
    static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= alignof(double));
    const Block<std::byte> raw = reserve(count, sizeof(T), &initial);
    return {raw.offset, raw.count};
  }
  /// As `block`, for working memory and caches whose contents never change a result. It belongs to
  /// no region.
  template <class T>
  Block<T> scratch_block(std::size_t count = 1, const T& initial = T{}) {
    const Owner nobody(*this, kNobody);
    return block<T>(count, initial);
  }

  /// Makes a slot and names it.
  Slot number(std::string name, double initial = 0, ChannelUse use = {});
  /// As `number`, with `size` parts; the scenario's `dims` if 0.
  VecSlot vector(std::string name, Vec3 initial = {}, ChannelUse use = {}, int size = 0);
  void text(std::string name, std::function<void(const State&, std::string&)> append,
            ChannelUse use = {});
  /// Names slots that exist already.
  void add(Channel channel);

  /// The pointer lasts until the next channel is added.
  [[nodiscard]] const Channel* find(std::string_view name) const;
  [[nodiscard]] const std::vector<Channel>& channels() const { return channels_; }

  /// While one of these lives, new slots and blocks join the region of `name`.
  class Owner {
   public:
    Owner(Layout& layout, std::string_view name);
    Owner(const Owner&) = delete;
    Owner& operator=(const Owner&) = delete;
    ~Owner();

   private:
    Layout& layout_;
    Region* previous_;
  };
  /// All that `name` has been given so far. The reference stays valid, and grows.
  const Region& region(std::string_view name);
  /// Every slot and block that is not scratch or constant.
  [[nodiscard]] const Region& persistent() const { return persistent_; }

  /// The values that everything starts with.
  [[nodiscard]] State& initial() { return initial_; }
  [[nodiscard]] const State& initial() const { return initial_; }

  /// `seeder` derives a random stream from `State::seed`, at the start of each run.
  void add_seeder(std::function<void(State&)> seeder) { seeders_.push_back(std::move(seeder)); }
  void seed_streams(State& state) const {
    for (const auto& seeder : seeders_) seeder(state);
  }

  /// Block lengths in the order made. Models that share states must agree on them.
  [[nodiscard]] const std::vector<std::size_t>& block_counts() const { return block_counts_; }
  void set_least_block_counts(std::vector<std::size_t> counts);

 private:
  static constexpr std::string_view kNobody = "$scratch";
  Block<std::byte> reserve(std::size_t count, std::size_t size, const void* initial);
  Slot append(double initial);

  int dims_;
  State initial_;
  std::vector<Channel> channels_;
  std::map<std::string, std::size_t, std::less<>> channel_index_;
  std::map<std::uint64_t, Slot> constants_;
  enum class Use : std::uint8_t { kept, scratch, constant };
  std::vector<Use> uses_;
  std::map<std::string, Region, std::less<>> regions_;
  Region* owner_ = nullptr;
  Region persistent_;
  std::vector<std::function<void(State&)>> seeders_;
  std::vector<std::size_t> block_counts_;
  std::vector<std::size_t> least_block_counts_;
};

}  // namespace feelbench
