"""The catalogue of tags, and the printable kits."""
