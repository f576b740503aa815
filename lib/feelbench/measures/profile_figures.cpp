#include "feelbench/measures/profile_figures.hpp"

#include "feelbench/base/text.hpp"

namespace feelbench {

std::string ProfileMeasure::name() const {
  return fmt::format("{}{}{}", actor, kProfileInfix, name_of(figure).name);
}

std::vector<ProfileMeasure> match_profile_measures(const SourceText& pattern,
                                                   const std::vector<std::string>& actors) {
  std::vector<ProfileMeasure> matches;
  std::vector<std::string> known;
  for (const std::string& actor : actors) {
    for (std::size_t i = 0; i < kFigures.size(); ++i) {
      const ProfileMeasure measure{actor, static_cast<Figure>(i)};
      known.push_back(measure.name());
      if (matches_pattern(known.back(), pattern.text)) matches.push_back(measure);
    }
  }
  if (matches.empty())
    fail(pattern.place, "there is no measure '{}'{}", pattern.text, suggest(pattern.text, known));
  return matches;
}

}  // namespace feelbench
