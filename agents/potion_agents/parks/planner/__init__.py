"""The parts of `heuristic`."""
