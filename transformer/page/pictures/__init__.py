"""The data that several chapters give to their pictures, and the file that holds pictures."""
