-- No table changes. An item may now name the caller that created it, a criterion may hold that caller's command, and a
-- message may be a caller's.
SELECT 1;
