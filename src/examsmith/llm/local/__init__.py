"""A language model on this computer: the short list, its download, and the llama.cpp process that runs it."""
