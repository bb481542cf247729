-- A JSON object: the repository, ref, path and commit that the publisher says the version is from.
ALTER TABLE versions ADD COLUMN origin TEXT;

-- A publisher's named set of skills.
CREATE TABLE sets (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  publisher_id INTEGER NOT NULL REFERENCES publishers,
  name TEXT NOT NULL,
  created_at TEXT NOT NULL,
  UNIQUE (publisher_id, name)
) STRICT;

-- As `agent_skills`, except that a deleted skill leaves its sets.
CREATE TABLE set_skills (
  set_id INTEGER NOT NULL REFERENCES sets ON DELETE CASCADE,
  name TEXT NOT NULL,
  skill_id INTEGER NOT NULL REFERENCES skills,
  pinned_id INTEGER REFERENCES versions,
  PRIMARY KEY (set_id, name)
) STRICT, WITHOUT ROWID;
CREATE INDEX set_skills_by_skill ON set_skills (skill_id);
CREATE INDEX set_skills_by_pin ON set_skills (pinned_id);

-- Grants for many skills of the publisher `owner_id`. The grantee is as in `grants`.
CREATE TABLE set_grants (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  owner_id INTEGER NOT NULL REFERENCES publishers,
  -- NULL means all of its skills.
  set_id INTEGER REFERENCES sets ON DELETE CASCADE,
  account_id INTEGER REFERENCES accounts,
  publisher_id INTEGER REFERENCES publishers,
  granted_by INTEGER NOT NULL REFERENCES accounts,
  created_at TEXT NOT NULL,
  CHECK ((account_id IS NULL) <> (publisher_id IS NULL))
) STRICT;
CREATE INDEX set_grants_by_owner ON set_grants (owner_id);
CREATE INDEX set_grants_by_set ON set_grants (set_id);
CREATE UNIQUE INDEX set_grants_to_accounts ON set_grants (account_id, owner_id, ifnull(set_id, 0));
CREATE UNIQUE INDEX set_grants_to_publishers
  ON set_grants (publisher_id, owner_id, ifnull(set_id, 0));
