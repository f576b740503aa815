#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "feelbench/kernel/actor_scripts.hpp"

namespace feelbench {

/// All that a user's model sees of the thing that it smooths.
struct ModelView {
  struct Entry {
    std::string name;
    script::Symbol symbol;
  };
  /// A function of one number.
  struct Query {
    script::Signature signature;
    std::function<void(State&, double argument, const script::Value& result, const Place&)> answer;
    script::Value result{};  ///< Where a foreign function gets its answer.
  };

  std::string owner;
  Place place;
  std::vector<Entry> values;  ///< `pos` is the first.
  std::vector<Query> queries;
};

/// A model in the language that embeds the library. It does one frame, and may allocate.
using ForeignFunction = std::function<void(const ModelView&, State&)>;
/// Sets how the name in a `function` model is found. Until then, such models are refused.
void set_foreign_finder(ForeignFunction (*find)(const SourceText& name));

/// Scratch slots for a result as a signature writes it: "number", or "{time, pos: vector}".
script::Value make_result(Layout& layout, std::string_view type);

/// A smoothing model that the user wrote, as script lines or as a foreign function. Its variables
/// are in the state, so it rewinds and sweeps as a built-in one does.
class UserModel {
 public:
  void declare_script(Fields& smoothing);
  void declare_receive(Fields& smoothing);
  void declare_function(Fields& smoothing);

  /// Whether its lines assign a name, or read a record's part. For what must be known before
  /// they are compiled.
  [[nodiscard]] bool assigns(std::string_view name) const;
  [[nodiscard]] bool reads_part(std::string_view part) const;

  /// Offers a value, before `allocate`.
  void offer(std::string name, script::Value value, bool writable = false);
  void offer(ModelView::Query query) { view_.queries.push_back(std::move(query)); }
  /// Makes the channels OWNER.VARIABLE. The owner's own must exist by now.
  void allocate(Layout& layout, const std::string& owner);
  /// `received` is what the lines of `receive` know by that name.
  void link(Builder& builder, const script::Scope& outer, const script::Value& received = {});

  /// Gives the variables their first values, and runs the lines of `start`.
  void start(State& state) const;
  void receive(State& state) const { receive_.run(state); }
  void update(State& state) const;

 private:
  using Variable = ActorScripts::Variable;

  void declare_variables(Fields& smoothing);
  [[nodiscard]] bool any_statement(FunctionRef<bool(const script::Statement&)> test) const;

  ModelView view_;
  std::vector<Variable> variables_;
  std::vector<VecSlot> variable_slots_;
  std::vector<SourceText> start_lines_;
  std::vector<SourceText> receive_lines_;
  std::vector<SourceText> update_lines_;
  std::optional<SourceText> function_name_;
  script::Program start_;
  script::Program receive_;
  script::Program update_;
  ForeignFunction function_;
};

}  // namespace feelbench
