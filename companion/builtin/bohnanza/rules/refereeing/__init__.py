"""What no rulebook has: guesses at what nobody announced or saw, and corrections."""
