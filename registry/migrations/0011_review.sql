ALTER TABLE publishers ADD COLUMN require_review INTEGER NOT NULL DEFAULT 0;
ALTER TABLE publishers ADD COLUMN show_provenance INTEGER NOT NULL DEFAULT 0;

-- A JSON object: where new versions must come from. NULL until a version names a repository.
ALTER TABLE skills ADD COLUMN binding TEXT;

-- A JSON object: the checkout or the CI job that the version was uploaded from.
ALTER TABLE versions ADD COLUMN source TEXT;
ALTER TABLE versions ADD COLUMN approved_by INTEGER REFERENCES accounts;
ALTER TABLE versions ADD COLUMN approved_at TEXT;

-- Uploads to a publisher that requires review. One that waits has a package but no version, and
-- perhaps no skill, so nothing that reads versions can find it. At most one of a name waits.
CREATE TABLE reviews (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  publisher_id INTEGER NOT NULL REFERENCES publishers,
  name TEXT NOT NULL,
  digest TEXT NOT NULL,
  package_id INTEGER REFERENCES packages,
  size INTEGER NOT NULL,
  status TEXT NOT NULL,
  -- The level that the upload asks for, and the one that the skill had then, if it existed.
  access TEXT,
  access_before TEXT,
  -- NULL keeps the skill's, and empty text removes it.
  store_description TEXT,
  allow_credentials INTEGER NOT NULL,
  allow_withdrawn INTEGER NOT NULL,
  -- As in `versions`, where they go when it is approved.
  origin TEXT,
  source TEXT,
  author_id INTEGER NOT NULL REFERENCES accounts,
  created_at TEXT NOT NULL,
  decided_by INTEGER REFERENCES accounts,
  decided_at TEXT,
  reason TEXT,
  version_id INTEGER REFERENCES versions,
  CHECK ((status = 'waiting') = (package_id IS NOT NULL))
) STRICT;
CREATE INDEX reviews_by_publisher ON reviews (publisher_id);
CREATE INDEX reviews_by_status ON reviews (publisher_id, status);
CREATE INDEX waiting_reviews ON reviews (publisher_id, name, status) WHERE status = 'waiting';
CREATE INDEX reviews_by_digest ON reviews (digest, publisher_id, name);
CREATE INDEX reviews_by_version ON reviews (version_id);
CREATE INDEX reviews_by_package ON reviews (package_id);

CREATE TRIGGER review_added AFTER INSERT ON reviews WHEN new.package_id IS NOT NULL BEGIN
  UPDATE publishers SET used_bytes = used_bytes + new.size WHERE id = new.publisher_id;
  UPDATE packages SET claimed_at = NULL WHERE id = new.package_id;
END;

CREATE TRIGGER review_closed AFTER UPDATE OF package_id ON reviews
WHEN old.package_id IS NOT NULL AND new.package_id IS NULL BEGIN
  UPDATE publishers SET used_bytes = used_bytes - old.size WHERE id = old.publisher_id;
  DELETE FROM packages WHERE id = old.package_id
    AND NOT EXISTS (SELECT 1 FROM versions WHERE package_id = old.package_id)
    AND NOT EXISTS (SELECT 1 FROM reviews WHERE package_id = old.package_id);
END;

DROP TRIGGER version_deleted;
CREATE TRIGGER version_deleted AFTER UPDATE OF package_id ON versions
WHEN old.package_id IS NOT NULL AND new.package_id IS NULL BEGIN
  UPDATE publishers SET used_bytes = used_bytes - old.size
  WHERE id = (SELECT publisher_id FROM skills WHERE id = old.skill_id);
  DELETE FROM packages WHERE id = old.package_id
    AND NOT EXISTS (SELECT 1 FROM versions WHERE package_id = old.package_id)
    AND NOT EXISTS (SELECT 1 FROM reviews WHERE package_id = old.package_id);
END;

-- Names that look alike have one key. `service/lookalikes.rs` has the same expression.
CREATE INDEX publishers_by_looks ON publishers (
  replace(replace(replace(replace(replace(replace(replace(replace(replace(name,
    '-', ''), '0', 'o'), '1', 'l'), 'i', 'l'), '3', 'e'), '4', 'a'), '5', 's'), 'm', 'rn'), 'w', 'vv')
);
CREATE INDEX accounts_by_looks ON accounts (
  replace(replace(replace(replace(replace(replace(replace(replace(replace(name,
    '-', ''), '0', 'o'), '1', 'l'), 'i', 'l'), '3', 'e'), '4', 'a'), '5', 's'), 'm', 'rn'), 'w', 'vv')
);
