-- Who was shown the token of a publisher's agent, and so still knows it after leaving.
ALTER TABLE agents ADD COLUMN issued_to INTEGER REFERENCES accounts;

-- NULL unless the event changed a value. A value that did not exist before, or no longer does, is NULL.
ALTER TABLE audit_events ADD COLUMN old_value TEXT;
ALTER TABLE audit_events ADD COLUMN new_value TEXT;
CREATE INDEX audit_events_by_time ON audit_events (at);
CREATE INDEX audit_events_by_action ON audit_events (action);
CREATE INDEX audit_readers_by_event ON audit_readers (event_id);

-- Who has fetched a version. Rows are written in batches, some time after the fetches.
CREATE TABLE fetches (
  id INTEGER PRIMARY KEY,
  -- The version's skill, so that its fetches are read in order from one index.
  skill_id INTEGER NOT NULL REFERENCES skills,
  version_id INTEGER NOT NULL REFERENCES versions,
  -- NULL stands for everyone who was not signed in.
  account_id INTEGER REFERENCES accounts,
  -- The name of the account's agent, which outlasts the agent. Empty for the account itself.
  agent TEXT NOT NULL,
  count INTEGER NOT NULL,
  first_at TEXT NOT NULL,
  last_at TEXT NOT NULL
) STRICT;
CREATE INDEX fetches_by_skill ON fetches (skill_id);
CREATE UNIQUE INDEX fetches_by_fetcher ON fetches (version_id, ifnull(account_id, 0), agent);

CREATE TABLE webhooks (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  publisher_id INTEGER NOT NULL REFERENCES publishers,
  url TEXT NOT NULL,
  -- A JSON array.
  topics TEXT NOT NULL,
  -- The secret is derived from this and a setting. Its hash shows whether the setting has changed.
  salt TEXT NOT NULL,
  hash TEXT NOT NULL,
  created_by INTEGER NOT NULL REFERENCES accounts,
  created_at TEXT NOT NULL
) STRICT;
CREATE INDEX webhooks_by_publisher ON webhooks (publisher_id);

CREATE TABLE deliveries (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  webhook_id INTEGER NOT NULL REFERENCES webhooks ON DELETE CASCADE,
  -- The `webhook-id` header. A redelivery has the same one.
  message TEXT NOT NULL,
  -- A JSON object: a copy of the audit event, which may expire first.
  event TEXT NOT NULL,
  -- 'waiting', 'sending', 'delivered' or 'failed'.
  state TEXT NOT NULL,
  attempts INTEGER NOT NULL,
  -- What the last attempt met: an HTTP status, or else a failure in the registry's own words.
  status INTEGER,
  failure TEXT,
  created_at TEXT NOT NULL,
  attempted_at TEXT,
  -- When to try next. While it is being sent, when to assume that the sender has died.
  next_at TEXT
) STRICT;
CREATE INDEX deliveries_by_webhook ON deliveries (webhook_id);
CREATE INDEX deliveries_by_age ON deliveries (created_at);
CREATE INDEX deliveries_to_send ON deliveries (next_at) WHERE next_at IS NOT NULL;
CREATE INDEX deliveries_in_line ON deliveries (webhook_id, next_at) WHERE next_at IS NOT NULL;
CREATE INDEX deliveries_under_way ON deliveries (webhook_id, state) WHERE state = 'sending';

CREATE INDEX pending_requests_by_publisher ON access_requests (publisher_id, status)
  WHERE status = 'pending';
