"""A person at the table: in the terminal, in the browser, or watching a replay."""
