"""The rules, as docs/parks.md gives them. `course` orders the phases, and each has a module."""
