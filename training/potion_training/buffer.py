"""SB3 zips from releases 0.1 and 0.2 look for their buffer's class here."""

from potion_training.sb3.buffer import PerSeatBuffer as PerSeatBuffer
