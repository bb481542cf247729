-- Whether it stands for a publisher's agents or for one of its CI identities, and not for a person.
ALTER TABLE accounts ADD COLUMN machine INTEGER NOT NULL DEFAULT 0;

-- A person at an identity provider. Nothing is ever matched by `label`.
CREATE TABLE identities (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  account_id INTEGER NOT NULL REFERENCES accounts,
  issuer TEXT NOT NULL,
  subject TEXT NOT NULL,
  -- The e-mail address or the user name, to show.
  label TEXT NOT NULL,
  -- Whether the account was there first.
  linked INTEGER NOT NULL,
  -- A JSON array: the memberships that the person's groups give.
  roles TEXT NOT NULL,
  -- The provider's token with which the registry asks again.
  sealed TEXT,
  created_at TEXT NOT NULL,
  -- NULL once the provider has stopped confirming the person, until they sign in with it again.
  confirmed_at TEXT,
  -- While one request asks the provider, and for a moment after a failure, no other does.
  asking_until TEXT,
  UNIQUE (issuer, subject),
  UNIQUE (account_id, issuer)
) STRICT;
CREATE INDEX identities_by_confirmation ON identities (confirmed_at);

-- The role that the member's groups give and, if there is one, the role that is left without it.
ALTER TABLE members ADD COLUMN group_role TEXT;
ALTER TABLE members ADD COLUMN own_role TEXT;

-- What may be used once: a sign-in that is under way, or the ID of a CI job's token.
CREATE TABLE tickets (
  key TEXT PRIMARY KEY,
  sealed TEXT NOT NULL,
  expires_at TEXT NOT NULL
) STRICT;
CREATE INDEX tickets_by_expiry ON tickets (expires_at);

-- The CI jobs that may act for a publisher. Their tokens are those of the machine `account_id`.
CREATE TABLE ci_identities (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  publisher_id INTEGER NOT NULL REFERENCES publishers,
  account_id INTEGER NOT NULL REFERENCES accounts,
  name TEXT NOT NULL,
  role TEXT NOT NULL,
  -- Its web address, in lower case.
  repository TEXT NOT NULL,
  -- The number of the repository's owner, since a name can pass to someone else. NULL until the
  -- first job.
  owner_number TEXT,
  -- In each of these three, NULL means any.
  workflow TEXT,
  git_ref TEXT,
  environment TEXT,
  created_by INTEGER NOT NULL REFERENCES accounts,
  created_at TEXT NOT NULL,
  last_used_at TEXT,
  UNIQUE (publisher_id, name)
) STRICT;
CREATE INDEX ci_identities_by_repository ON ci_identities (repository);

-- A JSON object: the CI job that the token was issued to.
ALTER TABLE credentials ADD COLUMN job TEXT;
CREATE INDEX job_tokens_by_expiry ON credentials (expires_at) WHERE job IS NOT NULL;
