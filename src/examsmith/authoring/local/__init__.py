"""The writer for a small local model: code chooses and assembles, and the model takes short steps in between."""
