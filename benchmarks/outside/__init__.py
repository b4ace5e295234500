"""Runs other projects' kernels on the emulator, and checks their values against NumPy. See docs/inspect/emulator.md."""
