"""What we ask of the operating system: memory, processes and whole files."""
