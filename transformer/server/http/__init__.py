"""What every request passes through: the guard, and the table of routes."""
