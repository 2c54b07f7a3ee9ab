"""trainwell grade: find each student's work, mark it, and write the results."""
