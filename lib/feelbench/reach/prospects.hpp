#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "feelbench/reach/chart.hpp"
#include "feelbench/reach/rooms.hpp"

namespace feelbench::reach {

/// All from which one leap might come to an area.
Box vicinity(const Subject& subject, const Survey& survey, const Box& area);

/// The tops of solids and the landmarks that a map has yet to reach. Far from all of them, fine
/// work in the air can find nothing new.
class Prospects {
 public:
  struct Group {
    Box area;
    std::function<bool()> is_reached;  ///< Any part of it.
  };

  Prospects(const Subject& subject, const Survey& survey, const Findings& findings);

  /// Always true where tops are not listed: among meshes, and in a view from above.
  bool any_near(Vec3 feet);
  /// Each landmark, and each stretch of a top, that is yet to be reached and is not walled off.
  std::vector<Group> left();

 private:
  struct Prospect {
    Vec3 feet{};
    ShapeId carrier = kNoShape;
    std::optional<std::uint32_t> landmark{};
    std::uint32_t room = 0;  ///< 0 if it is not known.
    bool is_reached = false;
  };

  [[nodiscard]] Vec3 samples_on(const Box& box) const;
  void add_top(ShapeId solid, std::vector<BoxTree::Item>& items);
  bool is_reached(std::size_t index);
  [[nodiscard]] std::uint32_t room_of(Vec3 feet) const;
  [[nodiscard]] bool has_room(Vec3 feet) const;

  const Subject& subject_;
  const Survey& survey_;
  const Findings& findings_;
  bool are_listed_;
  std::vector<Prospect> all_;
  BoxTree vicinities_;
  Rooms rooms_;
};

}  // namespace feelbench::reach
