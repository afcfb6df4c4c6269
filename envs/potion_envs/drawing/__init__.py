"""SVG, rasterising, and what a game must supply to be shown."""
