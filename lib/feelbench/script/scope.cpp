#include "feelbench/script/scope.hpp"

namespace feelbench::script {
namespace {

Symbol symbol_of(const Channel& channel, bool owned, const SourceText& name) {
  if (channel.size == 0) {
    fail(name.place, "'{}' is text, which scripts cannot read; test a state with in_state(NAME)",
         name.text);
  }
  const Value value =
      channel.size == 1 ? Value::number(channel.slot) : Value::vector({channel.slot}, channel.size);
  return {value, owned && channel.use.writable, channel.use.written, channel.use.user,
          channel.use.whole};
}

}  // namespace

Scope::Scope(const Scope& parent, std::string owner)
    : layout_(parent.layout_), parent_(&parent), owner_(std::move(owner)) {}

void Scope::define(std::string name, Symbol symbol) {
  symbols_.insert_or_assign(std::move(name), std::move(symbol));
}

void Scope::watch(const Value& value, const AssignmentWatcher& watcher) {
  for (int i = 0; i < value.size; ++i) watchers_[value.slots[i]] = watcher;
}

const AssignmentWatcher* Scope::find_watcher(Slot slot) const {
  if (const auto found = watchers_.find(slot); found != watchers_.end()) return &found->second;
  return parent_ != nullptr ? parent_->find_watcher(slot) : nullptr;
}

void Scope::define_function(Signature signature, Binder bind) {
  define_function(std::string(signature.name()), {signature, std::move(bind), owner_});
}

void Scope::define_function(std::string name, Function function) {
  functions_.insert_or_assign(std::move(name), std::move(function));
}

void Scope::set_resolver(std::function<std::optional<Symbol>(const SourceText&)> resolver) {
  resolver_ = std::move(resolver);
}

std::optional<Symbol> Scope::find(const SourceText& name) const {
  // The user's names come first, so that a new built-in one breaks no file.
  for (const bool users : {true, false}) {
    for (const Scope* scope = this; scope != nullptr; scope = scope->parent_) {
      if (auto made = !users && scope->resolver_ ? scope->resolver_(name) : std::nullopt)
        return made;
      const Channel* own =
          scope->owner_.empty() ? nullptr : layout_->find(scope->owner_ + "." + name.text);
      if (own != nullptr && own->use.user == users) return symbol_of(*own, true, name);
      const auto defined = scope->symbols_.find(name.text);
      if (defined != scope->symbols_.end() && defined->second.user == users) return defined->second;
    }
  }
  const Channel* channel = layout_->find(name.text);
  if (channel == nullptr) return std::nullopt;
  return symbol_of(*channel, !owner_.empty() && name.text.starts_with(owner_ + "."), name);
}

const Function* Scope::find_function(std::string_view name) const {
  const auto defined = functions_.find(name);
  if (defined != functions_.end()) return &defined->second;
  return parent_ != nullptr ? parent_->find_function(name) : nullptr;
}

std::vector<std::string> Scope::names() const {
  std::vector<std::string> all = parent_ != nullptr ? parent_->names() : std::vector<std::string>{};
  for (const auto& entry : symbols_) all.push_back(entry.first);
  const std::string prefix = owner_.empty() ? "" : owner_ + ".";
  for (const Channel& channel : layout_->channels()) {
    if (!channel.name.starts_with(prefix)) continue;
    const std::string name = channel.name.substr(prefix.size());
    all.push_back(name);
    for (int axis = 0; channel.size > 1 && axis < channel.size; ++axis)
      all.push_back(name + "." + "xyz"[axis]);
  }
  return all;
}

std::vector<std::string> Scope::function_names() const {
  std::vector<std::string> all =
      parent_ != nullptr ? parent_->function_names() : std::vector<std::string>{};
  for (const auto& entry : functions_) all.push_back(entry.first);
  return all;
}

}  // namespace feelbench::script
