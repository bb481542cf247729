-- A search with many matches reads these in order, and passes over the skills that do not match.
-- With `shown_id` in the index, that takes no look at the table.
DROP INDEX skills_by_name;
DROP INDEX public_skills_by_name;
DROP INDEX skills_by_use;
DROP INDEX public_skills_by_use;
CREATE INDEX skills_by_name ON skills (name, id, shown_id);
CREATE INDEX public_skills_by_name ON skills (name, id, shown_id) WHERE access <> 'private';
CREATE INDEX skills_by_use ON skills (uses, id, shown_id);
CREATE INDEX public_skills_by_use ON skills (uses, id, shown_id) WHERE access <> 'private';
