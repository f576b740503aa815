"""Which items of an edited list are which of the old one, so that each keeps its comments."""

from difflib import SequenceMatcher


def pair_up(old: list[str], new: list[str]) -> tuple[dict[int, int], dict[int, int]]:
    """Maps indices of `new` to those of `old`: the equal items, and those that replace one."""
    equal: dict[int, int] = {}
    replaced = []
    for kind, old_from, old_to, new_from, new_to in SequenceMatcher(None, old, new).get_opcodes():
        if kind == "equal":
            equal.update(zip(range(new_from, new_to), range(old_from, old_to), strict=True))
        elif kind == "replace":
            replaced.append((range(new_from, new_to), range(old_from, old_to)))
    spare: dict[str, list[int]] = {}
    for index in sorted(set(range(len(old))) - set(equal.values())):
        spare.setdefault(old[index], []).append(index)
    for index, item in enumerate(new):
        if index not in equal and spare.get(item):
            equal[index] = spare[item].pop(0)
    taken = set(equal.values())
    successors: dict[int, int] = {}
    for added, removed in replaced:
        free = (index for index in removed if index not in taken)
        successors.update(zip((index for index in added if index not in equal), free, strict=False))
    return equal, successors
