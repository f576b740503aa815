"""The colours that figures, reports and the studio share."""

PALETTE = (
    *("#2b6cb0", "#dd6b20", "#2f9e6b", "#c53064", "#805ad5", "#0aa2b8"),
    *("#b7950b", "#8c5a3c", "#e377c2", "#6b8e23", "#4a5568", "#7fb2e5"),
    *("#742a2a", "#1d4044", "#f6ad55", "#44337a"),
)
ROLES = {
    "solid": "#a9b2bf",
    "one_way": "#c9a66b",
    "trigger": "#f2d04b",
    "marker": "#4a5568",
    "camera": "#1a202c",
    "hitbox": "#e53e3e",
    "hurtbox": "#38a169",
    "ghost": "#718096",
}
TERRAIN = {".": "#f7f8fa", "#": ROLES["solid"], "~": "#bcdcec", "=": "#efe2c0"}

THEME = {"palette": PALETTE, "roles": ROLES, "terrain": TERRAIN}
"""For the painter in web/."""


def nth_colour(index: int) -> str:
    return PALETTE[index % len(PALETTE)]
