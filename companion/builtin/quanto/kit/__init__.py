"""What is printed for Quanto: its art, and the layout of its mats."""
