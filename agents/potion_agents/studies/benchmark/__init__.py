"""One frozen suite of tasks, so that results from different people compare."""
