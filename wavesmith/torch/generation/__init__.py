"""Plain `generate()` at the speed of the kernels: a cache that does not move, and a captured step."""
