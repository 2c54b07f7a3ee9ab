"""The course's data, and the splits that its experiments repeat."""
