-- Whether it stands for a publisher's agents or for one of its CI identities, and not for a person.
ALTER TABLE accounts ADD COLUMN machine INTEGER NOT NULL DEFAULT 0;
