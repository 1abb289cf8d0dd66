"""The lessons that users keep, and the room in which a teacher leads one."""
