#include "feelbench/scenario/misspelt_names.hpp"

#include <algorithm>
#include <map>

#include "feelbench/base/spelling.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/kernel/input.hpp"
#include "feelbench/script/references.hpp"
#include "feelbench/script/syntax.hpp"
#include "feelbench/settings/document.hpp"

namespace feelbench {
namespace {

using Written = std::vector<SourceText>;

const Json* given_in(const Json* owner, std::string_view key) {
  return owner == nullptr ? nullptr : find_given(*owner, key);
}

std::span<const Json::Member> members_in(const Json* owner, std::string_view key) {
  const Json* table = given_in(owner, key);
  if (table == nullptr || !table->is_object()) return {};
  return table->members();
}

/// A value that is no list stands for a list of itself.
std::span<const Json> items_in(const Json* owner, std::string_view key) {
  const Json* value = given_in(owner, key);
  if (value == nullptr) return {};
  return value->is_list() ? std::span(value->items()) : std::span(value, 1);
}

Written keys_in(const Json* owner, std::string_view key) {
  Written keys;
  for (const Json::Member& member : members_in(owner, key)) {
    if (!member.value.is_null()) keys.push_back({member.key, member.place});
  }
  return keys;
}

std::string_view last_part(std::string_view name) { return name.substr(name.rfind('.') + 1); }

/// An event's name, and each prefix by which a transition can listen for it.
void add_prefixes(NameViews& names, std::string_view event) {
  while (names.insert(event).second) event = event.substr(0, event.rfind('.'));
}

std::string letters_of(std::string_view name) {
  std::string letters = lower_case(name);
  std::erase_if(letters, [](char letter) { return letter == '_' || letter == '-'; });
  return letters;
}

/// A chart from an SCXML editor talks to a program that we do not see: it sends events that it does
/// not listen for, and the reverse. So its own names are no typos of each other.
bool is_in_editors_chart(const Json* actor, const SourceText& name) {
  const Json* model = given_in(given_in(given_in(actor, "machine"), "scxml"), "datamodel");
  return model != nullptr && model->place.file && name.place.file &&
         *model->place.file == *name.place.file;
}

class NameChecker {
 public:
  NameChecker(Builder& builder, const ModelSource& source)
      : model_(builder.model()), source_(source), touched_(model_.layout.initial().slots.size()) {
    for (const Json::Member& actor : members_in(&source.document, "actors"))
      actors_[actor.key].entry = &actor.value;
    for (const auto& script : builder.globals().compiled()) {
      Owner& owner = script->owner.empty() ? scenario_ : actors_[script->owner];
      for (const std::string& name : script->pruned_names) pruned_.insert({name, last_part(name)});
      script::for_each_reference(script->statements,
                                 [&](const script::Reference& found) { note(owner, found); });
    }
  }

  void check_all() {
    // A real game reads parameters and inputs where no script shows it, and checks those itself.
    const bool has_game = find_given(source_.document, "game") != nullptr;
    if (!has_game && find_given(source_.document, "twin") == nullptr) check_values();
    check_tags();
    check_classes();
    for (const auto& actor : model_.actors) {
      if (actor->playback) continue;
      const Owner& owner = actors_[actor->name];
      if (!has_game || given_in(owner.entry, "machine") != nullptr) check_inputs(*actor, owner);
      check_events(actor->machine, owner);
      check_machine(actor->machine.chart(), owner);
    }
  }

 private:
  /// An actor, or the scenario, and what its lines name.
  struct Owner {
    const Json* entry = nullptr;
    NameViews called;  ///< Routines, clips and shots.
    Written raised;
  };

  void note(Owner& owner, const script::Reference& reference) {
    const script::Node& node = reference.node;
    const SourceText& line = reference.statement.line;
    const std::string_view kind = reference.kind;
    if (kind == "value") {
      for (int i = 0; i < node.value.size; ++i) touched_[node.value.slots[i]] = true;
    } else if (node.local) {
      if (reference.statement.kind == script::Statement::Kind::let && node.assigned)
        check_local(owner, node, line);
    } else if (kind == "clip" || kind == "shot" || (node.host && !node.host->body.empty())) {
      owner.called.insert(node.text);
    } else if (kind == "tag") {
      tested_tags_.insert(last_part(node.text));
    } else if (kind == "event" || kind == "class") {
      (kind == "event" ? owner.raised : tested_classes_)
          .push_back({node.text, script::place_in(line, node.offset)});
    }
  }

  /// A machine cannot know the names of the scenarios that will use it, so it may hide those.
  void check_local(const Owner& owner, const script::Node& local, const SourceText& line) const {
    for (const auto table :
         {members_in(&source_.document, "params"), members_in(owner.entry, "params"),
          members_in(given_in(owner.entry, "machine"), "params"),
          members_in(owner.entry, "vars")}) {
      const auto twin = std::ranges::find(table, local.text, &Json::Member::key);
      if (twin != table.end() && !twin->value.is_null() && twin->place.file == line.place.file) {
        script::fail_in(line, local.offset,
                        fmt::format("'{}' is already the name of another value", local.text));
      }
    }
  }

  /// A name in lines that this scenario rules out is in use, though not here.
  void check(Written written, const NameViews& used, const NameViews& meant, std::string_view cause,
             Typo least = Typo::likely) const {
    std::erase_if(written, [&](const SourceText& name) {
      return pruned_.contains(name.text) && !used.contains(name.text);
    });
    refuse_typos(written, used, meant, cause, least);
  }

  void check_values() const {
    NameViews parameters;
    NameViews variables;
    NameViews hit_data{"damage", "hitlag"};
    for (const Parameter& parameter : model_.parameters) {
      if (parameter.in_settings || touched_[parameter.slot])
        parameters.insert(last_part(parameter.name));
    }
    for (const Channel& channel : model_.layout.channels()) {
      const auto first = touched_.begin() + channel.slot;
      if (std::find(first, first + channel.size, true) == first + channel.size) continue;
      if (channel.use.user) variables.insert(last_part(channel.name));
      if (channel.name.find(".other.") != std::string::npos)
        hit_data.insert(last_part(channel.name));
    }
    const auto check_table = [&](const Json* owner, std::string_view key, const NameViews& own,
                                 const NameViews& others, std::string_view cause) {
      const auto is_used = [&](const Json::Member& member) { return own.contains(member.key); };
      if (std::ranges::all_of(members_in(owner, key), is_used)) return;
      check(keys_in(owner, key), own, own, cause);
      check(keys_in(owner, key), own, others, cause, Typo::sure);
    };
    constexpr std::string_view kUnread = "nothing reads the parameter";
    check_table(&source_.document, "params", parameters, variables, kUnread);
    for (const auto& [name, actor] : actors_) {
      for (const Json* owner : {actor.entry, given_in(actor.entry, "machine")})
        check_table(owner, "params", parameters, variables, kUnread);
      check_table(actor.entry, "vars", variables, parameters, "nothing uses the variable");
    }
    Written given;
    for (const auto& actor : model_.actors) {
      const auto add = [&](const std::vector<HitField>& data) {
        for (const HitField& field : data) given.push_back(field.name);
      };
      for (const Shot& shot : actor->machine.chart().shots) add(shot.data);
      for (const Clip& clip : actor->machine.chart().clips) {
        for (const ClipBox& box : clip.hitboxes) add(box.data);
      }
    }
    check(given, hit_data, hit_data, "nothing reads the hit's");
  }

  void check_tags() const {
    if (tested_tags_.empty()) return;
    Written tags;
    const auto add = [&](const Json& shape) {
      for (const Json& tag : items_in(&shape, "tags")) tags.push_back(tag.source());
    };
    for (const Json& solid : items_in(source_.world, "solids")) add(solid);
    for (const Json::Member& trigger : members_in(source_.world, "triggers")) add(trigger.value);
    check(tags, tested_tags_, tested_tags_, "no script tests the tag", Typo::sure);
  }

  void check_classes() {
    for (const std::string_view section : {"nodes", "stations"}) {
      for (const Json::Member& site : members_in(&source_.document, section)) {
        for (const Json& effect : items_in(&site.value, "effects")) add_class_keys(effect);
      }
    }
    NameViews classes{"default"};
    for (const auto& [name, actor] : actors_) {
      if (const Json* own = given_in(actor.entry, "class")) classes.insert(own->text());
    }
    check(tested_classes_, classes, classes, "no actor has the class");
  }

  /// An amount may be a table by class: that of `heal`, or that of each thing of another verb.
  void add_class_keys(const Json& effect) {
    for (const Json::Member& verb : effect.members()) {
      const auto add = [&](const Json& owner, const std::string& key) {
        std::ranges::copy(keys_in(&owner, key), std::back_inserter(tested_classes_));
      };
      if (verb.key == "heal") add(effect, verb.key);
      for (const Json::Member& thing : members_in(&effect, verb.key)) add(verb.value, thing.key);
    }
  }

  void check_inputs(const Actor& actor, const Owner& owner) const {
    Written set;
    Written never_set;
    NameViews read;
    NameViews working;
    for (const InputChannel& input : actor.input->channels()) {
      (input.set ? set : never_set).push_back({input.name, input.set_at});
      if (input.read) read.insert(input.name);
      if (input.read && input.set) working.insert(input.name);
    }
    const std::string unread = actor.name + " never reads the input";
    check(set, read, read, unread);
    check(set, read, {"go_to", "event"}, unread, Typo::sure);
    // A twin has `jump` beside its game's `Jump`.
    if (given_in(&source_.document, "twin") == nullptr)
      check(never_set, {}, working, "nothing sets the input", Typo::sure);
    Written shaped = keys_in(owner.entry, "shaping");
    for (SourceText& pattern : shaped) {
      const auto matches = [&](std::string_view name) {
        return matches_pattern(name, pattern.text);
      };
      if (std::ranges::any_of(read, matches)) pattern.text = *std::ranges::find_if(read, matches);
      std::erase(pattern.text, '*');
    }
    check(shaped, read, read, unread);
  }

  /// Machines often listen for events that only some scenarios send, and the reverse. So a typo
  /// must be a sure one, unless both ends are loose.
  void check_events(const Machine& machine, const Owner& owner) const {
    Written listened = machine.listened_events();
    if (listened.empty()) return;
    NameViews heard;
    for (SourceText& name : listened)
      heard.insert(name.text = std::string(event_prefix(name.text)));
    NameViews sent;
    for (const std::string& name : machine.event_names()) add_prefixes(sent, name);
    NameViews starved;
    std::ranges::set_difference(heard, sent, std::inserter(starved, starved.end()));

    Written unheard = keys_in(owner.entry, "events");
    unheard.insert(unheard.end(), owner.raised.begin(), owner.raised.end());
    for (const Json& change : items_in(owner.entry, "input")) {
      if (const Json* event = find_given(change, "event")) unheard.push_back(event->source());
    }
    for (const Clip& clip : machine.chart().clips) {
      for (const Cue& cue : clip.cues)
        unheard.insert(unheard.end(), cue.raised.begin(), cue.raised.end());
    }
    const auto is_editors = [&](const SourceText& name) {
      return is_in_editors_chart(owner.entry, name);
    };
    std::erase_if(unheard, is_editors);
    std::erase_if(unheard, [&](const SourceText& event) {
      NameViews prefixes;
      add_prefixes(prefixes, event.text);
      return std::ranges::any_of(prefixes, [&](std::string_view p) { return heard.contains(p); });
    });
    constexpr std::string_view kUnheard = "no transition listens for the event";
    check(unheard, {}, starved, kUnheard);
    // Dots put an event in a family, so `foobar` is sent beside `foo.bar` to show that it is not.
    std::erase_if(unheard, [&](const SourceText& event) {
      return std::ranges::any_of(heard, [&](std::string_view name) {
        std::string undotted(name);
        std::erase(undotted, '.');
        return undotted == event.text;
      });
    });
    check(unheard, {}, heard, kUnheard, Typo::sure);
    for (const SourceText& event : listened) {
      if (sent.contains(event.text)) continue;
      NameViews meant = sent;
      if (is_editors(event)) {
        // `lnaded` is still a slip, but `Landed` may be the other program's word.
        for (const SourceText& own : owner.raised) meant.erase(own.text);
        std::erase_if(meant, [&](std::string_view name) {
          return letters_of(name) == letters_of(event.text);
        });
      }
      check({event}, sent, meant, "nothing sends the event", Typo::sure);
    }
  }

  /// In a file that extends another, these would otherwise stand beside what they were to replace.
  void check_machine(const Chart& chart, const Owner& owner) const {
    const Json* machine = given_in(owner.entry, "machine");
    check(keys_in(machine, "routines"), owner.called, owner.called, "nothing calls the routine");
    check(keys_in(machine, "clips"), owner.called, owner.called, "nothing plays the clip");
    check(keys_in(machine, "shots"), owner.called, owner.called, "nothing fires the shot");
    std::vector<bool> entered(chart.states.size());
    const auto enter = [&](const ChartTransition& way) {
      for (StateId id : way.targets) {
        for (; id != kRootState && !entered[id]; id = chart.states[id].parent) entered[id] = true;
      }
    };
    std::ranges::for_each(chart.transitions, enter);
    std::ranges::for_each(chart.states, enter, &ChartState::initial);
    if (std::ranges::count(entered, false) <= 1) return;
    Written states;
    NameViews used;
    for (StateId id = 1; id < entered.size(); ++id) {
      const ChartState& state = chart.states[id];
      if (!is_in_editors_chart(owner.entry, state.id)) states.push_back(state.id);
      if (entered[id] || chart.states[state.parent].type == StateType::parallel)
        used.insert(state.id.text);
    }
    check(states, used, used, "nothing leads to the state");
  }

  const Model& model_;
  const ModelSource& source_;
  std::vector<bool> touched_;  ///< By slot: whether any script reads or assigns it.
  Owner scenario_;
  std::map<std::string_view, Owner> actors_;
  NameViews pruned_;
  NameViews tested_tags_;
  Written tested_classes_;
};

}  // namespace

void refuse_misspelt_names(Builder& builder, const ModelSource& source) {
  NameChecker(builder, source).check_all();
}

}  // namespace feelbench
