-- Who was shown the token of a publisher's agent, and so still knows it after leaving.
ALTER TABLE agents ADD COLUMN issued_to INTEGER REFERENCES accounts;

-- NULL unless the event changed a value. A value that did not exist before, or no longer does, is NULL.
ALTER TABLE audit_events ADD COLUMN old_value TEXT;
ALTER TABLE audit_events ADD COLUMN new_value TEXT;
CREATE INDEX audit_events_by_time ON audit_events (at);
CREATE INDEX audit_events_by_action ON audit_events (action);
CREATE INDEX audit_readers_by_event ON audit_readers (event_id);
