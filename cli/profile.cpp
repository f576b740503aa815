#include <memory>
#include <mutex>

#include "feelbench/profile/report.hpp"
#include "feelbench/scenario/overwrite.hpp"
#include "output.hpp"
#include "python.hpp"
#include "scenario_options.hpp"

namespace feelbench::cli {
namespace {

struct ProfileArguments : ScenarioArguments {
  std::optional<std::string> other;
  std::vector<std::string> after;
  std::optional<std::string> picture;
  ProfileOptions profile;
  std::int64_t threads = 0;
};

ProfileReport profile_versions(ProfileArguments arguments) {
  // The trials bring their own length, so the scenario needs none.
  arguments.assignments.emplace_back("clock.frames=0");
  const Spec spec = arguments.load().spec;
  std::optional<Spec> after;
  if (arguments.other || !arguments.after.empty()) {
    ProfileArguments changed = arguments;
    changed.scenario = arguments.other.value_or(arguments.scenario);
    changed.assignments.insert(changed.assignments.end(), arguments.after.begin(),
                               arguments.after.end());
    after = changed.load().spec;
  }
  // How many trials it takes depends on the actor, so the bar goes by the usual number.
  const int usual = after ? 70 : 35;
  Progress progress("trials");
  std::mutex mutex;
  int done = 0;
  ProfileOptions options = arguments.profile;
  options.threads = static_cast<int>(arguments.threads);
  options.on_trial = [&] {
    const std::lock_guard lock(mutex);
    ++done;
    progress.show(done, std::max(usual, done + 3));
  };
  return ProfileReport::of(spec, after ? &*after : nullptr, options);
}

int show_profile(const ProfileArguments& arguments) {
  check_may_replace(arguments.picture.value_or(""), arguments.force);
  const ProfileReport report = profile_versions(arguments);
  if (arguments.json) {
    print_json(report.to_json());
  } else {
    print(report.to_text());
  }
  return !arguments.picture || draw_picture(report.to_json(), *arguments.picture) ? kSuccess
                                                                                  : kBadInput;
}

}  // namespace

void add_profile_command(CLI::App& program) {
  const auto arguments = std::make_shared<ProfileArguments>();
  CLI::App& command = add_command(
      program, "profile", "Find the controls, play standard trials, and show how the player feels.",
      "feelbench profile scenarios/presets/platformer.json --after jump_height=3",
      [arguments] { return show_profile(*arguments); });
  arguments->add_to(command);
  command.add_option("other", arguments->other, "A later version, to compare with.");
  command.add_option("--after", arguments->after,
                     "NAME=VALUE: compare with the profile after this change.");
  command.add_option("--actor", arguments->profile.actor,
                     "Whose profile, if there are several players.");
  command
      .add_option("--picture,--out", arguments->picture,
                  "Draw it as .png, .svg or .pdf; needs Python.")
      ->check(check_picture_name);
  add_threads_option(command, arguments->threads);
  add_force_flag(command, arguments->force);
}

}  // namespace feelbench::cli
