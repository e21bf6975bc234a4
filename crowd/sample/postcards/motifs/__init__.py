"""The things that scenes are made of. Each stands on the origin of the pen it is given."""
