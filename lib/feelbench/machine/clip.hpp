#pragma once

#include <optional>
#include <string>
#include <vector>

#include "feelbench/base/vec.hpp"
#include "feelbench/settings/settings.hpp"

namespace feelbench {

/// One named number that a hit carries. Its victim reads it as `other.NAME`.
struct HitField {
  SourceText name;
  SourceText value;  ///< An expression in the attacker's scope.
};

/// A box that a clip switches on for some frames. Its axes are forward, up and sideways.
struct ClipBox {
  [[nodiscard]] bool live_on(int frame) const {
    return frame >= from && (until == 0 || frame <= until);
  }

  Place place;
  int from = 1;
  int until = 0;  ///< The last live frame; 0 for the clip's last.
  Vec3 offset;    ///< From the actor's feet to the box's centre.
  Vec3 size;
  int swing = 1;  ///< Hitboxes of one swing hit each victim once between them.
  std::vector<HitField> data;
};

/// What a clip does on one of its frames.
struct Cue {
  Place place;
  int frame = 1;
  std::vector<SourceText> raised;
  std::vector<SourceText> lines;
};

/// A timeline that `play` starts. Its frames count from 1, as fighting games' frame data does.
struct Clip {
  void declare(Fields& clip);
  /// Fails if a box or cue lies outside the clip.
  void validate() const;
  /// The frame from which a clip that has no length no longer changes.
  [[nodiscard]] int resting_frame() const;

  SourceText name;
  int frames = 0;  ///< 0 if it holds until another is played.
  bool loop = false;
  std::optional<double> hz;
  std::vector<ClipBox> hitboxes;
  bool replaces_hurtboxes = false;
  std::vector<ClipBox> hurtboxes;
  std::vector<Cue> cues;
};

/// A ray that `shoot` fires along the facing.
struct Shot {
  void declare(Fields& shot);

  SourceText name;
  double range = 1000;
  std::optional<Vec3> offset;
  std::vector<HitField> data;
};

/// The index of a clip or shot, as `kind` says. Fails, with the nearest name, if there is none.
template <class Named>
std::uint32_t index_of_named(const std::vector<Named>& items, const SourceText& name,
                             std::string_view kind) {
  for (std::uint32_t index = 0; index < items.size(); ++index) {
    if (items[index].name.text == name.text) return index;
  }
  std::vector<std::string> known;
  known.reserve(items.size());
  for (const Named& item : items) known.push_back(item.name.text);
  fail(name.place, "unknown {} '{}'{}", kind, name.text,
       known.empty() ? fmt::format("; list it in the machine's '{}s'", kind)
                     : suggest(name.text, known));
}

}  // namespace feelbench
