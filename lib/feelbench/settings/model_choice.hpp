#pragma once

#include <memory>
#include <string_view>
#include "feelbench/settings/settings.hpp"

namespace feelbench {

/// The algorithm that an object's key `model` picked.
template <class Base>
struct ModelChoice {
  /// Declares `model`, and the keys of the one of `Kinds` that it names. Each derives from `Base`,
  /// and has a `kName`, a `kMeaning` and a `declare`. Without a `fallback` the key is required.
  template <class... Kinds>
  void declare(Fields& fields, std::string_view fallback = {}) {
    fields.model({{Kinds::kName, Kinds::kMeaning, Maker<Kinds>{*this}}...}, fallback);
  }

  std::unique_ptr<Base> model;
  std::string_view name = "none";

 private:
  template <class Kind>
  struct Maker {
    void operator()(Fields& fields) const {
      choice.model = std::make_unique<Kind>();
      choice.name = Kind::kName;
      choice.model->declare(fields);
    }

    ModelChoice& choice;
  };
};

}  // namespace feelbench
