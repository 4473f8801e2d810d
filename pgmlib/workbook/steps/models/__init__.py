"""Small random models, in which every name of a question has a value. A topic has a file."""
