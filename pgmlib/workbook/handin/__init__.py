"""What one student hands in: from notebooks, sheets, LaTeX files and programs to a mark for each question."""
