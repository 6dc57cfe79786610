-- Who may connect through OAuth. Times are in seconds, and every secret is stored as its SHA-256.

CREATE TABLE client (
    id            TEXT PRIMARY KEY,
    name          TEXT NOT NULL,
    redirect_uris TEXT NOT NULL,                        -- JSON
    is_approved   INTEGER NOT NULL DEFAULT 0            -- the user has let it in at least once
) STRICT;

-- The code that the user has asked for. There is at most one.
CREATE TABLE pairing (
    hash       BLOB NOT NULL,
    expires_at INTEGER NOT NULL,
    tries_left INTEGER NOT NULL
) STRICT;

-- One consent. Until its code has been exchanged, it has no refresh token and is not in force.
CREATE TABLE consent (
    id              TEXT PRIMARY KEY,
    client_id       TEXT NOT NULL REFERENCES client,
    audience        TEXT NOT NULL,
    rights          TEXT NOT NULL,                      -- JSON
    redirect_uri    TEXT NOT NULL,
    challenge       TEXT NOT NULL,
    created_at      INTEGER NOT NULL,
    code_hash       BLOB NOT NULL UNIQUE,
    code_expires_at INTEGER NOT NULL,
    refreshed_at    INTEGER,
    family_hash     BLOB UNIQUE,                        -- of the part that all its refresh tokens share
    refresh_hash    BLOB                                -- of the newest one
) STRICT;

CREATE TABLE token (
    hash       BLOB PRIMARY KEY,
    consent_id TEXT NOT NULL REFERENCES consent ON DELETE CASCADE,
    expires_at INTEGER NOT NULL
) STRICT;
