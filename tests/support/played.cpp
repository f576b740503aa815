#include "support/played.hpp"

#include "feelbench/kernel/model.hpp"

namespace feelbench::test {

Spec spec_of(std::string_view json) {
  return Spec::from_json(Json::parse(json, "test.json"), "test.json");
}

Played::Played(const Spec& spec, const std::vector<Override>& overrides)
    : setup(spec.bind(overrides)) {
  RowCallback keep([&](const State& state) { rows.push_back(state); });
  result = run(setup, {&keep});
}

std::vector<double> Played::column(std::string_view name) const {
  const Slot slot = find_column(all_columns(setup.model->layout), name).slot;
  std::vector<double> values;
  values.reserve(rows.size());
  for (const State& row : rows) values.push_back(row[slot]);
  return values;
}

std::vector<std::string> Played::texts(std::string_view name) const {
  const Channel* channel = find_column(all_columns(setup.model->layout), name).channel;
  std::vector<std::string> values;
  for (const State& row : rows) channel->text(row, values.emplace_back());
  return values;
}

}  // namespace feelbench::test
