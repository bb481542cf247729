-- Times are RFC 3339 text in UTC with milliseconds, so they sort as text.
-- An id that stands in a URL is AUTOINCREMENT, so that it never comes to mean another row. So is a
-- member's, since a backup reads them in order while they come and go.

-- A batch is undone only when a statement fails. Inserting here always fails, which lets a batch
-- state what must be true for it to go on.
CREATE TABLE broken_conditions (
  never INTEGER CONSTRAINT broken_condition CHECK (0)
) STRICT;

CREATE TABLE accounts (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  created_at TEXT NOT NULL
) STRICT;

-- Whoever holds SKILLPIN_ADMIN_TOKEN acts as this account.
INSERT INTO accounts (id, name, created_at) VALUES (1, 'operator', strftime('%Y-%m-%dT%H:%M:%fZ'));

CREATE TABLE publishers (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  -- NULL means the registry's default.
  quota_bytes INTEGER,
  -- Kept by the triggers on versions.
  used_bytes INTEGER NOT NULL DEFAULT 0,
  created_by INTEGER NOT NULL REFERENCES accounts,
  created_at TEXT NOT NULL
) STRICT;
CREATE INDEX publishers_by_creator ON publishers (created_by);

CREATE TABLE members (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  publisher_id INTEGER NOT NULL REFERENCES publishers,
  account_id INTEGER NOT NULL REFERENCES accounts,
  role TEXT NOT NULL,
  joined_at TEXT NOT NULL,
  UNIQUE (account_id, publisher_id)
) STRICT;
CREATE INDEX members_by_publisher ON members (publisher_id);

-- Tokens and the site's sessions. Revoking one deletes its row.
CREATE TABLE credentials (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  -- The SHA-256 of the secret.
  hash TEXT NOT NULL UNIQUE,
  -- 'token' or 'session'. Each is accepted only in its own place: a header, or the cookie.
  kind TEXT NOT NULL,
  account_id INTEGER NOT NULL REFERENCES accounts,
  -- The token that a session was opened with. The session ends with it.
  parent_id INTEGER REFERENCES credentials ON DELETE CASCADE,
  -- The operator's credentials hold only while the operator's token has this hash.
  operator_hash TEXT,
  name TEXT NOT NULL,
  -- A JSON array.
  scopes TEXT NOT NULL,
  created_at TEXT NOT NULL,
  expires_at TEXT,
  last_used_at TEXT
) STRICT;
CREATE INDEX credentials_by_account ON credentials (account_id, kind);
CREATE INDEX credentials_by_parent ON credentials (parent_id);
CREATE INDEX sessions_by_expiry ON credentials (expires_at) WHERE kind = 'session';

-- One-time links. Using or withdrawing one deletes its row.
CREATE TABLE invitations (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  hash TEXT NOT NULL UNIQUE,
  publisher_id INTEGER REFERENCES publishers,
  role TEXT,
  -- The account that the link recovers.
  account_id INTEGER REFERENCES accounts,
  created_by INTEGER NOT NULL REFERENCES accounts,
  created_at TEXT NOT NULL,
  expires_at TEXT NOT NULL,
  CHECK ((publisher_id IS NULL) = (role IS NULL)),
  CHECK (publisher_id IS NULL OR account_id IS NULL)
) STRICT;
CREATE INDEX invitations_by_publisher ON invitations (publisher_id);
CREATE INDEX invitations_by_expiry ON invitations (expires_at);

CREATE TABLE rate_limits (
  key TEXT PRIMARY KEY,
  count INTEGER NOT NULL,
  resets_at TEXT NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX rate_limits_by_reset ON rate_limits (resets_at);

CREATE TABLE audit_events (
  id INTEGER PRIMARY KEY,
  at TEXT NOT NULL,
  actor_id INTEGER NOT NULL REFERENCES accounts,
  action TEXT NOT NULL,
  subject TEXT NOT NULL,
  detail TEXT NOT NULL
) STRICT;
CREATE INDEX audit_events_by_actor ON audit_events (actor_id);

-- The publishers whose logs show an event. A token's events are in those of all its account's.
CREATE TABLE audit_readers (
  publisher_id INTEGER NOT NULL REFERENCES publishers,
  event_id INTEGER NOT NULL REFERENCES audit_events,
  PRIMARY KEY (publisher_id, event_id)
) STRICT, WITHOUT ROWID;
