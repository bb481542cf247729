-- A named set of skills. It reads with its owner's rights, and reaches only its own set.
CREATE TABLE agents (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  account_id INTEGER NOT NULL REFERENCES accounts,
  name TEXT NOT NULL,
  -- The SHA-256 of its token.
  hash TEXT NOT NULL UNIQUE,
  -- The token of an operator's agent holds only while the operator's token has this hash.
  operator_hash TEXT,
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
CREATE INDEX agent_skills_by_pin ON agent_skills (pinned_id);

-- What an agent has loaded, and never its content.
CREATE TABLE agent_loads (
  agent_id INTEGER NOT NULL REFERENCES agents ON DELETE CASCADE,
  -- Counts each agent's loads, so that its oldest are found without counting them.
  number INTEGER NOT NULL,
  version_id INTEGER NOT NULL REFERENCES versions,
  -- NULL is the whole package.
  path TEXT,
  size INTEGER NOT NULL,
  at TEXT NOT NULL,
  PRIMARY KEY (agent_id, number)
) STRICT, WITHOUT ROWID;
CREATE INDEX agent_loads_by_age ON agent_loads (at);
CREATE INDEX agent_loads_by_version ON agent_loads (version_id);

-- What an agent is told of a package before it loads it. Like `files`, it follows from the bytes.
CREATE TABLE frontmatters (
  package_id INTEGER PRIMARY KEY REFERENCES packages ON DELETE CASCADE,
  -- Whether it has `disable-model-invocation`.
  prompt_only INTEGER NOT NULL,
  -- JSON objects: the arguments that its prompt takes, and every field.
  arguments TEXT NOT NULL,
  fields TEXT NOT NULL
) STRICT;
