-- A JSON array, or NULL for none.
ALTER TABLE skills ADD COLUMN tags TEXT;
-- What its publisher says has changed.
ALTER TABLE versions ADD COLUMN note TEXT;
ALTER TABLE reviews ADD COLUMN note TEXT;
ALTER TABLE publishers ADD COLUMN description TEXT;

-- One for each fetcher of each version, and for each anonymous fetch. Kept by the triggers below.
ALTER TABLE skills ADD COLUMN uses INTEGER NOT NULL DEFAULT 0;
CREATE INDEX skills_by_use ON skills (uses);
CREATE INDEX public_skills_by_use ON skills (uses) WHERE access <> 'private';

CREATE TRIGGER fetcher_added AFTER INSERT ON fetches BEGIN
  UPDATE skills SET uses = uses + iif(new.account_id IS NULL, new.count, 1) WHERE id = new.skill_id;
END;

CREATE TRIGGER fetched_anonymously AFTER UPDATE OF count ON fetches
WHEN new.account_id IS NULL BEGIN
  UPDATE skills SET uses = uses + new.count - old.count WHERE id = new.skill_id;
END;

-- The index drops symbols, so a name that has one is also indexed as a word. `words.rs` has the
-- same list.
DROP VIEW searchable;
CREATE VIEW searchable AS
SELECT shown_id, name, publisher, words
  || iif(text GLOB '*[^a-z0-9]c#*', ' csharp', '')
  || iif(text GLOB '*[^a-z0-9]f#*', ' fsharp', '')
  || iif(text GLOB '*[^a-z0-9]c++*', ' cpp', '')
  || iif(text GLOB '*.net[^a-z0-9]*', ' dotnet', '') AS description
FROM (
  SELECT s.shown_id, s.name, p.name AS publisher,
    coalesce(s.store_words, v.words, v.description) || ifnull(s.tags, '') AS words,
    ' ' || lower(ifnull(s.store_description, v.description)) || ' ' AS text
  FROM skills s
  JOIN publishers p ON p.id = s.publisher_id
  JOIN versions v ON v.id = s.shown_id
);

DROP TRIGGER listing_changed;
CREATE TRIGGER listing_changed AFTER UPDATE OF shown_id, store_description, tags ON skills
WHEN old.shown_id IS NOT new.shown_id OR old.store_description IS NOT new.store_description
  OR old.tags IS NOT new.tags BEGIN
  DELETE FROM search WHERE rowid = old.shown_id;
  INSERT INTO search (rowid, name, publisher, description)
  SELECT * FROM searchable WHERE shown_id = new.shown_id;
END;

INSERT OR REPLACE INTO search (rowid, name, publisher, description)
SELECT * FROM searchable
WHERE description GLOB '* csharp*' OR description GLOB '* fsharp*' OR description GLOB '* cpp*'
  OR description GLOB '* dotnet*';

-- Whether the latest version was open when it was sent, so that it asks for the earlier ones.
ALTER TABLE access_requests ADD COLUMN for_earlier INTEGER NOT NULL DEFAULT 0;

-- Its maker's note on whom it is for.
ALTER TABLE invitations ADD COLUMN label TEXT;
