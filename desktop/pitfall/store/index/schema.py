"""The index's tables. All of it is derived from the files."""

SCHEMA = """
CREATE TABLE indexed (scope TEXT PRIMARY KEY) WITHOUT ROWID;

CREATE TABLE files (
    path TEXT PRIMARY KEY, folder TEXT, id TEXT, stamp TEXT, version TEXT,
    problem TEXT, line INTEGER, data TEXT
) WITHOUT ROWID;
CREATE INDEX files_by_folder ON files (folder, stamp, version, problem);
CREATE INDEX files_with_problems ON files (path) WHERE problem != '';

CREATE TABLE lessons (
    number INTEGER PRIMARY KEY, path TEXT UNIQUE, id TEXT, project TEXT, kind TEXT, status TEXT,
    source TEXT, topic TEXT, fingerprint TEXT, origin TEXT, merged_into TEXT, importance REAL,
    created TEXT, category TEXT, is_copy INTEGER DEFAULT 0, signed TEXT DEFAULT '',
    has_words INTEGER, forbids INTEGER, of_machine TEXT, only_learned INTEGER,
    shuns INTEGER, is_checked INTEGER DEFAULT 0
);
CREATE TABLE lesson_data (number INTEGER PRIMARY KEY, data TEXT);
CREATE INDEX lessons_by_id ON lessons (id);
CREATE INDEX lessons_by_project ON lessons (project, status, kind);
CREATE INDEX lessons_by_status ON lessons (status);
CREATE INDEX lessons_by_fingerprint ON lessons (fingerprint);
CREATE INDEX lessons_by_origin ON lessons (origin) WHERE origin != '';
CREATE INDEX lessons_unchecked ON lessons (only_learned) WHERE has_words AND NOT is_checked;
CREATE INDEX lessons_forbidding ON lessons (project) WHERE forbids;
CREATE INDEX lessons_shunning ON lessons (project) WHERE shuns;
CREATE INDEX lessons_of_machine ON lessons (of_machine, project, id) WHERE of_machine != '';
CREATE INDEX lessons_merged ON lessons (id, merged_into) WHERE merged_into != '';
CREATE TABLE signatures (
    signature TEXT, number INTEGER, PRIMARY KEY (signature, number)
) WITHOUT ROWID;
CREATE INDEX signatures_by_lesson ON signatures (number);
CREATE VIRTUAL TABLE words USING fts5 (heading, body, tokenize = "ascii tokenchars '+#'");
CREATE TRIGGER lesson_gone AFTER DELETE ON lessons BEGIN
    DELETE FROM lesson_data WHERE number = old.number;
    DELETE FROM signatures WHERE number = old.number;
    DELETE FROM words WHERE rowid = old.number;
END;

CREATE TABLE logs (path TEXT PRIMARY KEY, position INTEGER, tail BLOB) WITHOUT ROWID;

CREATE TABLE entries (
    id TEXT, kind TEXT, time TEXT, session TEXT, project TEXT, harness TEXT, batch TEXT,
    environment TEXT, lesson TEXT, fix TEXT, signature TEXT, target TEXT, times INTEGER,
    size INTEGER, told TEXT, log TEXT, UNIQUE (id, lesson)
);
CREATE INDEX entries_by_lesson ON entries (lesson, session);
CREATE INDEX entries_by_session ON entries (session);
CREATE INDEX entries_by_signature ON entries (signature);
CREATE INDEX entries_by_time ON entries (time);
CREATE INDEX session_starts ON entries (project, time) WHERE kind = 'start';
CREATE INDEX briefings ON entries (session, time, told, kind) WHERE kind = 'briefing';
CREATE INDEX hits ON entries (project, time, lesson, session, kind)
    WHERE kind = 'failure' AND lesson != '';
CREATE TABLE counts (
    lesson TEXT, kind TEXT, detail TEXT, times INTEGER, sessions INTEGER, first TEXT, last TEXT,
    size INTEGER, PRIMARY KEY (lesson, kind, detail)
) WITHOUT ROWID;

CREATE TABLE changes (
    id TEXT UNIQUE, writer TEXT, seq INTEGER, time TEXT, op TEXT, who TEXT, batch TEXT,
    about TEXT, undoes TEXT, data TEXT, place TEXT
);
CREATE INDEX changes_in_order ON changes (place, seq);
CREATE INDEX forgettings ON changes (writer) WHERE op IN ('forget', 'erase');
CREATE INDEX changes_undoing ON changes (undoes) WHERE undoes != '';
CREATE TABLE touched (id TEXT, change TEXT, PRIMARY KEY (id, change)) WITHOUT ROWID;
CREATE TABLE heads (
    path TEXT, writer TEXT, id TEXT, seq INTEGER, time TEXT, version TEXT,
    PRIMARY KEY (path, writer)
) WITHOUT ROWID;
CREATE INDEX heads_by_id ON heads (id);
CREATE TABLE hand_edited (id TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE tombstones (tombstone TEXT PRIMARY KEY, time TEXT) WITHOUT ROWID;
"""

FROM_THE_LOGS = (
    "logs", "entries", "counts", "changes", "touched", "heads", "hand_edited", "tombstones",
)  # fmt: skip
