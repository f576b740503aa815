"""Changes to a user's files that leave the rest of their text as it was."""
