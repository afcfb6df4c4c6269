"""Users' own agents. A name runs in a process of its own, and an object in the caller's."""
