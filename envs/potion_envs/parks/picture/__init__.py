"""The game in SVG."""
