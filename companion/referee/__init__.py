"""Evidence and presses in; moves, fouls and questions out."""
