#pragma once

#include <string>
#include <vector>

#include "feelbench/scenario/spec.hpp"

namespace feelbench::reach {

/// One level of a project, and where the actor starts in it.
struct ProjectLevel {
  std::string title{};
  std::string file{};   ///< Absolute.
  std::string name{};   ///< Empty if the file has one level.
  Json position{};      ///< Null to keep the scenario's.
  std::string start{};  ///< Why it starts there, for a reader.
};

/// The levels that `patterns` name: those of the scenario's own project by name, level files,
/// folders of them, or a Tiled world. "*" is all of its project or, for a lone map, of its folder.
std::vector<ProjectLevel> find_levels(const Spec& spec, const std::vector<SourceText>& patterns);

/// Chooses the actor's start, unless the level is the scenario's own.
void choose_start(ProjectLevel& level, const Spec& spec, const std::string& actor);

Spec in_level(const Spec& spec, const ProjectLevel& level, const std::string& actor);

}  // namespace feelbench::reach
