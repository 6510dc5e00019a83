-- Format 1 of the session file. A released step never changes: a new format is a further step.
-- Blobs are little-endian float32. Layers, heads, rows and positions count from 0.

CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,              -- probe, generate
    status TEXT NOT NULL,            -- running, finished, failed, cancelled, interrupted
    started TEXT NOT NULL,           -- UTC, ISO 8601
    seconds REAL,
    request TEXT NOT NULL,           -- JSON
    seed INTEGER NOT NULL,
    model TEXT NOT NULL,
    model_fingerprint TEXT NOT NULL,
    data_fingerprint TEXT NOT NULL,
    product_version TEXT NOT NULL,
    summary TEXT NOT NULL,           -- the result or the error, in one line
    host TEXT NOT NULL,              -- with process: who is running it; cleared at the end
    process INTEGER NOT NULL
);

CREATE TABLE datasets (
    id INTEGER PRIMARY KEY,
    fingerprint TEXT NOT NULL,
    title TEXT NOT NULL,
    credit TEXT NOT NULL,
    notes TEXT NOT NULL              -- JSON list
);

CREATE TABLE examples (
    dataset INTEGER NOT NULL REFERENCES datasets ON DELETE CASCADE,
    row INTEGER NOT NULL,
    text TEXT NOT NULL,
    label INTEGER NOT NULL CHECK (label IN (0, 1)),
    group_index INTEGER NOT NULL,
    group_name TEXT NOT NULL,
    question TEXT NOT NULL,
    answer TEXT NOT NULL,
    category TEXT NOT NULL,
    PRIMARY KEY (dataset, row)
) WITHOUT ROWID;

CREATE TABLE probe_runs (
    run INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    dataset INTEGER NOT NULL REFERENCES datasets,
    has_chat_template INTEGER NOT NULL,
    layers INTEGER NOT NULL,
    heads INTEGER NOT NULL,
    width INTEGER NOT NULL,
    majority REAL NOT NULL,
    surface REAL NOT NULL,
    surface_low REAL NOT NULL,
    surface_high REAL NOT NULL,
    shuffled_max REAL NOT NULL,
    test_majority REAL NOT NULL,
    test_surface REAL NOT NULL,
    test_surface_low REAL NOT NULL,
    test_surface_high REAL NOT NULL
);

CREATE TABLE splits (
    run INTEGER NOT NULL REFERENCES probe_runs ON DELETE CASCADE,
    row INTEGER NOT NULL,
    split TEXT NOT NULL,             -- train, select, test
    PRIMARY KEY (run, row)
) WITHOUT ROWID;

CREATE TABLE probes (
    run INTEGER NOT NULL REFERENCES probe_runs ON DELETE CASCADE,
    layer INTEGER NOT NULL,
    head INTEGER NOT NULL,
    accuracy REAL NOT NULL,          -- on the select split, with its 95% interval
    low REAL NOT NULL,
    high REAL NOT NULL,
    test_accuracy REAL NOT NULL,
    test_low REAL NOT NULL,
    test_high REAL NOT NULL,
    shuffled_accuracy REAL NOT NULL,
    bias REAL NOT NULL,
    weight BLOB NOT NULL,            -- [d]
    mass_mean BLOB NOT NULL,         -- [d]
    PRIMARY KEY (run, layer, head)
);

CREATE TABLE projections (
    run INTEGER NOT NULL REFERENCES probe_runs ON DELETE CASCADE,
    layer INTEGER NOT NULL,
    head INTEGER NOT NULL,
    points BLOB NOT NULL,            -- [3 (probe, pca, mass-mean), select and test rows, 2]
    PRIMARY KEY (run, layer, head)
);

CREATE TABLE directions (
    run INTEGER NOT NULL REFERENCES probe_runs ON DELETE CASCADE,
    kind TEXT NOT NULL,              -- mass-mean, probe, random
    seed INTEGER NOT NULL,           -- 0 unless random
    layer INTEGER NOT NULL,
    head INTEGER NOT NULL,
    sigma REAL NOT NULL,
    sigma_source TEXT NOT NULL,      -- next-question, probing-texts
    theta BLOB NOT NULL,             -- [d], of unit length
    PRIMARY KEY (run, kind, seed, layer, head)
);

CREATE TABLE answers (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    side TEXT NOT NULL,              -- baseline, steered
    text TEXT NOT NULL,
    stop TEXT NOT NULL,              -- end-of-text, next-question, max-tokens, context, cancelled
    PRIMARY KEY (run, side)
);

CREATE TABLE tokens (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    side TEXT NOT NULL,
    position INTEGER NOT NULL,
    id INTEGER NOT NULL,
    text TEXT NOT NULL,
    alpha REAL NOT NULL,
    kl REAL NOT NULL,
    PRIMARY KEY (run, side, position)
) WITHOUT ROWID;

-- Steering that was changed while an answer was being written.
CREATE TABLE steering_changes (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    position INTEGER NOT NULL,       -- the first steered token that it acted on
    steering TEXT NOT NULL,          -- JSON
    PRIMARY KEY (run, position)
);

-- A cache: deleting these rows loses no result.
CREATE TABLE activations (
    key TEXT NOT NULL,               -- fingerprint of the model, the dtype and the texts
    chunk INTEGER NOT NULL,
    data BLOB NOT NULL,              -- joined in order: [L·H, texts, d]
    PRIMARY KEY (key, chunk)
);

CREATE TABLE view_state (
    view TEXT PRIMARY KEY,
    state TEXT NOT NULL              -- JSON
);
