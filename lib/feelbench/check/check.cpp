#include "feelbench/check/check.hpp"

#include <array>

#include "feelbench/check/golden.hpp"
#include "feelbench/kernel/model.hpp"

namespace feelbench {
namespace {

using CheckStatus = CheckResult::Status;

/// One run of a scenario, against its golden files, its expectations and its goals.
class ScenarioCheck {
 public:
  ScenarioCheck(const std::string& path, const CheckOptions& options, Coverage& coverage)
      : options_(options),
        spec_(Spec::load(path)),
        setup_(spec_.bind()),
        coverage_(coverage, *setup_.model),
        result_{.path = path, .warnings = setup_.model->warnings} {}

  CheckResult perform() {
    const std::string golden = golden_path(result_.path, kGoldenTrace);
    const bool stored = exists(platform::to_path(golden));
    const bool wanted = setup_.model->golden;
    if (wanted && options_.update) {
      update();
    } else if (wanted && stored) {
      compare();
    } else {
      if (wanted)
        add({fmt::format("the golden trace {} is missing; `check --update` writes it", golden)});
      if (stored)
        result_.warnings.push_back(fmt::format("{} is not compared, as `golden` is false", golden));
      judge(run(setup_, {&coverage_}));
    }
    if (!result_.lines.empty()) result_.status = CheckStatus::failed;
    return result_;
  }

 private:
  void add(const std::vector<std::string>& lines) {
    result_.lines.insert(result_.lines.end(), lines.begin(), lines.end());
  }

  void judge(const RunResult& measured) {
    for (const ExpectResult& expectation : measured.expect) {
      if (expectation.passed) continue;
      add({"expected " + expectation.text});
      if (!expectation.detail.empty()) add({"  " + expectation.detail});
    }
    add(options_.check_goals(spec_));
  }

  void update() {
    GoldenWriter golden(result_.path, *setup_.model);
    const RunResult measured = run(setup_, {&coverage_, &golden});
    judge(measured);
    if (!result_.lines.empty()) return add({"the golden files are not updated while this fails"});
    golden.commit(measured);
    result_.status = CheckStatus::updated;
  }

  void compare() {
    GoldenComparison golden(result_.path, *setup_.model, options_.tolerance);
    const RunResult measured = run(setup_, {&coverage_, &golden});
    const TraceDifference difference = golden.trace_difference();
    if (difference.first_frame) result_.difference = difference.to_json();
    add(difference.to_lines());
    add(golden.measure_differences(measured));
    judge(measured);
  }

  const CheckOptions& options_;
  Spec spec_;
  Setup setup_;
  CoverageObserver coverage_;
  CheckResult result_;
};

CheckResult unchecked(const CheckTarget& target, CheckStatus status, std::string_view reason) {
  CheckResult result;
  result.path = target.path;
  result.status = status;
  result.lines.emplace_back(reason);
  return result;
}

}  // namespace

std::string_view CheckResult::status_name() const {
  constexpr std::array kNames{"passed", "updated", "skipped", "failed", "error"};
  return kNames.at(static_cast<std::size_t>(status));
}

CheckResult check_target(const CheckTarget& target, const CheckOptions& options,
                         Coverage& coverage) try {
  using Kind = CheckTarget::Kind;
  if (target.kind == Kind::part)
    return unchecked(target, CheckStatus::skipped, "not a whole scenario");
  if (target.kind == Kind::orphan) {
    return unchecked(target, CheckStatus::failed,
                     "this golden file has no scenario; restore that, or delete its golden files");
  }
  if (target.kind == Kind::broken_link) {
    fail(Place::in(target.path), "this link leads nowhere, so what it held cannot be checked");
  }
  return ScenarioCheck(target.path, options, coverage).perform();
} catch (const Error& error) {
  return unchecked(target, CheckStatus::error, error.what());
}

}  // namespace feelbench
