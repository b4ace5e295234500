"""The backend for llama.cpp: its C library, and the translation of ggml's graphs into our language."""
