"""Train a game's agent again."""
