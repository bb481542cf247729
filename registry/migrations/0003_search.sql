-- All that a search can find: the words of listings. A store description hides the skill's own.
CREATE VIEW searchable AS
SELECT s.shown_id, s.name, p.name AS publisher,
  coalesce(s.store_words, v.words, v.description) AS description
FROM skills s
JOIN publishers p ON p.id = s.publisher_id
JOIN versions v ON v.id = s.shown_id;

-- An index of that view and nothing more, so it can be rebuilt. Its rowid is the shown version's
-- id, which makes its own order the order of publishing.
CREATE VIRTUAL TABLE search USING fts5 (
  name, publisher, description,
  tokenize = 'unicode61 remove_diacritics 2',
  prefix = '1 2 3'
);

CREATE TRIGGER listing_changed AFTER UPDATE OF shown_id, store_words ON skills
WHEN old.shown_id IS NOT new.shown_id OR old.store_words IS NOT new.store_words BEGIN
  DELETE FROM search WHERE rowid = old.shown_id;
  INSERT INTO search (rowid, name, publisher, description)
  SELECT * FROM searchable WHERE shown_id = new.shown_id;
END;
