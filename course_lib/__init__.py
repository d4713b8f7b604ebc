"""The library beneath Learning at the Table: one package a game, and what the games share."""
