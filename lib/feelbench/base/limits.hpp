#pragma once

#include <cstdint>

/// Input past one of these is refused at once. docs/limits.md lists them for users.
namespace feelbench::limits {

inline constexpr std::int64_t kFileBytes = 256LL << 20;
inline constexpr std::int64_t kLines = 16'000'000;
inline constexpr int kColumns = 1'000'000;
inline constexpr std::int64_t kJsonValues = 4'000'000;
inline constexpr int kNesting = 128;
inline constexpr int kExpressionDepth = 200;
inline constexpr int kScriptInstructions = 1'000'000;
inline constexpr int kLocals = 1'000;
inline constexpr int kLoopTurns = 100'000;
inline constexpr int kArrayItems = 1'024;
inline constexpr int kRecursion = 64;
inline constexpr int kRecursiveSlots = 1'024;
inline constexpr std::int64_t kRoutineBytes = 4LL << 20;
inline constexpr std::int64_t kFrames = 1'000'000'000;
inline constexpr int kFixedStepsPerFrame = 10'000;
inline constexpr int kHitches = 1'000;
inline constexpr int kInputs = 1'000;
inline constexpr int kRevisions = 256;
inline constexpr int kActors = 10'000;
inline constexpr std::int64_t kMachineBytes = 1LL << 30;
inline constexpr std::int64_t kCells = 1LL << 26;
inline constexpr std::int64_t kUnpackedLayerBytes = 256LL << 20;
inline constexpr std::int64_t kLevelShapes = 1'000'000;
inline constexpr std::int64_t kTriangles = 4'000'000;
inline constexpr int kPolygonPoints = 2'000;
inline constexpr std::int64_t kStateBytes = 1LL << 30;
inline constexpr std::int64_t kKeptValues = 1LL << 27;
inline constexpr std::int64_t kSweepRuns = 100'000'000;
inline constexpr std::int64_t kProjectFiles = 500'000;
inline constexpr std::int64_t kGameFrames = 1'000'000;

}  // namespace feelbench::limits
