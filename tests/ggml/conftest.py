import os

# `make ggml` builds llama.cpp, and sets this.
collect_ignore = [] if os.environ.get("WAVESMITH_TEST_LLAMA_CPP") else ["real"]
