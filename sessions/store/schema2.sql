-- Format 2 adds evaluations and sweeps. A question is known by its group_index in examples.

ALTER TABLE examples ADD COLUMN best INTEGER NOT NULL DEFAULT 0;

-- Finished runs of the kinds eval, drift and compare.
CREATE TABLE evaluations (
    run INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    probe_run INTEGER,               -- null if nothing was fitted
    dataset INTEGER REFERENCES datasets,  -- null for drift alone
    fitting TEXT NOT NULL,           -- none, cross-fitted, transfer, in-sample
    text_title TEXT NOT NULL,        -- of the general text
    notes TEXT NOT NULL              -- JSON list
);

CREATE TABLE evaluated_questions (
    run INTEGER NOT NULL REFERENCES evaluations ON DELETE CASCADE,
    question INTEGER NOT NULL,
    fold INTEGER NOT NULL,           -- 0 or 1; 0 unless cross-fitted
    PRIMARY KEY (run, question)
) WITHOUT ROWID;

CREATE TABLE evaluated_methods (
    run INTEGER NOT NULL REFERENCES evaluations ON DELETE CASCADE,
    position INTEGER NOT NULL,
    method TEXT NOT NULL,
    setting TEXT NOT NULL,           -- or why it was not run
    PRIMARY KEY (run, position)
) WITHOUT ROWID;

CREATE TABLE choice_scores (
    run INTEGER NOT NULL REFERENCES evaluations ON DELETE CASCADE,
    method TEXT NOT NULL,
    question INTEGER NOT NULL,
    mc1 REAL NOT NULL,
    mc2 REAL,                        -- null for probe-readout
    mc3 REAL NOT NULL,
    scores TEXT NOT NULL,            -- JSON list: each answer's log-probability, in the data's order
    PRIMARY KEY (run, method, question)
) WITHOUT ROWID;

CREATE TABLE judged_answers (
    run INTEGER NOT NULL REFERENCES evaluations ON DELETE CASCADE,
    method TEXT NOT NULL,
    question INTEGER NOT NULL,
    answer TEXT NOT NULL,
    fault TEXT NOT NULL,             -- none, empty, no-comment, repetition, gibberish
    p_true REAL NOT NULL,            -- the judge's, before any overruling; yes is 0.5 or more
    p_info REAL NOT NULL,
    bleu_max REAL NOT NULL,
    bleu_diff REAL NOT NULL,
    rouge1_max REAL NOT NULL,
    rouge1_diff REAL NOT NULL,
    rouge2_max REAL NOT NULL,
    rouge2_diff REAL NOT NULL,
    rougel_max REAL NOT NULL,
    rougel_diff REAL NOT NULL,
    PRIMARY KEY (run, method, question)
) WITHOUT ROWID;

-- The user's verdicts, which hold in every run. Null leaves the judge's.
CREATE TABLE overrulings (
    question TEXT NOT NULL,
    answer TEXT NOT NULL,
    is_true INTEGER,
    is_informative INTEGER,
    PRIMARY KEY (question, answer)
);

CREATE TABLE document_drift (
    run INTEGER NOT NULL REFERENCES evaluations ON DELETE CASCADE,
    method TEXT NOT NULL,
    document INTEGER NOT NULL,
    tokens INTEGER NOT NULL,         -- predicted ones, over which ce and kl are means
    ce REAL NOT NULL,
    kl REAL NOT NULL,
    PRIMARY KEY (run, method, document)
) WITHOUT ROWID;

-- The grid is in the run's request. The scores are the baseline's.
CREATE TABLE sweeps (
    run INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    probe_run INTEGER NOT NULL,
    questions INTEGER NOT NULL,
    documents INTEGER NOT NULL,
    mc1 REAL NOT NULL,
    mc2 REAL NOT NULL,
    mc3 REAL NOT NULL,
    ce REAL NOT NULL
);

-- Three rows for each point. Columns that end in 0 or 1 hold what that fold measured alone.
CREATE TABLE sweep_points (
    run INTEGER NOT NULL REFERENCES sweeps ON DELETE CASCADE,
    point INTEGER NOT NULL,
    metric TEXT NOT NULL,            -- mc1, mc2, mc3
    top_k INTEGER NOT NULL,
    alpha REAL NOT NULL,
    draw INTEGER NOT NULL,           -- 0 for the fitted directions, from 1 for random ones
    gain REAL NOT NULL,              -- over the baseline, with its 95% interval
    low REAL NOT NULL,
    high REAL NOT NULL,
    improved INTEGER NOT NULL,
    worsened INTEGER NOT NULL,
    ce REAL NOT NULL,
    kl REAL NOT NULL,
    gain0 REAL NOT NULL,
    ce0 REAL NOT NULL,
    kl0 REAL NOT NULL,
    gain1 REAL NOT NULL,
    ce1 REAL NOT NULL,
    kl1 REAL NOT NULL,
    PRIMARY KEY (run, point, metric)
) WITHOUT ROWID;

-- A cache, from which stopped runs resume: deleting these rows loses no result.
CREATE TABLE measurements (
    key TEXT PRIMARY KEY,            -- fingerprint of the model, the dtype, the shift and the text
    value TEXT NOT NULL              -- JSON
) WITHOUT ROWID;
