CREATE TABLE projects (id TEXT PRIMARY KEY, state TEXT NOT NULL) STRICT, WITHOUT ROWID;

-- As with items, `state` is the truth.
CREATE TABLE sessions (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    revision INTEGER NOT NULL,
    project TEXT,
    archived INTEGER NOT NULL,
    pinned INTEGER NOT NULL,
    busy INTEGER NOT NULL,
    active_at INTEGER NOT NULL,
    state TEXT NOT NULL
) STRICT;
CREATE INDEX listed_sessions ON sessions (archived, pinned, active_at);
CREATE INDEX busy_sessions ON sessions (key) WHERE busy;

CREATE TABLE posts (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    number INTEGER NOT NULL,
    post TEXT NOT NULL,
    PRIMARY KEY (session, number)
) STRICT;

-- These two have the columns of `journal` and `sub_agents`, so that the same statements serve both. Here `item` is a
-- Session, `action` one of its windows, and `run` the message number of a reply.
CREATE TABLE session_journal (
    item INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    action INTEGER NOT NULL,
    number INTEGER NOT NULL,
    run INTEGER NOT NULL,
    at TEXT NOT NULL,
    entry TEXT NOT NULL,
    sub_agent INTEGER,
    PRIMARY KEY (item, action, number)
) STRICT;
CREATE INDEX steps_of_replies ON session_journal (item, run, number);

CREATE TABLE session_sub_agents (
    item INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    action INTEGER NOT NULL,
    number INTEGER NOT NULL,
    state TEXT NOT NULL,
    PRIMARY KEY (item, action, number)
) STRICT;

CREATE TABLE session_requests (
    id TEXT PRIMARY KEY,
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE
) STRICT, WITHOUT ROWID;
CREATE INDEX requests_by_session ON session_requests (session);

-- The upper 32 bits of the rowid are the Session's key, and the lower a message's number, or 0 for the title.
CREATE VIRTUAL TABLE session_search USING fts5 (
    text, content = '', contentless_delete = 1, tokenize = 'unicode61 remove_diacritics 2'
);
