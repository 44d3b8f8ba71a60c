-- The board lists one lane of one folder.
CREATE INDEX items_by_folder ON items (workspace, lane);
