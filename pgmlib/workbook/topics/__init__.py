"""A file for each topic: its task, its judge, its figure, and its random variants for practice."""
