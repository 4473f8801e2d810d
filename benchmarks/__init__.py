"""Side-by-side timings. Run them with `make bench`, or `python -m benchmarks GROUP...`."""
