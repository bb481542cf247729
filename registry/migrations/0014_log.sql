-- The transparency log. Triggers write each entry in the transaction of its change. SQL cannot hash,
-- so `service/log` derives the tree from these rows afterwards.

-- The seed of the Ed25519 key, in base64. The registry makes one whenever there is none.
CREATE TABLE log_key (
  id INTEGER PRIMARY KEY CHECK (id = 1),
  seed TEXT NOT NULL
) STRICT;

-- A row is never changed or removed, so the ids have no gap. An entry's position is its id less one.
CREATE TABLE log_entries (
  id INTEGER PRIMARY KEY,
  publisher TEXT NOT NULL,
  -- These are NULL in the entry that announces the publisher's audit key.
  action TEXT,
  name TEXT,
  version INTEGER,
  digest TEXT,
  -- NULL unless a CI job proved them.
  repository TEXT,
  git_commit TEXT,
  salt TEXT NOT NULL
) STRICT;
CREATE INDEX log_entries_by_publisher ON log_entries (publisher);
CREATE INDEX log_entries_by_version ON log_entries (publisher, name, version);

-- Derived from the entries alone, in their order.
CREATE TABLE log_tree (
  position INTEGER PRIMARY KEY,
  leaf TEXT NOT NULL,
  -- A JSON array: the leaf's hash, and then that of each subtree that it completes.
  hashes TEXT NOT NULL
) STRICT;

-- It has a row while versions from before the log, or from a backup, are still being entered.
CREATE TABLE log_backlog (
  id INTEGER PRIMARY KEY CHECK (id = 1),
  -- The id of the last version that has been looked at.
  done INTEGER NOT NULL
) STRICT;

-- `state` is the action that leads to the version as it is, and `logged` the same by the log.
CREATE VIEW logged_versions AS
SELECT v.id, p.name AS publisher, s.name, v.number AS version, v.digest,
  iif(v.source ->> 'proved', v.source ->> 'repository', NULL) AS repository,
  iif(v.source ->> 'proved', v.source ->> 'commit', NULL) AS git_commit,
  iif(v.package_id IS NULL, 'delete',
    iif(v.blocked, 'block', iif(v.yanked IS NULL, 'unyank', 'yank'))) AS state,
  (SELECT iif(e.action = 'publish', 'unyank', e.action) FROM log_entries e
   WHERE e.publisher = p.name AND e.name = s.name AND e.version = v.number
   ORDER BY e.id DESC LIMIT 1) AS logged
FROM versions v CROSS JOIN skills s ON s.id = v.skill_id
CROSS JOIN publishers p ON p.id = s.publisher_id;

-- Inserting a version's id into the view appends whatever the log lacks of that version.
CREATE TRIGGER log_version INSTEAD OF INSERT ON logged_versions BEGIN
  INSERT INTO log_entries (publisher, action, name, version, digest, repository, git_commit, salt)
  SELECT publisher, 'publish', name, version, digest, repository, git_commit, hex(randomblob(32))
  FROM logged_versions WHERE id = new.id AND logged IS NULL;
  INSERT INTO log_entries (publisher, action, name, version, digest, repository, git_commit, salt)
  SELECT e.publisher, v.state, e.name, e.version, e.digest, e.repository, e.git_commit,
    hex(randomblob(32))
  FROM logged_versions v CROSS JOIN log_entries e USING (publisher, name, version)
  WHERE v.id = new.id AND v.state <> v.logged AND e.action = 'publish';
END;

-- A backup brings its own entries, so nothing is entered during a restore.
CREATE TRIGGER log_new_version AFTER INSERT ON versions
WHEN NOT EXISTS (SELECT 1 FROM restore WHERE restored < records) BEGIN
  INSERT INTO logged_versions (id) VALUES (new.id);
END;

CREATE TRIGGER log_changed_version AFTER UPDATE OF yanked, blocked, package_id ON versions BEGIN
  INSERT INTO logged_versions (id) VALUES (new.id);
END;

CREATE TRIGGER log_new_publisher AFTER INSERT ON publishers
WHEN NOT EXISTS (SELECT 1 FROM restore WHERE restored < records) BEGIN
  INSERT INTO log_entries (publisher, salt) VALUES (new.name, hex(randomblob(32)));
END;

-- A backup may be from before the log, or have a change that was made while it was being read.
CREATE TRIGGER log_restored AFTER UPDATE ON restore WHEN new.restored = new.records BEGIN
  INSERT INTO log_entries (publisher, salt) SELECT name, hex(randomblob(32)) FROM publishers p
  WHERE NOT EXISTS (SELECT 1 FROM log_entries WHERE publisher = p.name AND name IS NULL)
  ORDER BY id;
  INSERT OR REPLACE INTO log_backlog (id, done) VALUES (1, 0);
END;

INSERT INTO log_entries (publisher, salt) SELECT name, hex(randomblob(32)) FROM publishers ORDER BY id;
INSERT INTO log_backlog (id, done) SELECT 1, 0 WHERE EXISTS (SELECT 1 FROM versions);
