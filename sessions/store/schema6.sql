-- Format 6: names of runs, presets, maps of the heads, and what lies behind an answer's tokens.

ALTER TABLE runs ADD COLUMN name TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN note TEXT NOT NULL DEFAULT '';

CREATE TABLE presets (
    probe_run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    name TEXT NOT NULL,
    steering TEXT NOT NULL,          -- JSON
    PRIMARY KEY (probe_run, name)
);

CREATE TABLE head_maps (
    run INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    probe_run INTEGER NOT NULL REFERENCES runs,
    kind TEXT NOT NULL,              -- stability, steer, random, ablate
    samples INTEGER NOT NULL,        -- resampled splits, or test groups
    baseline REAL NOT NULL           -- the share that chance gives, or the score with no change
);

CREATE TABLE head_map_cells (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    layer INTEGER NOT NULL,
    head INTEGER NOT NULL,
    value REAL NOT NULL,
    low REAL NOT NULL,
    high REAL NOT NULL,
    PRIMARY KEY (run, layer, head)
) WITHOUT ROWID;

ALTER TABLE tokens ADD COLUMN probe_score REAL;

CREATE TABLE next_tokens (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    side TEXT NOT NULL,
    position INTEGER NOT NULL,
    steered INTEGER NOT NULL,        -- whether the shift was on for this distribution
    rank INTEGER NOT NULL,
    id INTEGER NOT NULL,
    text TEXT NOT NULL,
    probability REAL NOT NULL,
    PRIMARY KEY (run, side, position, steered, rank)
) WITHOUT ROWID;
