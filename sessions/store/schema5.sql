-- Format 5: steering vectors from files, and the tokens of prompts.

CREATE TABLE vectors (
    run INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    name TEXT NOT NULL,
    layers INTEGER NOT NULL,
    heads INTEGER NOT NULL,
    width INTEGER NOT NULL,
    shift BLOB NOT NULL              -- [L, H, d], as it is added at α = 1
);

CREATE TABLE prompt_tokens (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    side TEXT NOT NULL,              -- baseline, steered
    position INTEGER NOT NULL,
    id INTEGER NOT NULL,
    text TEXT NOT NULL,
    read INTEGER NOT NULL,
    steered INTEGER NOT NULL,
    PRIMARY KEY (run, side, position)
) WITHOUT ROWID;
