"""Two linkers behind `passages.Linker`, and the archive's own word, which outranks both."""
