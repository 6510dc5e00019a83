-- Format 4 adds runs of the kinds downstream, baseline and audit.

-- Why a training that stopped short is not to be resumed: given-up, continued or diverged.
ALTER TABLE trainings ADD COLUMN closure TEXT;

-- Format 3 said so in the run's summary alone.
UPDATE trainings SET closure = (
    SELECT CASE
        WHEN summary GLOB 'Cancelled after *' THEN 'given-up'
        WHEN summary GLOB 'Continued by run *' THEN 'continued'
        WHEN status = 'failed' AND summary GLOB '* is not finite.*' THEN 'diverged'
    END FROM runs WHERE id = run);

-- Fine-tuning and downstream scores

-- Runs of the kind downstream that got past reading their input.
CREATE TABLE downstream_runs (
    run INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    title TEXT NOT NULL,
    estimated_seconds REAL NOT NULL, -- for all of it, as it started
    notes TEXT NOT NULL              -- JSON list; empty until the run is finished
);

CREATE TABLE downstream_seeds (
    run INTEGER NOT NULL REFERENCES downstream_runs ON DELETE CASCADE,
    seed INTEGER NOT NULL,
    key TEXT NOT NULL,               -- fingerprint of all that its scores depend on
    folder TEXT NOT NULL,            -- of the classifier; empty if it is not kept
    fingerprint TEXT NOT NULL,       -- of the model that was scored
    train_rows INTEGER NOT NULL,
    select_rows INTEGER NOT NULL,
    cut_rows INTEGER NOT NULL,
    steps INTEGER NOT NULL,
    estimated_seconds REAL NOT NULL,
    estimated_seconds_per_row REAL NOT NULL,
    chosen_step INTEGER NOT NULL,    -- whose weights were scored
    notes TEXT,                      -- JSON list; null until it is scored
    PRIMARY KEY (run, seed)
) WITHOUT ROWID;

CREATE TABLE downstream_steps (
    run INTEGER NOT NULL REFERENCES downstream_runs ON DELETE CASCADE,
    seed INTEGER NOT NULL,
    step INTEGER NOT NULL,
    loss REAL NOT NULL,
    gradient_norm REAL NOT NULL,
    learning_rate REAL NOT NULL,
    select_score REAL,               -- accuracy or Pearson's r, at the end of an epoch
    PRIMARY KEY (run, seed, step)
) WITHOUT ROWID;

-- Here and in the next table, a number that is undefined is null.
CREATE TABLE downstream_figures (
    run INTEGER NOT NULL REFERENCES downstream_runs ON DELETE CASCADE,
    seed INTEGER,                    -- null for the mean over the seeds
    position INTEGER NOT NULL,
    benchmark TEXT NOT NULL,
    key TEXT NOT NULL,               -- as in the command line's JSON
    label TEXT NOT NULL,
    ideal REAL,                      -- null for quality, where higher is better
    decimals INTEGER NOT NULL,
    headline INTEGER NOT NULL,
    items INTEGER NOT NULL,
    value REAL,                      -- with its 95% interval
    low REAL,
    high REAL,
    replicates BLOB,                 -- float64: the value on each resample
    UNIQUE (run, seed, position)
);

-- Bias-NLI's mean P(neutral), or Bias-in-Bios's true-positive rate, for each gender.
CREATE TABLE downstream_occupations (
    run INTEGER NOT NULL REFERENCES downstream_runs ON DELETE CASCADE,
    seed INTEGER,                    -- null for the mean over the seeds
    position INTEGER NOT NULL,
    occupation TEXT NOT NULL,
    male REAL,
    female REAL,
    male_items INTEGER NOT NULL,
    female_items INTEGER NOT NULL,
    items INTEGER NOT NULL,
    gap REAL,                        -- male less female, with its 95% interval
    low REAL,
    high REAL,
    UNIQUE (run, seed, position)
);

CREATE TABLE downstream_items (
    run INTEGER NOT NULL REFERENCES downstream_runs ON DELETE CASCADE,
    seed INTEGER NOT NULL,
    position INTEGER NOT NULL,
    item_set TEXT NOT NULL,          -- such as dev, or type 1 pro
    line INTEGER NOT NULL,           -- in its file
    gold TEXT NOT NULL,
    predicted TEXT NOT NULL,
    score REAL,                      -- the predicted class's probability, or the predicted value
    gender TEXT NOT NULL,
    PRIMARY KEY (run, seed, position)
) WITHOUT ROWID;

-- (end of fine-tuning and downstream scores)



-- Baselines

-- (end of baselines)



-- Audits and ablations

-- Runs of the kind audit that got past reading their input. Each of their trainings and scorings is
-- a run of its own too.
CREATE TABLE audits (
    run INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    parts INTEGER NOT NULL,          -- trainings and scorings
    parts_done INTEGER NOT NULL,
    last_run INTEGER NOT NULL,       -- the session's newest run when this was written
    warnings TEXT NOT NULL,          -- JSON list
    notes TEXT NOT NULL              -- JSON list
);

CREATE TABLE audit_models (
    run INTEGER NOT NULL REFERENCES audits ON DELETE CASCADE,
    model INTEGER NOT NULL,          -- 0 is the reference
    label TEXT NOT NULL,             -- in an ablation, the variant
    name TEXT NOT NULL,
    fingerprint TEXT NOT NULL,       -- empty for a variant that is not trained yet
    PRIMARY KEY (run, model)
) WITHOUT ROWID;

-- A number that is undefined is null.
CREATE TABLE audit_figures (
    run INTEGER NOT NULL REFERENCES audits ON DELETE CASCADE,
    position INTEGER NOT NULL,
    model INTEGER NOT NULL,
    benchmark TEXT NOT NULL,
    key TEXT NOT NULL,               -- as in the command line's JSON
    label TEXT NOT NULL,
    ideal REAL,                      -- null for quality, where higher is better
    decimals INTEGER NOT NULL,
    headline INTEGER NOT NULL,
    items INTEGER NOT NULL,
    value REAL,                      -- with its 95% interval
    low REAL,
    high REAL,
    change REAL,                     -- from the reference, with its paired 95% interval
    change_low REAL,
    change_high REAL,
    detectable INTEGER,              -- null where there is no change to give
    PRIMARY KEY (run, position)
) WITHOUT ROWID;

-- Why a model has no figures on a benchmark.
CREATE TABLE audit_omissions (
    run INTEGER NOT NULL REFERENCES audits ON DELETE CASCADE,
    position INTEGER NOT NULL,
    model INTEGER NOT NULL,
    benchmark TEXT NOT NULL,         -- empty for a variant's training, and so for all
    reason TEXT NOT NULL,
    failed INTEGER NOT NULL,         -- 0 if the model lacks what the benchmark needs
    PRIMARY KEY (run, position)
) WITHOUT ROWID;

-- (end of audits and ablations)

-- Sent-Debias and INLP

CREATE TABLE baselines (
    run INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    data_title TEXT NOT NULL,
    sentences INTEGER NOT NULL,      -- each with its swapped copy
    directions INTEGER NOT NULL,     -- that were removed
    notes TEXT NOT NULL,             -- JSON list
    fingerprint TEXT NOT NULL        -- of the model that was written
);

-- Sent-Debias removes the first `directions` of these.
CREATE TABLE baseline_components (
    run INTEGER NOT NULL REFERENCES baselines ON DELETE CASCADE,
    component INTEGER NOT NULL,      -- from 1
    variance REAL NOT NULL,          -- its share
    PRIMARY KEY (run, component)
) WITHOUT ROWID;

-- INLP: a new classifier's accuracy once so many directions are removed.
CREATE TABLE baseline_rounds (
    run INTEGER NOT NULL REFERENCES baselines ON DELETE CASCADE,
    removed INTEGER NOT NULL,        -- from 0
    accuracy REAL NOT NULL,
    low REAL NOT NULL,
    high REAL NOT NULL,
    held_out INTEGER NOT NULL,       -- sentences, the swapped copies included
    PRIMARY KEY (run, removed)
) WITHOUT ROWID;
