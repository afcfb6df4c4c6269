"""What a seat knows, as numbers for a network."""
