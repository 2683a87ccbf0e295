"""The rules of Bubble Bomb. `engine` offers them to the log and the pages."""
