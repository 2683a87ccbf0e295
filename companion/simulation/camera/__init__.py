"""What a camera sees of a simulated table: filmed, or worked out by geometry."""
