-- Format 3 adds runs of the kinds train, bias and embed.

-- MABEL training

-- (end of MABEL training)



-- Bias benchmarks

-- (end of bias benchmarks)



-- Embeddings

-- (end of embeddings)
