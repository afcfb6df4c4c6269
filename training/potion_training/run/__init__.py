"""A run and its files. `launch` starts or resumes one, and `loop` trains it to its end."""
