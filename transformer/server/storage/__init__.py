"""The data folder, its database and its backups."""
