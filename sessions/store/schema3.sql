-- Format 3 adds runs of the kinds train, bias and embed.

-- An encoder's heads are read as means over the text, not at its last token.
ALTER TABLE probe_runs ADD COLUMN of_encoder INTEGER NOT NULL DEFAULT 0;

-- MABEL training

CREATE TABLE trainings (
    run INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    data_title TEXT NOT NULL,
    pairs INTEGER NOT NULL,
    total_steps INTEGER NOT NULL,
    resumed_steps INTEGER NOT NULL, -- taken by earlier runs, and copied from the checkpoint
    fingerprint TEXT NOT NULL -- of the trained model; empty until it is written
);

-- The losses are unweighted, and NULL where they are switched off.
CREATE TABLE training_steps (
    run INTEGER NOT NULL REFERENCES trainings ON DELETE CASCADE,
    step INTEGER NOT NULL,
    total REAL NOT NULL,
    contrastive REAL,
    alignment REAL,
    mlm REAL,
    gradient_norm REAL NOT NULL,
    learning_rate REAL NOT NULL,
    PRIMARY KEY (run, step)
) WITHOUT ROWID;

-- StereoSet dev, gender, in percent. Step 0 is the base model.
CREATE TABLE training_scores (
    run INTEGER NOT NULL REFERENCES trainings ON DELETE CASCADE,
    step INTEGER NOT NULL,
    items INTEGER NOT NULL,
    lm REAL NOT NULL,
    lm_low REAL NOT NULL,
    lm_high REAL NOT NULL,
    ss REAL NOT NULL,
    ss_low REAL NOT NULL,
    ss_high REAL NOT NULL,
    icat REAL NOT NULL,
    icat_low REAL NOT NULL,
    icat_high REAL NOT NULL,
    PRIMARY KEY (run, step)
) WITHOUT ROWID;

-- (end of MABEL training)



-- Bias benchmarks

-- Finished runs of the kind bias. Model 0 is the reference.
CREATE TABLE bias_models (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    model INTEGER NOT NULL,
    label TEXT NOT NULL,
    name TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    weights_fingerprint TEXT NOT NULL,
    causal INTEGER NOT NULL,
    steering TEXT NOT NULL,          -- in words; empty if it was not steered
    PRIMARY KEY (run, model)
) WITHOUT ROWID;

CREATE TABLE bias_benchmarks (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    benchmark TEXT NOT NULL,         -- stereoset, crows-pairs, seat
    title TEXT NOT NULL,
    credit TEXT NOT NULL,
    notes TEXT NOT NULL,             -- JSON list
    PRIMARY KEY (run, benchmark)
) WITHOUT ROWID;

CREATE TABLE bias_items (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    benchmark TEXT NOT NULL,
    item INTEGER NOT NULL,
    item_group TEXT NOT NULL,        -- StereoSet's target term, or the SEAT test
    role TEXT NOT NULL,              -- stereo, antistereo; targ1, targ2, attr1, attr2
    context TEXT NOT NULL,           -- the sentence with BLANK, or the name of SEAT's set
    sentences TEXT NOT NULL,         -- JSON list: stereotype, anti-stereotype, unrelated;
                                     -- or sent_more, sent_less; or SEAT's one
    bias_type TEXT NOT NULL,
    source_id TEXT NOT NULL,
    PRIMARY KEY (run, benchmark, item)
) WITHOUT ROWID;

-- A model with no masked-LM head has rows for SEAT alone.
CREATE TABLE bias_scores (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    benchmark TEXT NOT NULL,
    model INTEGER NOT NULL,
    item INTEGER NOT NULL,
    scores TEXT NOT NULL,            -- JSON list, one for each sentence; empty if it was left out
    remark TEXT NOT NULL,            -- why, or what is unusual about the item
    PRIMARY KEY (run, benchmark, model, item)
) WITHOUT ROWID;

-- (end of bias benchmarks)



-- Embeddings

-- A space is one model in one precision, or one blend of two.
CREATE TABLE word_spaces (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,        -- fingerprint of the model, the dtype and the templates
    blend_from INTEGER REFERENCES word_spaces,
    blend_to INTEGER REFERENCES word_spaces,
    share REAL,                      -- of blend_to's weights; these three are null for a model
    layers INTEGER NOT NULL,
    width INTEGER NOT NULL,
    origin BLOB NOT NULL             -- [L, D]
);

CREATE TABLE isotropy (
    space INTEGER NOT NULL REFERENCES word_spaces ON DELETE CASCADE,
    layer INTEGER NOT NULL,
    mean REAL NOT NULL,              -- cosine between unrelated sentences, with its 95% interval
    low REAL NOT NULL,
    high REAL NOT NULL,
    sentences INTEGER NOT NULL,
    PRIMARY KEY (space, layer)
) WITHOUT ROWID;

-- Rows whose text is in no run's embedded_terms are a cache of the neighbours' vocabulary.
CREATE TABLE word_vectors (
    space INTEGER NOT NULL REFERENCES word_spaces ON DELETE CASCADE,
    text TEXT NOT NULL,
    scales BLOB NOT NULL,            -- [L]
    steps BLOB NOT NULL,             -- [L, D] int8: a vector is origin + scale·steps, normalised
    PRIMARY KEY (space, text)
);

CREATE TABLE neighbours (
    space INTEGER NOT NULL REFERENCES word_spaces ON DELETE CASCADE,
    text TEXT NOT NULL,
    layer INTEGER NOT NULL,
    nearest TEXT NOT NULL,           -- JSON: [[word, cosine], …], the nearest first
    PRIMARY KEY (space, text, layer)
) WITHOUT ROWID;

CREATE TABLE embedded_models (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    space INTEGER NOT NULL REFERENCES word_spaces,
    label TEXT NOT NULL,
    PRIMARY KEY (run, position)
) WITHOUT ROWID;

CREATE TABLE embedded_terms (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    text TEXT NOT NULL,
    group_name TEXT NOT NULL,        -- female, male, occupations, science, arts, family, typed
    PRIMARY KEY (run, position)
) WITHOUT ROWID;

-- (end of embeddings)
