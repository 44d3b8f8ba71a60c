-- `state` is JSON, and is the truth. The other columns are derived from it, to be searched by.
CREATE TABLE items (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    revision INTEGER NOT NULL,
    workspace TEXT NOT NULL,
    scripted INTEGER NOT NULL,
    status TEXT NOT NULL,
    lane TEXT NOT NULL,
    busy INTEGER NOT NULL,
    blocked INTEGER NOT NULL,
    held_for TEXT,
    state TEXT NOT NULL
) STRICT;
CREATE INDEX items_by_lane ON items (lane);
CREATE INDEX items_by_status ON items (status, lane, workspace);
CREATE INDEX items_by_workspace ON items (workspace, scripted);
CREATE INDEX busy_items ON items (key) WHERE busy;
CREATE INDEX blocked_items ON items (key) WHERE blocked;
CREATE INDEX held_items ON items (key) WHERE held_for IS NOT NULL;

CREATE TABLE criteria (
    item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    number INTEGER NOT NULL,
    state TEXT NOT NULL,
    PRIMARY KEY (item, number)
) STRICT;

CREATE TABLE actions (
    item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    number INTEGER NOT NULL,
    state TEXT NOT NULL,
    PRIMARY KEY (item, number)
) STRICT;

CREATE TABLE runs (
    item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    action INTEGER NOT NULL,
    number INTEGER NOT NULL,
    state TEXT NOT NULL,
    PRIMARY KEY (item, action, number)
) STRICT;

CREATE TABLE messages (
    item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    number INTEGER NOT NULL,
    message TEXT NOT NULL,
    PRIMARY KEY (item, number)
) STRICT;

CREATE TABLE events (
    item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    number INTEGER NOT NULL,
    at TEXT NOT NULL,
    event TEXT NOT NULL,
    PRIMARY KEY (item, number)
) STRICT, WITHOUT ROWID;

CREATE TABLE journal (
    item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    action INTEGER NOT NULL,
    number INTEGER NOT NULL,
    run INTEGER NOT NULL,
    at TEXT NOT NULL,
    entry TEXT NOT NULL,
    -- NULL for the executor's own entries.
    sub_agent INTEGER,
    PRIMARY KEY (item, action, number)
) STRICT;

CREATE TABLE sub_agents (
    item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    action INTEGER NOT NULL,
    number INTEGER NOT NULL,
    state TEXT NOT NULL,
    PRIMARY KEY (item, action, number)
) STRICT;

CREATE TABLE requests (
    id TEXT PRIMARY KEY,
    item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE
) STRICT, WITHOUT ROWID;
CREATE INDEX requests_by_item ON requests (item);

CREATE TABLE days (day TEXT PRIMARY KEY, tokens INTEGER NOT NULL) STRICT, WITHOUT ROWID;

-- These two spare the board and the create dialog a pass over every item.
CREATE TABLE lanes (lane TEXT PRIMARY KEY, items INTEGER NOT NULL) STRICT, WITHOUT ROWID;
CREATE TABLE folders (latest INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE) STRICT;

-- The custom delivery texts that were used. They outlive their items.
CREATE TABLE deliveries (latest INTEGER PRIMARY KEY, text TEXT NOT NULL UNIQUE) STRICT;

CREATE TRIGGER item_created AFTER INSERT ON items BEGIN
    REPLACE INTO deliveries
    SELECT new.key, text FROM (SELECT new.state ->> '$.contract.customDelivery' AS text) WHERE text IS NOT NULL;
    INSERT INTO lanes VALUES (new.lane, 1) ON CONFLICT DO UPDATE SET items = items + 1;
    REPLACE INTO folders SELECT new.key, new.workspace WHERE NOT new.scripted;
END;

CREATE TRIGGER item_moved AFTER UPDATE OF lane ON items WHEN new.lane != old.lane BEGIN
    UPDATE lanes SET items = items - 1 WHERE lane = old.lane;
    INSERT INTO lanes VALUES (new.lane, 1) ON CONFLICT DO UPDATE SET items = items + 1;
END;

CREATE TRIGGER item_deleted AFTER DELETE ON items BEGIN
    UPDATE lanes SET items = items - 1 WHERE lane = old.lane;
    DELETE FROM folders WHERE latest = old.key;
    REPLACE INTO folders
    SELECT key, workspace FROM items WHERE workspace = old.workspace AND scripted = 0 ORDER BY key DESC LIMIT 1;
END;

-- One row for each part of an item. The upper 32 bits of the rowid are the item's key.
CREATE VIRTUAL TABLE search USING fts5 (
    text, content = '', contentless_delete = 1, tokenize = 'unicode61 remove_diacritics 2'
);

-- One row for each done item, under its key.
CREATE VIRTUAL TABLE memory USING fts5 (
    asked, found, content = '', contentless_delete = 1, tokenize = 'porter unicode61 remove_diacritics 2'
);
