#include "feelbench/scenario/audit_settings.hpp"

#include <algorithm>

namespace feelbench {

void AuditSettings::declare_accepted(const std::string& owner, Fields& audit) {
  const auto named = [&](Setting& names) {
    std::vector<SourceText> kinds;
    names.texts(kinds);
    for (const SourceText& kind : kinds) {
      const auto* const found = std::find(kFlawNames.begin(), kFlawNames.end(), kind.text);
      if (found == kFlawNames.end()) {
        fail(kind.place, "there is no kind of finding '{}'{}", kind.text,
             suggest(kind.text, {kFlawNames.begin(), kFlawNames.end()}));
      }
      accepted_[{owner, static_cast<Flaw>(found - kFlawNames.begin())}];
    }
  };
  const auto with_reasons = [&](Setting& object) {
    object.object([&](Fields& kinds) {
      for (std::size_t i = 0; i < kFlawNames.size(); ++i) {
        Setting reason = kinds.key(kFlawNames[i], "Why this kind is accepted.");
        if (reason.given()) reason.text(accepted_[{owner, static_cast<Flaw>(i)}]);
      }
    });
  };
  audit.key("accept", "Kinds of finding that are no failure: their names, or each with a reason.")
      .either({{Json::Kind::text, named},
               {Json::Kind::list, named},
               {Json::Kind::object, with_reasons}});
}

void AuditSettings::declare_actor(const std::string& name, Fields& actor) {
  actor.key("audit", "What `audit` accepts in this actor.").object([&](Fields& audit) {
    declare_accepted(name, audit);
  });
}

void AuditSettings::declare(Fields& scenario) {
  scenario.key("audit", "What `audit` tries, and what it accepts.").object([&](Fields& audit) {
    declare_accepted("", audit);
    Setting listed =
        audit.key("rates", "The frame rates that it tries; 30, 60, 144 and 240 unless given.");
    if (listed.given()) rates.clear();
    listed.list(
        [&](Setting& rate) { rate.number(rates.emplace_back(60), between(5, 2000, "Hz")); });
    listed.check(rates.size() <= 16, "is past the limit of 16 rates");
    std::sort(rates.begin(), rates.end());
    audit.key("jitter", "The jitter that it tries, as a share of a frame; 0 for none.")
        .number(jitter, between(0, 0.9));
    audit.key("hitch", "The length of the one long frame that it tries; 0 for none.")
        .number(hitch, between(0, 2, "s"));
    audit.key("tolerance", "How far paths may differ between rates, as a share of 3 s of travel.")
        .number(tolerance, between(0, 1));
    audit.key("near_miss", "A press is lost if it would have worked this much earlier or later.")
        .number(near_miss, between(0, 2, "s"));
    audit.key("trials", "Whether it also plays each actor that has controls in an arena.")
        .flag(trials);
  });
}

std::optional<std::string> AuditSettings::accepts(Flaw flaw, const std::string& subject) const {
  for (const std::string& owner : {subject, std::string()}) {
    if (const auto found = accepted_.find({owner, flaw}); found != accepted_.end())
      return found->second;
  }
  return std::nullopt;
}

}  // namespace feelbench
