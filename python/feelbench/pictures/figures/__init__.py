"""Pictures, drawn with Matplotlib. Importing one of these modules says so if that is missing."""

from feelbench.errors import require

require("matplotlib", "a picture")
