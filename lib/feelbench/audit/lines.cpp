#include "feelbench/audit/lines.hpp"

#include <algorithm>
#include <set>

#include "feelbench/kernel/actor_scripts.hpp"
#include "feelbench/machine/parts.hpp"
#include "feelbench/script/references.hpp"
#include "feelbench/settings/document.hpp"

namespace feelbench::auditing {
namespace {

using Names = std::vector<std::string>;

struct Line : GameStatement {
  Names tests{};  ///< What the conditions around it read.
  StateId state = kRootState;
};

/// Whether two names are one, or one is a part of the other.
bool overlap(std::string_view a, std::string_view b) {
  if (a.size() > b.size()) std::swap(a, b);
  return b.starts_with(a) && (b.size() == a.size() || b[a.size()] == '.');
}

bool overlap(const Names& some, const Names& others) {
  return std::find_first_of(some.begin(), some.end(), others.begin(), others.end(),
                            [](const std::string& a, const std::string& b) {
                              return overlap(a, b);
                            }) != some.end();
}

bool steers_the_mover(std::string_view function) {
  return function.starts_with("add_force") || function == "add_impulse" || function == "move" ||
         function == "add_movement_input" || function == "move_and_collide";
}

/// `around` is what the statements share: their state, their phase and their conditions.
void add_lines(std::span<const script::Statement> statements, const Line& around,
               std::vector<Line>& lines, std::set<const script::Script*>& followed) {
  for (const script::Statement& statement : statements) {
    Line line = around;
    line.place = statement.line.place;
    script::for_each_reference({&statement, 1}, [&](const script::Reference& reference) {
      if (&reference.statement != &statement || reference.implied) return;
      const script::Node& node = reference.node;
      if (node.assigned) line.writes.push_back(node.text);
      if (reference.reads() || !statement.operation.empty()) line.reads.push_back(node.text);
      if (reference.kind != "function") return;
      if (steers_the_mover(node.text)) line.writes.emplace_back("vel");
      if (!node.host) return;
      add_lines(node.host->body, around, lines, followed);
      const script::Script* called =
          node.host->called != nullptr ? node.host->called->get() : nullptr;
      if (called != nullptr && followed.insert(called).second)
        add_lines(called->statements, around, lines, followed);
    });
    Line inner = around;
    inner.tests.insert(inner.tests.end(), line.reads.begin(), line.reads.end());
    lines.push_back(std::move(line));
    add_lines(statement.body, inner, lines, followed);
    add_lines(statement.otherwise, inner, lines, followed);
  }
}

std::vector<Line> lines_of(const Actor& actor) {
  const Machine::Parts& parts = actor.machine.parts();
  std::vector<Line> lines;
  const auto add = [&](const script::Program& program, StateId state, bool per_frame) {
    std::set<const script::Script*> followed;
    Line around;
    around.per_frame = per_frame;
    around.state = state;
    if (program.source) add_lines(program.source->statements, around, lines, followed);
  };
  for (StateId id = 0; id < parts.nodes.size(); ++id) {
    for (std::size_t list = 0; list < kActionLists.size(); ++list) {
      add(parts.programs[parts.nodes[id].lists.at(list)], id,
          kActionLists.at(list) == "update" || kActionLists.at(list) == "late_update");
    }
  }
  for (const Machine::Parts::Edge& edge : parts.edges) {
    add(parts.programs[edge.actions], edge.source, false);
    add(parts.expressions[edge.guard].program, edge.source, false);
  }
  for (const ActorScripts::EventRule& rule : actor.scripts->rules)
    add(rule.condition.program, kRootState, false);
  return lines;
}

/// For each line, through how many others it is linked to `names`, or -1. Links run from what a
/// line writes to the lines that read it: `backwards`, or the other way.
std::vector<int> links_to(const std::vector<Line>& lines, Names names, bool backwards) {
  std::vector<int> links(lines.size(), -1);
  for (int round = 0; !names.empty(); ++round) {
    Names next;
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const Line& line = lines[i];
      Names inputs = line.reads;
      inputs.insert(inputs.end(), line.tests.begin(), line.tests.end());
      if (links[i] >= 0 || !overlap(backwards ? line.writes : inputs, names)) continue;
      links[i] = round;
      const Names& onward = backwards ? inputs : line.writes;
      next.insert(next.end(), onward.begin(), onward.end());
    }
    names = std::move(next);
  }
  return links;
}

bool has_word(const Line& line, const std::string& word) {
  if (word == "=" || word == "+=") return overlap(line.writes, line.reads) == (word == "+=");
  if (word == "dt dt") return std::count(line.reads.begin(), line.reads.end(), "dt") > 1;
  return std::any_of(line.reads.begin(), line.reads.end(), [&](const std::string& name) {
    return name == word || name.ends_with("." + word);
  });
}

const Json& deepest(const Json& object, std::initializer_list<std::string_view> keys) {
  const Json* at = &object;
  for (const std::string_view key : keys) {
    const Json* inner = find_given(*at, key);
    if (inner == nullptr) break;
    at = inner;
  }
  return *at;
}

}  // namespace

std::vector<std::string> motion_along(std::string_view axes) {
  Names names;
  for (const char axis : axes) {
    for (const char* name : {"vel.", "pos."}) names.push_back(name + std::string(1, axis));
  }
  return names;
}

Place line_for(const AuditContext& audit, const Actor& actor, const Clue& clue) {
  std::vector<Line> lines;
  const bool in_game = is_games(audit.model(), actor);
  if (in_game) {
    for (GameStatement& each : audit.game()->statements()) lines.push_back({std::move(each)});
  } else {
    lines = lines_of(actor);
  }
  const std::vector<int> to_flaw = links_to(lines, clue.shows_in, true);
  const std::vector<int> from_cause = links_to(lines, clue.from, false);

  Place best = in_game ? Place{} : actor.place;
  std::optional<std::array<int, 5>> best_fit;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const Line& line = lines[i];
    if (to_flaw[i] < 0 && !(clue.shows_in.empty() && from_cause[i] == 0)) continue;
    const bool runs = !clue.state || line.state == kRootState || line.state == *clue.state ||
                      actor.machine.chart().contains(line.state, *clue.state);
    const auto words = std::count_if(clue.words.begin(), clue.words.end(),
                                     [&](const std::string& word) { return has_word(line, word); });
    const std::array<int, 5> fit{from_cause[i] >= 0 ? 1 : 0,
                                 runs && (line.per_frame || !clue.per_frame) ? 1 : 0,
                                 static_cast<int>(words), -from_cause[i], -to_flaw[i]};
    if (best_fit && fit <= *best_fit) continue;
    best_fit = fit;
    best = line.place;
  }
  return best;
}

Place setting_at(const AuditContext& audit, std::initializer_list<std::string_view> keys) {
  return deepest(audit.spec().document(), keys).place;
}

Place mover_setting(const AuditContext& audit, const Actor& actor, std::string_view key) {
  const Json& written = audit.spec().document().at("actors").at(actor.name);
  const Json& own = deepest(written, {"mover", key});
  const Json& machines = deepest(written, {"machine", "mover", key});
  return (&own == &written || (own.is_object() && !machines.is_object()) ? machines : own).place;
}

std::optional<Slot> mover_slot(const Model& model, const Actor& actor, std::string_view key) {
  const Channel* channel = model.layout.find(fmt::format("{}.mover.{}", actor.name, key));
  return channel != nullptr ? std::optional(channel->slot) : std::nullopt;
}

std::set<std::string> things_named_by(const Actor& actor) {
  std::set<std::string> things;
  for (const Line& line : lines_of(actor)) {
    for (const std::string& name : line.reads) things.insert(name.substr(0, name.find('.')));
  }
  things.erase(actor.name);
  return things;
}

}  // namespace feelbench::auditing
