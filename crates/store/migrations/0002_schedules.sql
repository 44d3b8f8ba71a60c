-- Times in columns are microseconds since 1970.
ALTER TABLE items ADD COLUMN unread INTEGER NOT NULL DEFAULT 0;
ALTER TABLE items ADD COLUMN done_at INTEGER;
UPDATE items SET done_at = 1000000 * unixepoch(coalesce(
    (SELECT max(at) FROM events WHERE item = key AND event ->> '$.type' = 'status' AND event ->> '$.status' = 'done'),
    state ->> '$.updatedAt'
)) WHERE status = 'done';
CREATE INDEX unread_items ON items (key) WHERE unread;
CREATE INDEX done_items ON items (done_at) WHERE done_at IS NOT NULL;

-- As with items, `state` is the truth.
CREATE TABLE schedules (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    revision INTEGER NOT NULL,
    closed INTEGER NOT NULL,
    state TEXT NOT NULL
) STRICT;
CREATE INDEX schedules_by_state ON schedules (closed);

CREATE TABLE occurrences (
    schedule INTEGER NOT NULL REFERENCES schedules ON DELETE CASCADE,
    number INTEGER NOT NULL,
    -- When it was skipped, unless the schedule was paused.
    skipped_at INTEGER,
    state TEXT NOT NULL,
    PRIMARY KEY (schedule, number)
) STRICT;
CREATE INDEX skipped_occurrences ON occurrences (skipped_at) WHERE skipped_at IS NOT NULL;

CREATE TABLE schedule_requests (
    id TEXT PRIMARY KEY,
    schedule INTEGER NOT NULL REFERENCES schedules ON DELETE CASCADE
) STRICT, WITHOUT ROWID;
CREATE INDEX requests_by_schedule ON schedule_requests (schedule);

-- Those that the alert command has yet to be given.
CREATE TABLE alerts (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    tries INTEGER NOT NULL DEFAULT 0,
    alert TEXT NOT NULL
) STRICT;

-- The items and schedules that Pause all paused, each with the revision at which it left them.
CREATE TABLE paused (id TEXT PRIMARY KEY, is_schedule INTEGER NOT NULL, revision INTEGER NOT NULL) STRICT, WITHOUT ROWID;

CREATE TABLE caught_up (one INTEGER PRIMARY KEY CHECK (one = 1), at INTEGER NOT NULL) STRICT;
