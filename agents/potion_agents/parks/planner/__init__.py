"""The planner behind `heuristic`."""
