-- The index holds stems, so that one lookup finds every form of a word.
DROP TRIGGER listing_changed;
DROP TABLE search;
CREATE VIRTUAL TABLE search USING fts5 (
  name, publisher, description,
  tokenize = 'porter unicode61 remove_diacritics 2',
  prefix = '3'
);

-- It drops symbols, and takes `news` and `ios` for plurals, so such a name is also indexed as a word
-- of its own. `words.rs` has the same list.
DROP VIEW searchable;
CREATE VIEW searchable AS
SELECT shown_id, name, publisher, words
  || iif(text GLOB '*[^a-z0-9]c#*', ' csharp', '')
  || iif(text GLOB '*[^a-z0-9]f#*', ' fsharp', '')
  || iif(text GLOB '*[^a-z0-9]c++*', ' cpp', '')
  || iif(text GLOB '*.net[^a-z0-9]*', ' dotnet', '')
  || iif(text GLOB '*[^a-z0-9]news[^a-z0-9]*', ' news0', '')
  || iif(text GLOB '*[^a-z0-9]ios[^a-z0-9]*', ' ios0', '') AS description
FROM (
  SELECT s.shown_id, s.name, p.name AS publisher,
    coalesce(s.store_words, v.words, v.description) || ifnull(s.tags, '') AS words,
    ' ' || p.name || ' ' || s.name || ' ' || lower(ifnull(s.store_description, v.description))
      || ifnull(s.tags, ' ') AS text
  FROM skills s
  JOIN publishers p ON p.id = s.publisher_id
  JOIN versions v ON v.id = s.shown_id
);

CREATE TRIGGER listing_changed AFTER UPDATE OF shown_id, store_description, tags ON skills
WHEN old.shown_id IS NOT new.shown_id OR old.store_description IS NOT new.store_description
  OR old.tags IS NOT new.tags BEGIN
  DELETE FROM search WHERE rowid = old.shown_id;
  INSERT INTO search (rowid, name, publisher, description)
  SELECT * FROM searchable WHERE shown_id = new.shown_id;
END;

INSERT INTO search (rowid, name, publisher, description) SELECT * FROM searchable;
