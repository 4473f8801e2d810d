"""The figures of `solutions/`. Each module's FIGURES maps a file's stem to the function that draws it."""
