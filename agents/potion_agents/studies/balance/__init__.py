"""How much of a score is decided by the cards, the ability and the place that a seat is dealt."""
