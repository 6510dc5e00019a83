#pragma once

#include "core/steer/dialogue.h"
#include "sessions/view_state.h"

// What can be told from recorded answers, with no model.

namespace headway {

/// The run's history with its own exchange added: what a reply follows.
std::vector<Turn> historyAfter(const GenerationRun& run);

/// One side's prompt and then its answer, with the shifted tokens marked. An answer's last token is
/// chosen but never fed. Empty if the run holds no prompt tokens.
FedTokens tokensOf(const GenerationRun& run, Side side);

/// The run's last steering in a few words. `probes` is the run that it names, if it names one.
std::string describeSteering(const GenerationRun& run, const ProbeRunPtr& probes);

/// Ends the conversation, and frames the next one as the probe run framed its texts.
void startConversation(ViewState& view, const ProbeRun& run);

} // namespace headway
