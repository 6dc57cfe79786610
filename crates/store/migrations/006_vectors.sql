-- What the embedding model that the settings name makes of an entry. Writing the entry again drops it.
CREATE TABLE vector (
    id     INTEGER PRIMARY KEY REFERENCES entry ON DELETE CASCADE,
    pieces BLOB NOT NULL                                -- sealed, with no base64
) STRICT;
