"""`pgmlib grade`: a class, from the download to the table, the hand marks and the feedback."""
