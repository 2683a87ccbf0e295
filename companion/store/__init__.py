"""What the table keeps in its data folder: matches, pictures, saved players, joined phones, preferences."""
