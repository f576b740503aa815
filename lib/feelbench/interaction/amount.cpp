#include "feelbench/interaction/amount.hpp"

#include "feelbench/base/text.hpp"

namespace feelbench::interact {

Amount::Amount(const AmountDefinition& definition, Verb verb, const std::string& class_name,
               const script::Scope& scope) {
  const SourceText* written = &definition.otherwise;
  for (const AmountDefinition::ForClass& entry : definition.classes) {
    if (entry.name == class_name) written = &entry.amount;
  }
  if (const std::optional<double> number = parse_number(written->text)) {
    fixed_ = *number;
    if (verb != Verb::heal && fixed_ != whole_count(fixed_)) {
      fail(written->place, "the amount of {} must be a whole number from 0 to {}, but is {}",
           definition.of.text, kMostItems, written->text);
    }
  } else if (written->text == "all" && !scope.find(*written)) {
    if (verb != Verb::move && verb != Verb::craft) {
      fail(written->place, "only a move or a craft can have the amount \"all\"");
    }
    fixed_ = static_cast<double>(kMostItems);
  } else {
    computed_ = script::compile_expression(*written, scope);
  }
}

}  // namespace feelbench::interact
