#include "feelbench/profile/references.hpp"

#include <algorithm>

#include "feelbench/base/thread_pool.hpp"
#include "feelbench/scenario/presets.hpp"

namespace feelbench {
namespace {

constexpr double kUsualHz = 60;

struct Reference {
  std::string_view preset;
  std::string_view name;
};

std::vector<Reference> references_for(const Profile& profile) {
  if (!profile.controls[profiling::Role::jump])
    return {{"top_down", "top_down"}, {"character", "character"}};
  if (profile.dims == 3) {
    return {{"arena", "Quake"},
            {"godot_template", "Godot"},
            {"rpg", "rpg"},
            {"platformer", "platformer"}};
  }
  return {{"precision", "Celeste"},
          {"fighter", "Melee"},
          {"godot_template", "Godot"},
          {"platformer", "platformer"}};
}

/// The preset's own scenario gives it the clock and units that it needs.
Profile profile_of(const Reference& reference, int dims) {
  const std::vector<Preset>& all = preset_scenarios();
  const auto preset = std::find_if(
      all.begin(), all.end(), [&](const Preset& each) { return each.name == reference.preset; });
  const std::string name(reference.name);
  Json document = Json::parse(preset->text, name);
  if (reference.preset == "godot_template") {
    // The editor has one template for 2D and another for 3D.
    document = Json::object(
        {{"dims", dims},
         {"unit", dims == 2 ? "px" : "m"},
         {"clock", Json::object({{"frames", 0}})},
         {"actors", Json::object({{"hero", Json::object({{"machine", reference.preset}})}})}});
  }
  return take_profile(Spec::from_json(std::move(document), name), {.actor = "hero", .threads = 1});
}

/// The steady gravity, in body heights, that would give a jump of this height and air time.
double pull(const Profile& profile) {
  const double time = profile[Figure::air_time];
  return 8 * profile[Figure::jump_height] / profile.body_height / (time * time);
}

}  // namespace

std::vector<Profile> reference_profiles(const Profile& profile, int threads) {
  const std::vector<Reference> references = references_for(profile);
  std::vector<Profile> profiles;
  ThreadPool(threads).map<Profile>(
      std::ssize(references),
      [&](std::int64_t i) {
        return profile_of(references[static_cast<std::size_t>(i)], profile.dims);
      },
      [&](std::int64_t /*index*/, Profile& made) {
        profiles.push_back(std::move(made));
        return true;
      });
  return profiles;
}

double relative_figure(const Profile& profile, Figure figure) {
  const std::string_view unit = name_of(figure).unit;
  if (unit.starts_with("length")) return profile[figure] / profile.body_height;
  return profile[figure] * (unit == "s" ? kUsualHz : unit == "frames" ? kUsualHz / profile.hz : 1);
}

std::string_view relative_unit(Figure figure) {
  const std::string_view unit = name_of(figure).unit;
  return unit == "length"     ? "bodies"
         : unit == "length/s" ? "bodies/s"
         : unit.empty()       ? ""
                              : "frames";
}

std::vector<std::string> verdicts(const Profile& profile, const Profile& other,
                                  const std::string& other_name) {
  std::vector<std::string> lines;
  // Differences of under a tenth, or under two frames, are hardly felt.
  const auto judge = [&](double own, double theirs, double least, std::string_view more,
                         std::string_view less, std::string_view what) {
    if (!(std::abs(own - theirs) > std::max(0.1 * std::max(own, theirs), least))) return;
    std::string figure = fmt::format(fmt::runtime(what), own);
    if (figure.ends_with(" 1 frames")) figure.pop_back();
    lines.push_back(fmt::format("{} than {}: {}, against {:.3g}.", own > theirs ? more : less,
                                other_name, figure, theirs));
  };
  const auto by = [&](Figure figure, std::string_view more, std::string_view less,
                      std::string_view what) {
    judge(relative_figure(profile, figure), relative_figure(other, figure),
          name_of(figure).unit == "s" ? 1.9 : 0, more, less, what);
  };
  judge(pull(profile), pull(other), 0, "Heavier", "Floatier",
        "its jump is pulled down by {:.3g} bodies/s^2");
  by(Figure::jump_height, "Jumps higher", "Jumps lower", "{:.3g} bodies");
  by(Figure::top_speed, "Faster", "Slower", "{:.3g} bodies/s");
  by(Figure::time_to_top_speed, "Slower to start", "Quicker to start", "top speed on frame {:.3g}");
  by(Figure::stopping_time, "More slippery", "Stops more sharply", "at rest on frame {:.3g}");
  const auto slack = [](const Profile& of) {
    return relative_figure(of, Figure::coyote_time) + relative_figure(of, Figure::jump_buffer);
  };
  judge(slack(profile), slack(other), 1.9, "More forgiving", "Less forgiving",
        "{:.3g} frames of coyote time and buffer");
  return lines;
}

}  // namespace feelbench
