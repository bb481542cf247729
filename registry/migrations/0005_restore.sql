-- The backup that this registry was restored from. It is closed until every record is in.
CREATE TABLE restore (
  id INTEGER PRIMARY KEY CHECK (id = 1),
  backup TEXT NOT NULL,
  records INTEGER NOT NULL,
  restored INTEGER NOT NULL
) STRICT;
