"""How phones find the table and get in: its address and its keys."""
