"""The rules of Quanto. `engine` offers them to the log and the pages."""
