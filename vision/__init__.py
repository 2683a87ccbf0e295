"""An image and the known tag texts in, tags out. Knows no game and no device."""
