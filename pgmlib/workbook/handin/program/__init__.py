"""Testing a student's `baum_welch.py`. This runs the student's code, and is no sandbox."""
