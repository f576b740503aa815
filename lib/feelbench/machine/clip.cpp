#include "feelbench/machine/clip.hpp"

#include <algorithm>

#include "feelbench/base/text.hpp"

namespace feelbench {
namespace {

constexpr Range kClipFrames = between(1, 1'000'000, "frames");
constexpr Range kReach = between(-1e9, 1e9, "length");

/// Two numbers serve in 3D too, so that one machine fits both kinds of scenario.
bool has_two_parts(const Setting& setting) {
  const Json* value = setting.json();
  return value != nullptr && value->is_list() && value->items().size() == 2;
}

void declare_extent(Setting setting, Vec3& out, Range range) {
  setting.vector(out, range, setting.describing() ? 0 : has_two_parts(setting) ? 2 : 3);
}

void declare_hit_data(Fields& owner, std::vector<HitField>& data) {
  owner
      .key("data",
           "Named expressions over the attacker's values, which a victim reads as other.NAME.")
      .map([&](const SourceText& name, Setting& value) {
        value.check(is_identifier(name.text), "a name holds only letters, digits and underscores");
        value.expression(data.emplace_back(HitField{name, {}}).value);
      });
}

void declare_clip_box(Fields& fields, ClipBox& box) {
  box.place = fields.self().place();
  fields.key("from", "The first frame on which the box is live.").integer(box.from, kClipFrames);
  fields.key("until", "The last frame on which it is live; the clip's last if left out.")
      .integer(box.until, kClipFrames);
  declare_extent(fields.required("offset", "From the feet to its centre: forward, up, sideways."),
                 box.offset, kReach);
  Setting size = fields.required("size", "Its length, height and width (its length if left out).");
  declare_extent(size, box.size, between(0, kReach.max, "length"));
  if (has_two_parts(size)) box.size.z = box.size.x;
}

void declare_hitbox(Fields& fields, ClipBox& box) {
  declare_clip_box(fields, box);
  fields.key("swing", "Boxes with the same number hit each victim once between them.")
      .integer(box.swing, between(1, 64));
  declare_hit_data(fields, box.data);
}

void declare_cue(Fields& fields, Cue& cue) {
  cue.place = fields.self().place();
  fields.required("frame", "The clip's frame, counted from 1.").integer(cue.frame, kClipFrames);
  fields.key("do", "Script lines to run.").texts(cue.lines);
  fields.key("raise", "Events to raise, after those lines.").texts(cue.raised);
}

}  // namespace

void Clip::declare(Fields& clip) {
  clip.key("frames", "Its length. Without one, it holds until another clip is played.")
      .integer(frames, kClipFrames);
  clip.key("loop", "Whether it starts again in place of ending.").flag(loop);
  clip.key("hz", "Its frames a second. Without this, it follows the clock's frames.")
      .number(hz, between(0.001, 1000, "Hz"));
  clip.key("hitboxes", "Boxes that hit other actors. The first that touches a victim counts.")
      .list([&](Setting& item) {
        item.object([&](Fields& box) { declare_hitbox(box, hitboxes.emplace_back()); });
      });
  Setting hurt = clip.key("hurtboxes", "Boxes that take hits in place of the body while it plays.");
  replaces_hurtboxes = hurt.given();
  hurt.list([&](Setting& item) {
    item.object([&](Fields& box) { declare_clip_box(box, hurtboxes.emplace_back()); });
  });
  clip.key("cues", "Script lines and events on given frames.").list([&](Setting& item) {
    item.object([&](Fields& cue) { declare_cue(cue, cues.emplace_back()); });
  });
}

void Clip::validate() const {
  if (loop && frames == 0) fail(name.place, "the clip '{}' loops, so it needs 'frames'", name.text);
  const auto check_frame = [&](const Place& place, int frame) {
    if (frames == 0 || frame <= frames) return;
    fail(place, "frame {} is past the end of the clip '{}', which has {}", frame, name.text,
         frames);
  };
  for (const std::vector<ClipBox>* boxes : {&hitboxes, &hurtboxes}) {
    for (const ClipBox& box : *boxes) {
      check_frame(box.place, std::max(box.from, box.until));
      if (box.until != 0 && box.until < box.from) {
        fail(box.place, "the box ends on frame {}, before it starts on {}", box.until, box.from);
      }
    }
  }
  for (const Cue& cue : cues) check_frame(cue.place, cue.frame);
}

int Clip::resting_frame() const {
  int last = 1;
  for (const std::vector<ClipBox>* boxes : {&hitboxes, &hurtboxes}) {
    for (const ClipBox& box : *boxes) last = std::max({last, box.from, box.until + 1});
  }
  for (const Cue& cue : cues) last = std::max(last, cue.frame);
  return last;
}

void Shot::declare(Fields& shot) {
  range = length_in(shot.self().context().unit, range, range);
  shot.key("range", "How far the ray reaches.").number(range, between(0, kReach.max, "length"));
  Setting muzzle = shot.key(
      "offset", "From the feet to the muzzle: forward, up, sideways. Else the body's centre.");
  if (muzzle.given()) declare_extent(muzzle, offset.emplace(), kReach);
  declare_hit_data(shot, data);
}

}  // namespace feelbench
