-- MCP clients that have registered themselves. Anyone can, so a row proves nothing.
CREATE TABLE oauth_clients (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  client_id TEXT NOT NULL UNIQUE,
  name TEXT NOT NULL,
  -- A JSON array.
  redirect_uris TEXT NOT NULL,
  -- Whether a person has ever let it connect.
  approved INTEGER NOT NULL DEFAULT 0,
  expires_at TEXT NOT NULL
) STRICT;
CREATE INDEX oauth_clients_by_expiry ON oauth_clients (expires_at);
CREATE INDEX oauth_clients_by_approval ON oauth_clients (approved);

-- An MCP client that a person has let act as an agent. Ending one deletes its row.
CREATE TABLE connections (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  agent_id INTEGER NOT NULL REFERENCES agents ON DELETE CASCADE,
  approved_by INTEGER NOT NULL REFERENCES accounts,
  -- As in `credentials`.
  parent_id INTEGER REFERENCES credentials ON DELETE CASCADE,
  operator_hash TEXT,
  -- One of `oauth_clients`, or the address of the client's metadata document.
  client_id TEXT NOT NULL,
  client_name TEXT NOT NULL,
  redirect_uri TEXT NOT NULL,
  -- These two stay after the code is used, so that a second use is noticed.
  code_hash TEXT NOT NULL UNIQUE,
  code_challenge TEXT NOT NULL,
  -- These four are NULL until the code is used. All of a connection's refresh tokens start with
  -- one secret, the family, so an old one is recognised without a row for each.
  family_hash TEXT UNIQUE,
  refresh_hash TEXT,
  access_hash TEXT UNIQUE,
  access_expires_at TEXT,
  created_at TEXT NOT NULL,
  last_used_at TEXT,
  -- Each refresh moves this on, but never past `ends_at`.
  expires_at TEXT NOT NULL,
  ends_at TEXT
) STRICT;
CREATE INDEX connections_by_agent ON connections (agent_id);
CREATE INDEX connections_by_approver ON connections (approved_by);
CREATE INDEX connections_by_parent ON connections (parent_id);
CREATE INDEX connections_by_expiry ON connections (expires_at);

-- Only a publisher's owners manage its agents, which a machine among its members holds.
CREATE TRIGGER owner_left AFTER DELETE ON members WHEN old.role = 'owner' BEGIN
  DELETE FROM connections WHERE approved_by = old.account_id AND EXISTS (
    SELECT 1 FROM agents a JOIN members m ON m.account_id = a.account_id
    WHERE a.id = agent_id AND a.account_id <> old.account_id AND m.publisher_id = old.publisher_id
  );
END;

CREATE TRIGGER owner_demoted AFTER UPDATE OF role ON members
WHEN old.role = 'owner' AND new.role <> 'owner' BEGIN
  DELETE FROM connections WHERE approved_by = old.account_id AND EXISTS (
    SELECT 1 FROM agents a JOIN members m ON m.account_id = a.account_id
    WHERE a.id = agent_id AND a.account_id <> old.account_id AND m.publisher_id = old.publisher_id
  );
END;

-- A `skillpin login` that is waiting for a person, or has yet to collect their answer.
CREATE TABLE device_logins (
  device_hash TEXT PRIMARY KEY,
  -- NULL once it is answered.
  user_hash TEXT UNIQUE,
  -- Of the token that it asks for. `scopes` is a JSON array.
  name TEXT NOT NULL,
  scopes TEXT NOT NULL,
  -- Where the request came from.
  address TEXT,
  -- Set if the answer is yes. Nobody has the token's secret until it is collected.
  token_id INTEGER REFERENCES credentials ON DELETE CASCADE,
  polled_at TEXT,
  expires_at TEXT NOT NULL
) STRICT;
CREATE INDEX device_logins_by_token ON device_logins (token_id);
CREATE INDEX device_logins_by_expiry ON device_logins (expires_at);
