#include "feelbench/game/unity/host.hpp"

#include <chrono>
#include <cstring>
#include <utility>

#include "feelbench/base/text.hpp"
#include "feelbench/game/engine_pool.hpp"
#include "feelbench/game/game.hpp"
#include "feelbench/game/progress.hpp"

namespace feelbench::unity {
namespace {

constexpr std::string_view kMark = "#feelbench ";
/// A host that is alive speaks twice a second, and itself ends a script that hangs.
constexpr std::chrono::seconds kLongestSilence{60};

class Host final : public EngineProcess {
 public:
  explicit Host(std::shared_ptr<const Project> project)
      : project_(std::move(project)),
        workspace_(project_->mirror(), [](std::string_view) { return false; }) {
    const std::filesystem::path& folder = workspace_.folder();
    write_bytes(folder / "project.json", project_->describe().dump());
    const Dotnet& dotnet = project_->dotnet();
    process_ = std::make_unique<platform::ChildProcess>(
        std::vector{dotnet.program, platform::to_text(dotnet.built / "UnityEngine.dll"),
                    platform::to_text(folder)},
        Dotnet::variables(folder));
  }

  [[nodiscard]] bool is_reusable() const override { return reusable_; }

  HostAnswer run(const Json& job) {
    reusable_ = false;
    const std::filesystem::path& folder = workspace_.folder();
    write_bytes(folder / "job.json", job.dump());
    process_->write("play\n");
    wait_for_answer();
    const std::filesystem::path result = folder / "result.json";
    HostAnswer answer{Json::parse(read_bytes(result), platform::to_text(result)), {}};
    reusable_ = answer.result.at("is_clean").flag();
    if (const Json* error = answer.result.find("error")) {
      if (answer.result.at("is_over").flag()) throw GameOver(error->text());
      throw Error(error->text());
    }
    const std::string bytes = read_bytes(folder / "rows.bin");
    answer.rows.resize(bytes.size() / sizeof(double));
    if (!answer.rows.empty())
      std::memcpy(answer.rows.data(), bytes.data(), answer.rows.size() * sizeof(double));
    return answer;
  }

 private:
  void wait_for_answer() {
    using Timer = std::chrono::steady_clock;
    Progress progress("playing " + project_->folder());
    std::string printed;
    std::string doing;
    std::string rest;  ///< What .NET itself prints as it dies.
    for (Timer::time_point heard = Timer::now(); Timer::now() - heard < kLongestSilence;) {
      const bool is_alive = process_->read(printed, std::chrono::milliseconds(100));
      for (std::size_t end = 0; (end = printed.find('\n')) != std::string::npos;
           printed.erase(0, end + 1)) {
        const std::string_view line = trim(std::string_view(printed).substr(0, end));
        if (line.starts_with(kMark)) {
          doing = line.substr(kMark.size());
          heard = Timer::now();
          if (doing == "done") return;
        } else if (rest.size() < 400 && line.find("-----") == std::string::npos) {
          rest += fmt::format(" {}", line);
        }
      }
      if (!is_alive) {
        fail(Place::in(project_->folder()), ".NET ended with status {}:{}", process_->finish(),
             rest);
      }
      progress.tick(doing);
    }
    fail(Place::in(project_->folder()), ".NET has stopped answering");
  }

  std::shared_ptr<const Project> project_;
  Workspace workspace_;
  std::unique_ptr<platform::ChildProcess> process_;
  bool reusable_ = false;
};

}  // namespace

HostAnswer run_job(const std::shared_ptr<const Project>& project, const Json& job) {
  const std::string key =
      fmt::format("unity {} {} {} {}", platform::to_text(project->mirror().home()),
                  project->folder(), project->stamp(), job.at("scene").text());
  HostAnswer answer;
  with_engine(
      key, [&]() -> std::unique_ptr<EngineProcess> { return std::make_unique<Host>(project); },
      [&](EngineProcess& process) { answer = static_cast<Host&>(process).run(job); });
  return answer;
}

}  // namespace feelbench::unity
