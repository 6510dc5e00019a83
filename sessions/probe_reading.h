#pragma once

#include "core/steer/probe_texts.h"
#include "sessions/workbench.h"

// How a probe run frames and reads its examples.

namespace headway {

Pooling poolingOf(const ProbeRun& run);
/// What differs from the usual way to read the texts, such as "chat template, mean pooling".
std::string describeReading(const ProbeRun& run);
/// What the user calls the examples with this label. A concept need not be truth.
std::string className(const ProbeRequest& request, int label);

// These throw InputError if the example does not fit the model.

TokenIds encodeRow(const EncoderModel& model, const ProbeRun& run, std::size_t row);
PooledText frameRow(const ExampleFramer& framer, const ProbeRun& run, std::size_t row);
/// What the model is fed for one example, with the read tokens marked.
FedTokens exampleTokens(Workbench& workbench, const ProbeRun& run, const ModelChoice& choice,
                        std::size_t row, const Progress& progress);

} // namespace headway
