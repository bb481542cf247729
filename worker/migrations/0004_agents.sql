-- A named set of skills. It reads with its owner's rights, and reaches only its own set.
CREATE TABLE agents (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  account_id INTEGER NOT NULL REFERENCES accounts,
  name TEXT NOT NULL,
  -- The SHA-256 of its token.
  hash TEXT NOT NULL UNIQUE,
  created_at TEXT NOT NULL,
  last_used_at TEXT,
  UNIQUE (account_id, name)
) STRICT;

CREATE TABLE agent_skills (
  agent_id INTEGER NOT NULL REFERENCES agents ON DELETE CASCADE,
  -- The skill's name, so that an agent cannot hold two of one name.
  name TEXT NOT NULL,
  skill_id INTEGER NOT NULL REFERENCES skills,
  -- NULL follows the latest.
  pinned_id INTEGER REFERENCES versions,
  PRIMARY KEY (agent_id, name)
) STRICT, WITHOUT ROWID;
CREATE INDEX agent_skills_by_skill ON agent_skills (skill_id);

-- What an agent has loaded, and never its content.
CREATE TABLE agent_loads (
  id INTEGER PRIMARY KEY,
  agent_id INTEGER NOT NULL REFERENCES agents ON DELETE CASCADE,
  version_id INTEGER NOT NULL REFERENCES versions,
  path TEXT NOT NULL,
  size INTEGER NOT NULL,
  at TEXT NOT NULL
) STRICT;
CREATE INDEX agent_loads_by_agent ON agent_loads (agent_id);
CREATE INDEX agent_loads_by_age ON agent_loads (at);
