# gdlint: disable=max-public-methods
## What containers.py leaves: `size`, `get`, `_resize` and items are its own.

class Array:
	func is_empty() -> bool:
		return size() == 0

	func front() -> Variant:
		return self[0] if size() > 0 else null

	func back() -> Variant:
		return self[size() - 1] if size() > 0 else null

	func has(wanted: Variant) -> bool:
		return find(wanted) >= 0

	func find(wanted: Variant) -> int:
		var found := -1
		var index := 0
		for item: Variant in self:
			if found < 0 and item == wanted:
				found = index
			index += 1
		return found

	func count(wanted: Variant) -> int:
		var found := 0
		for item: Variant in self:
			found += int(item == wanted)
		return found

	func any(test: Callable) -> bool:
		var holds := false
		for item: Variant in self:
			holds = holds or test.call(item)
		return holds

	func all(test: Callable) -> bool:
		var holds := true
		for item: Variant in self:
			holds = holds and test.call(item)
		return holds

	func reduce(fold: Callable, first: Variant = null) -> Variant:
		var made: Variant = first
		for item: Variant in self:
			made = item if made == null else fold.call(made, item)
		return made

	func max() -> Variant:
		var most: Variant = front()
		for item: Variant in self:
			most = item if item > most else most
		return most

	func min() -> Variant:
		var least: Variant = front()
		for item: Variant in self:
			least = item if item < least else least
		return least

	func filter(test: Callable) -> Array:
		var kept: Array = []
		for item: Variant in self:
			if test.call(item):
				kept.append(item)
		return kept

	func map(change: Callable) -> Array:
		var made: Array = []
		for item: Variant in self:
			made.append(change.call(item))
		return made

	func duplicate(_deep := false) -> Array:
		var made: Array = []
		made.append_array(self)
		return made

	func clear() -> void:
		_resize(0)

	func append(item: Variant) -> void:
		if _resize(size() + 1):
			self[size() - 1] = item

	func push_back(item: Variant) -> void:
		append(item)

	func append_array(items: Array) -> void:
		for item: Variant in items:
			append(item)

	func push_front(item: Variant) -> void:
		insert(0, item)

	func insert(at: int, item: Variant) -> void:
		if _resize(size() + 1):
			for index: int in range(size() - 1, at, -1):
				self[index] = self[index - 1]
			self[at] = item

	func remove_at(at: int) -> void:
		if _resize(size()):
			for index: int in range(at, size() - 1):
				self[index] = self[index + 1]
			_resize(size() - 1)

	func pop_at(at: int) -> Variant:
		if size() == 0:
			return null
		var item: Variant = self[at]
		remove_at(at)
		return item

	func pop_front() -> Variant:
		return pop_at(0)

	func pop_back() -> Variant:
		return pop_at(size() - 1)

	func erase(item: Variant) -> void:
		var at := find(item)
		if at >= 0:
			remove_at(at)


class Dictionary:
	func is_empty() -> bool:
		return size() == 0

	func find_key(wanted: Variant) -> Variant:
		var found: Variant = null
		for key: Variant in self:
			if found == null and self[key] == wanted:
				found = key
		return found
