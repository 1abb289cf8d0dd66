"""Where classes are kept. A sitting is one lesson, led once. Its polls and votes go with it."""

from ..storage.database import Tables

TABLES = Tables(
    "room",
    """CREATE TABLE room (
           lesson TEXT, step INT, revealed INT, leader TEXT, revision TEXT, touched REAL);
       CREATE TABLE polls (
           lesson TEXT, poll TEXT, closed INT, touched REAL, PRIMARY KEY (lesson, poll));
       CREATE TABLE votes (
           lesson TEXT, poll TEXT, owner TEXT, choice INT, PRIMARY KEY (lesson, poll, owner),
           FOREIGN KEY (lesson, poll) REFERENCES polls ON DELETE CASCADE);""",
    # Version 1 had one sitting of each lesson, and no words: sittings.catch_up fills those in.
    """ALTER TABLE votes RENAME TO old_votes;
       ALTER TABLE polls RENAME TO old_polls;
       ALTER TABLE room RENAME TO old_room;
       CREATE TABLE sittings (
           id INTEGER PRIMARY KEY AUTOINCREMENT, lesson TEXT, step INT, begun REAL, touched REAL,
           edits INT DEFAULT 0, digest TEXT DEFAULT '', outline TEXT DEFAULT '[]');
       CREATE TABLE room (
           sitting INT REFERENCES sittings ON DELETE CASCADE,
           revealed INT, leader TEXT, revision TEXT);
       CREATE TABLE polls (
           id INTEGER PRIMARY KEY, sitting INT REFERENCES sittings ON DELETE CASCADE, name TEXT,
           closed INT DEFAULT 0, question TEXT DEFAULT '',
           options TEXT DEFAULT '[]', withdrawn TEXT DEFAULT '[]');
       CREATE INDEX polls_by_sitting ON polls (sitting);
       CREATE TABLE votes (
           poll INT REFERENCES polls ON DELETE CASCADE, owner TEXT, choice INT,
           PRIMARY KEY (poll, owner));
       INSERT INTO sittings (lesson, step, begun, touched)
           SELECT lesson, max(step), min(touched), max(touched) FROM (
               SELECT lesson, 0 AS step, touched FROM old_polls
               UNION ALL SELECT lesson, step, touched FROM old_room)
           GROUP BY lesson;
       INSERT INTO room
           SELECT id, revealed, leader, revision FROM old_room JOIN sittings USING (lesson);
       INSERT INTO polls (sitting, name, closed)
           SELECT id, poll, closed FROM old_polls p JOIN sittings USING (lesson) ORDER BY p.touched;
       INSERT INTO votes
           SELECT p.id, owner, choice FROM old_votes v JOIN sittings s USING (lesson)
           JOIN polls p ON p.sitting = s.id AND p.name = v.poll;
       DROP TABLE old_votes;
       DROP TABLE old_polls;
       DROP TABLE old_room;""",
)
