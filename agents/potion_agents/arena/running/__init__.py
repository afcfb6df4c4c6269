"""Where games are played: in this process, in local workers, or on a Ray cluster."""
