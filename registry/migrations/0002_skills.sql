-- A row stands for the object `packages/HEX/ID.zip` in the bucket, and is made before it. An id is
-- never used twice, so removing an old object cannot touch a later upload of the same digest.
CREATE TABLE packages (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  digest TEXT NOT NULL UNIQUE,
  -- When an upload last claimed it. NULL once a version refers to it.
  claimed_at TEXT
) STRICT;
CREATE INDEX packages_by_claim ON packages (claimed_at) WHERE claimed_at IS NOT NULL;

-- Objects that are still to be removed from the bucket.
CREATE TABLE discarded_packages (
  id INTEGER PRIMARY KEY,
  digest TEXT NOT NULL
) STRICT;

CREATE TRIGGER package_discarded AFTER DELETE ON packages BEGIN
  INSERT OR IGNORE INTO discarded_packages (id, digest) VALUES (old.id, old.digest);
END;

-- Where each file lies in its package, so that one is read without the rest.
CREATE TABLE files (
  package_id INTEGER NOT NULL REFERENCES packages ON DELETE CASCADE,
  path TEXT NOT NULL,
  start INTEGER NOT NULL,
  size INTEGER NOT NULL,
  digest TEXT NOT NULL,
  is_text INTEGER NOT NULL,
  is_executable INTEGER NOT NULL,
  PRIMARY KEY (package_id, path)
) STRICT, WITHOUT ROWID;

CREATE TABLE skills (
  id INTEGER PRIMARY KEY,
  publisher_id INTEGER NOT NULL REFERENCES publishers,
  name TEXT NOT NULL,
  access TEXT NOT NULL,
  store_description TEXT,
  -- The store description as the search index wants it.
  store_words TEXT,
  -- The version that the listing shows: the newest that is not yanked, or else the newest. NULL
  -- when all are deleted. Kept by the triggers on versions.
  shown_id INTEGER,
  UNIQUE (publisher_id, name)
) STRICT;
CREATE UNIQUE INDEX skills_by_age ON skills (shown_id);
CREATE INDEX skills_by_name ON skills (name);
CREATE INDEX skills_by_publisher_and_age ON skills (publisher_id, shown_id);
CREATE INDEX public_skills_by_age ON skills (shown_id) WHERE access <> 'private';
CREATE INDEX public_skills_by_name ON skills (name) WHERE access <> 'private';

-- A row is never removed, so its number is never free again and ids are in order of publishing.
CREATE TABLE versions (
  id INTEGER PRIMARY KEY,
  skill_id INTEGER NOT NULL REFERENCES skills,
  number INTEGER NOT NULL,
  digest TEXT NOT NULL,
  -- NULL once the version is deleted.
  package_id INTEGER REFERENCES packages,
  size INTEGER NOT NULL,
  description TEXT NOT NULL,
  -- The description as the search index wants it, where that differs.
  words TEXT,
  license TEXT,
  instructions_only INTEGER NOT NULL,
  -- JSON objects: the token estimate, and each host's verdict.
  tokens TEXT NOT NULL,
  hosts TEXT NOT NULL,
  -- The reason, if it is yanked.
  yanked TEXT,
  published_by INTEGER NOT NULL REFERENCES accounts,
  published_at TEXT NOT NULL,
  UNIQUE (skill_id, number)
) STRICT;
CREATE INDEX versions_by_digest ON versions (digest);
CREATE INDEX versions_by_package ON versions (package_id);
CREATE INDEX versions_to_show ON versions (skill_id, yanked IS NULL, number)
  WHERE package_id IS NOT NULL;

CREATE TRIGGER version_added AFTER INSERT ON versions BEGIN
  UPDATE skills SET shown_id = (
    SELECT id FROM versions WHERE skill_id = new.skill_id AND package_id IS NOT NULL
    ORDER BY yanked IS NULL DESC, number DESC LIMIT 1
  ) WHERE id = new.skill_id;
  UPDATE publishers SET used_bytes = used_bytes + new.size
  WHERE id = (SELECT publisher_id FROM skills WHERE id = new.skill_id)
    AND new.package_id IS NOT NULL;
  UPDATE packages SET claimed_at = NULL WHERE id = new.package_id;
END;

CREATE TRIGGER version_changed AFTER UPDATE OF yanked, package_id ON versions BEGIN
  UPDATE skills SET shown_id = (
    SELECT id FROM versions WHERE skill_id = new.skill_id AND package_id IS NOT NULL
    ORDER BY yanked IS NULL DESC, number DESC LIMIT 1
  ) WHERE id = new.skill_id;
END;

CREATE TRIGGER version_deleted AFTER UPDATE OF package_id ON versions
WHEN old.package_id IS NOT NULL AND new.package_id IS NULL BEGIN
  UPDATE publishers SET used_bytes = used_bytes - old.size
  WHERE id = (SELECT publisher_id FROM skills WHERE id = old.skill_id);
  DELETE FROM packages WHERE id = old.package_id
    AND NOT EXISTS (SELECT 1 FROM versions WHERE package_id = old.package_id);
END;

-- Revoking a grant deletes its row.
CREATE TABLE grants (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  skill_id INTEGER NOT NULL REFERENCES skills,
  account_id INTEGER REFERENCES accounts,
  publisher_id INTEGER REFERENCES publishers,
  -- NULL means every version.
  version INTEGER,
  granted_by INTEGER NOT NULL REFERENCES accounts,
  created_at TEXT NOT NULL,
  CHECK ((account_id IS NULL) <> (publisher_id IS NULL))
) STRICT;
CREATE INDEX grants_by_skill ON grants (skill_id);
CREATE UNIQUE INDEX grants_to_accounts ON grants (account_id, skill_id, ifnull(version, 0));
CREATE UNIQUE INDEX grants_to_publishers ON grants (publisher_id, skill_id, ifnull(version, 0));

CREATE TABLE access_requests (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  skill_id INTEGER NOT NULL REFERENCES skills,
  -- The skill's publisher, so that its inbox is read in order from one index.
  publisher_id INTEGER NOT NULL REFERENCES publishers,
  account_id INTEGER NOT NULL REFERENCES accounts,
  message TEXT NOT NULL,
  status TEXT NOT NULL DEFAULT 'pending',
  created_at TEXT NOT NULL,
  decided_at TEXT
) STRICT;
CREATE UNIQUE INDEX pending_requests ON access_requests (skill_id, account_id)
  WHERE status = 'pending';
CREATE INDEX requests_by_skill ON access_requests (skill_id, account_id);
CREATE INDEX requests_by_publisher ON access_requests (publisher_id);
CREATE INDEX requests_by_account ON access_requests (account_id);
