#pragma once

#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "feelbench/reach/ground.hpp"
#include "feelbench/reach/packer.hpp"

namespace feelbench::reach {

/// A patch of ground, with what the actor has gained for good by then, such as keys.
struct Spot {
  auto operator<=>(const Spot&) const = default;

  std::optional<Ground::Key> place{};  ///< Empty until it has stood anywhere.
  std::uint64_t keys = 0;
};

/// A state on the ground, from which a later search can go on.
struct Stand {
  std::uint32_t node = 0;
  Spot spot{};
  std::int64_t frame = 0;
  Vec3 pos{};
  Vec3 vel{};
  Packed state{};
};

/// What play has shown of a level. Of several ways between two places, it keeps the plainest.
struct Findings {
  explicit Findings(const Ground::Scale& scale) : ground(scale) {}

  void add_flight(const Spot& from, const Spot& to, const Way& way);
  void add_visit(std::uint32_t landmark, const Spot& from, const Way& way);
  void add(const Findings& other);
  /// The earliest, if it has been visited.
  [[nodiscard]] std::optional<Way> way_to(std::uint32_t landmark) const;

  Ground ground;
  /// Each may have left its ledge, or has gained a key.
  std::map<std::pair<Spot, Spot>, Way> flights;
  std::map<std::pair<std::uint32_t, Spot>, Way> visits;
};

/// All routes that searches have taken from the start.
struct Chart {
  /// With a scale, it is a map, and has findings and stands.
  Chart(const Subject& subject, const std::optional<Ground::Scale>& scale);

  /// From a stand on the way there; by default the start.
  [[nodiscard]] Route route(const Link& link, std::uint32_t from = 0) const;
  /// The last stand on the way to a link that is no later than `frame`, or else the start.
  [[nodiscard]] const Stand& stand_before(const Link& link, std::int64_t frame) const;
  [[nodiscard]] std::size_t bytes() const;

  std::deque<Link> links{Link{}};  ///< By node id.
  std::deque<Stand> stands;        ///< In the order of their nodes. The first is the start.
  Findings findings;
  bool is_map;
};

}  // namespace feelbench::reach
