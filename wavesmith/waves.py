"""What holds for the waves of every target. It is apart from `targets`, which checking a source does not load."""

LEAST_WAVE_SIZE = 32
