"""What is printed for Bubble Bomb: its art, and the layout of its mats."""
