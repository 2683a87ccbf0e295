"""One package a game: pure rules, deck data, table layout and art."""
