-- A JSON array: each kind of thing that the version can run, and whether it does so by itself.
-- NULL until the package has been read for it. Until then `instructions_only` does not count, since
-- it was judged from the names of the files alone.
ALTER TABLE versions ADD COLUMN capabilities TEXT;
CREATE INDEX unread_versions ON versions (package_id) WHERE capabilities IS NULL;
