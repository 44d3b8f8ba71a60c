-- Lanes are counted by folder too, so that a board which is narrowed to one needs no pass over its items.
CREATE TABLE tallies (
    workspace TEXT NOT NULL,
    lane TEXT NOT NULL,
    items INTEGER NOT NULL,
    PRIMARY KEY (workspace, lane)
) STRICT, WITHOUT ROWID;
INSERT INTO tallies SELECT workspace, lane, count(*) FROM items GROUP BY workspace, lane;

DROP TRIGGER item_created;
DROP TRIGGER item_moved;
DROP TRIGGER item_deleted;
DROP TABLE lanes;

CREATE TRIGGER item_created AFTER INSERT ON items BEGIN
    REPLACE INTO deliveries
    SELECT new.key, text FROM (SELECT new.state ->> '$.contract.customDelivery' AS text) WHERE text IS NOT NULL;
    INSERT INTO tallies VALUES (new.workspace, new.lane, 1) ON CONFLICT DO UPDATE SET items = items + 1;
    REPLACE INTO folders SELECT new.key, new.workspace WHERE NOT new.scripted;
END;

CREATE TRIGGER item_moved AFTER UPDATE OF lane ON items WHEN new.lane != old.lane BEGIN
    UPDATE tallies SET items = items - 1 WHERE workspace = old.workspace AND lane = old.lane;
    INSERT INTO tallies VALUES (new.workspace, new.lane, 1) ON CONFLICT DO UPDATE SET items = items + 1;
END;

CREATE TRIGGER item_deleted AFTER DELETE ON items BEGIN
    UPDATE tallies SET items = items - 1 WHERE workspace = old.workspace AND lane = old.lane;
    DELETE FROM tallies WHERE workspace = old.workspace AND items = 0;
    DELETE FROM folders WHERE latest = old.key;
    REPLACE INTO folders
    SELECT key, workspace FROM items WHERE workspace = old.workspace AND scripted = 0 ORDER BY key DESC LIMIT 1;
END;

-- The words of `search`, in order. It stores nothing.
CREATE VIRTUAL TABLE search_words USING fts5vocab (search, instance);

-- An item's state has gained `untouched` and `tracksDeletions`.
