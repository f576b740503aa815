#include <cstdlib>
#include <new>

#include "feelbench/api/results.hpp"
#include "feelbench/check/discovery.hpp"
#include "feelbench/kernel/model.hpp"
#include "feelbench/kernel/step.hpp"
#include "feelbench/scenario/spec.hpp"
#include "support/support.hpp"

namespace {
std::size_t allocations = 0;
}  // namespace

// Out of line, so that the compiler does not see `new` paired with `free`.
[[gnu::noinline]] void* operator new(std::size_t size) {
  ++allocations;
  if (void* memory = std::malloc(size)) return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  ++allocations;
  return std::malloc(size);
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept {
  std::free(memory);
}

namespace feelbench::test {
namespace {

constexpr std::int64_t kFramesTried = 3000;

/// Every scenario that the project ships, which between them use every system.
void for_each_shipped(FunctionRef<void(const Spec&)> test) {
  int tested = 0;
  for (const CheckTarget& target : find_check_targets({"scenarios"})) {
    const Spec spec = Spec::load(target.path);
    if (!spec.is_whole()) continue;
    SCOPED_TRACE(target.path);
    test(spec);
    ++tested;
  }
  EXPECT_GT(tested, 6);
}

TEST(Shipped, NoFrameAndNoRewindAllocates) {
  for_each_shipped([](const Spec& spec) {
    const Simulation first(spec, {});
    Simulation simulation = first;
    Simulation saved = first;
    const std::size_t before = allocations;
    while (!simulation.finished() && simulation.frame() < kFramesTried) simulation.step();
    saved = simulation;
    simulation = first;
    EXPECT_GT(before, 0);
    EXPECT_EQ(allocations, before);
  });
}

TEST(Shipped, ASimulationThatIsRewoundHasTheMeasuresOfAWholeRun) {
  for_each_shipped([](const Spec& spec) {
    const feelbench::Setup setup = spec.bind();
    const std::int64_t frames = setup.model->clock.frames();
    if (frames > kFramesTried) return;
    Simulation simulation(spec, {});
    simulation.advance(frames / 2);
    const Simulation saved = simulation;
    const auto halfway = simulation.measures();
    simulation.advance(frames / 3);
    simulation = saved;
    EXPECT_EQ(simulation.measures(), halfway);
    while (!simulation.finished()) simulation.step();
    EXPECT_EQ(simulation.measures(), outcome_of(run(setup)).measures);
  });
}

TEST(Shipped, AnExpressionSeesTheRowOfTheSimulation) {
  for_each_shipped([](const Spec& spec) {
    Simulation simulation(spec, {});
    simulation.advance(std::min<std::int64_t>(spec.bind().model->clock.frames(), 50));
    const std::string channel = spec.bind().model->actors.back()->name + ".pos";
    EXPECT_EQ(simulation.evaluate(channel + " * 1"), simulation.value(channel));
  });
}

TEST(Shipped, AStateCopiedAtAnyFrameResumesToTheSameEnd) {
  for_each_shipped([](const Spec& spec) {
    const feelbench::Setup setup = spec.bind();
    const Model& model = *setup.model;
    State relayed = setup.start;
    // A detour shows up anything that a step leaves outside the state.
    while (relayed.moment.frame < std::min(model.clock.frames(), kFramesTried)) {
      const State saved = relayed;
      step(model, relayed);
      step(model, relayed);
      relayed = saved;
      step(model, relayed);
    }
    State fresh = setup.start;
    while (fresh.moment.frame < relayed.moment.frame) step(model, fresh);
    for (const Column& column : all_columns(model.layout)) {
      if (column.is_text()) continue;
      ASSERT_EQ(relayed[column.slot], fresh[column.slot]) << column.name;
    }
  });
}

}  // namespace
}  // namespace feelbench::test
