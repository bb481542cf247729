-- What a new skill gets. NULL means private.
ALTER TABLE publishers ADD COLUMN default_access TEXT;
CREATE INDEX publishers_by_default_access ON publishers (default_access);

-- The level that the version stayed at when its skill was given a wider one. NULL follows the skill.
ALTER TABLE versions ADD COLUMN access_ceiling TEXT;
-- Whether it is yanked so that nobody can fetch it.
ALTER TABLE versions ADD COLUMN blocked INTEGER NOT NULL DEFAULT 0;

-- Whether the skill was deleted under it. It then loads no later skill of that name.
ALTER TABLE agent_skills ADD COLUMN ended INTEGER NOT NULL DEFAULT 0;

ALTER TABLE accounts ADD COLUMN disabled_at TEXT;

-- As in `credentials`, `parent_id` is the token that a thing was made with, and ends with.
ALTER TABLE invitations ADD COLUMN parent_id INTEGER REFERENCES credentials ON DELETE CASCADE;
ALTER TABLE invitations ADD COLUMN operator_hash TEXT;
CREATE INDEX invitations_by_parent ON invitations (parent_id);
CREATE INDEX invitations_by_account ON invitations (account_id);
CREATE INDEX invitations_by_creator ON invitations (created_by);

-- These are of the agent's token. An agent whose token has ended keeps its skills.
ALTER TABLE agents ADD COLUMN parent_id INTEGER REFERENCES credentials ON DELETE SET NULL;
ALTER TABLE agents ADD COLUMN expires_at TEXT;
CREATE INDEX agents_by_parent ON agents (parent_id);

-- A session that came with joining was made at the same moment as its token.
UPDATE credentials AS c SET parent_id = (
  SELECT max(id) FROM credentials
  WHERE account_id = c.account_id AND kind = 'token' AND created_at = c.created_at
) WHERE kind = 'session' AND parent_id IS NULL AND account_id <> 1;

-- The replies to changes that may be sent twice.
CREATE TABLE replies (
  -- A hash of the client's key and its request.
  key TEXT PRIMARY KEY,
  -- Encrypted with another hash of them. NULL while the change is being made.
  sealed TEXT,
  -- For a reply that holds only until this account's next change.
  account_id INTEGER,
  expires_at TEXT NOT NULL
) STRICT;
CREATE INDEX replies_by_expiry ON replies (expires_at);
CREATE INDEX replies_by_account ON replies (account_id);
