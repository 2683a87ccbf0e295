"""What is printed for Bohnanza: its art, and the layout of its mats."""
