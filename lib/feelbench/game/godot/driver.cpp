#include "feelbench/game/godot/driver.hpp"

#include <chrono>
#include <cstring>
#include <numeric>
#include <utility>

#include "feelbench/base/files.hpp"
#include "feelbench/game/engine_pool.hpp"
#include "feelbench/game/godot/engine.hpp"
#include "feelbench/game/godot/engine_log.hpp"
#include "feelbench/game/godot/importing.hpp"
#include "feelbench/game/progress.hpp"

namespace feelbench::godot {
namespace {

/// Godot keeps some of each run's scripts and resources, so a process that has grown is replaced.
constexpr double kMostGrowth = 256 << 20;
/// Starting the engine and loading a scene may take this many times as long as a frame may.
constexpr double kLoadingAllowance = 3;

bool is_never_written(std::string_view file) {
  return file.starts_with(".godot/") || is_importable(file);
}

class Driver final : public EngineProcess {
 public:
  Driver(std::shared_ptr<const Project> project, std::int64_t hz)
      : project_(std::move(project)), workspace_(project_->mirror(), is_never_written), hz_(hz) {}

  [[nodiscard]] bool is_reusable() const override { return reusable_; }

  /// `asked` has the same files as its own project, but may spell their folder otherwise.
  DriverAnswer run(const Project& asked, const Json& job, FileEdits edits, double patience) {
    reusable_ = false;
    const std::filesystem::path& folder = workspace_.folder();
    const std::string& scene = job.at("scene").text();
    if (process_) wait_until_cleared(EngineLog(asked, scene), patience);
    workspace_.prepare(project_->playable_with(std::move(edits)), project_->may_write());
    forget_saved_games();
    write_bytes(folder / "job.json", job.dump());
    if (!process_) {
      start();
      note_saves_folder(wait_for_answer(EngineLog(asked, scene), 0, patience));
    }
    process_->write("play\n");
    wait_for_answer(EngineLog(asked, scene), job.at("frames").integer(), patience);

    const std::filesystem::path result = folder / "result.json";
    DriverAnswer answer{Json::parse(read_bytes(result), platform::to_text(result)), {}};
    const std::string bytes = read_bytes(folder / "rows.bin");
    answer.rows.resize(bytes.size() / sizeof(double));
    if (!answer.rows.empty())
      std::memcpy(answer.rows.data(), bytes.data(), answer.rows.size() * sizeof(double));

    const double memory = answer.result.at("memory").number();
    if (first_memory_ == 0) first_memory_ = memory;
    // At another rate than the physics', Godot's clock carries a remainder from run to run.
    reusable_ = job.at("physics_hz").integer() == hz_ && memory < first_memory_ + kMostGrowth &&
                answer.result.at("is_clean").flag();
    return answer;
  }

 private:
  void start() {
    // The debugger stops the game at its first error, and can say where one hangs.
    process_ =
        start_engine(project_->engine(),
                     {"--debug", "--fixed-fps", std::to_string(hz_), "--path",
                      platform::to_text(workspace_.project()), "--script",
                      "res://.feelbench/main.gd", "--", platform::to_text(workspace_.folder())},
                     workspace_.folder());
  }

  /// Drops the process if the last run's scripts fail as they are taken apart.
  void wait_until_cleared(EngineLog log, double patience) {
    try {
      wait_for_answer(std::move(log), 0, patience);
    } catch (const Error&) {
      process_.reset();
      printed_.clear();
    }
  }

  /// The folder `user://` itself must stay, as only a new process would make it again.
  void forget_saved_games() const {
    namespace fs = std::filesystem;
    if (!process_) fs::remove_all(workspace_.folder() / "home");
    if (saves_.empty()) return;
    fs::remove_all(saves_);
    fs::create_directories(saves_);
  }

  /// Fails unless the engine has heeded the variables that move it.
  void note_saves_folder(const std::string& folder) {
    saves_ = std::filesystem::weakly_canonical(platform::to_path(folder));
    if (!platform::to_text(saves_).starts_with(platform::to_text(workspace_.folder() / "home")))
      fail({}, "{} keeps saved games in {}, where a run could change them", project_->engine(),
           folder);
  }

  std::string wait_for_answer(EngineLog log, std::int64_t frames, double patience) {
    using Timer = std::chrono::steady_clock;
    constexpr std::chrono::milliseconds kGlance{100};
    Progress progress("playing " + project_->folder());
    Timer::time_point heard = Timer::now();
    double allowed = 0;
    for (log.take(printed_); !log.is_done();) {
      if (!process_->read(printed_, kGlance)) log.fail_as_ended(printed_, process_->finish());
      if (log.take(printed_)) heard = Timer::now();
      const double silence = std::chrono::duration<double>(Timer::now() - heard).count();
      if (allowed > 0) {
        if (silence > allowed + 2) log.fail_as_hung();
      } else if (silence > patience * (log.frame() < 0 ? kLoadingAllowance : 1)) {
        allowed = silence;
        log.expect_interruption(silence);
        process_->interrupt();
      }
      progress.tick(log.frame() < 0 ? "loading"
                                    : fmt::format("frame {} of {}", log.frame(), frames));
    }
    return log.answer();
  }

  std::shared_ptr<const Project> project_;
  Workspace workspace_;
  std::int64_t hz_;
  std::unique_ptr<platform::ChildProcess> process_;
  std::string printed_;  ///< What has not been read as whole lines yet.
  std::filesystem::path saves_;
  bool reusable_ = false;
  double first_memory_ = 0;
};

Json list_of_paths(const std::vector<std::string>& paths) {
  Json list = Json::list();
  for (const std::string& path : paths) list.push(path);
  return list;
}

}  // namespace

DriverAnswer run_job(const std::shared_ptr<const Project>& project, Json job, FileEdits edits,
                     double patience) {
  const std::int64_t hz = job.at("hz").integer();
  const std::int64_t physics_hz = job.at("physics_hz").integer();
  // A run starts where a frame and a physics step start together.
  job["period"] = hz / std::gcd(hz, physics_hz);
  job["files"] = list_of_paths(project->changeable());
  job["unruly"] = list_of_paths(project->unruly());
  job["assets"] = list_of_paths(project->assets());
  const std::string key = fmt::format("{} {} {} {}", platform::to_text(project->mirror().home()),
                                      project->fingerprint(), hz, physics_hz);
  DriverAnswer answer;
  with_engine(
      key,
      [&]() -> std::unique_ptr<EngineProcess> { return std::make_unique<Driver>(project, hz); },
      [&](EngineProcess& process) {
        answer = static_cast<Driver&>(process).run(*project, job, std::move(edits), patience);
      });
  return answer;
}

}  // namespace feelbench::godot
