#pragma once

#include "sessions/request_json.h"
#include "sessions/store/session_file.h"
#include "sessions/view_state.h"

#include <optional>

// The window's controls, as JSON under the name of their view. ViewState is the one named "heads".
// A view with a state of its own lists its fields as json_fields.h says, and calls
//     storeViewState(workbench.session(), "embeddings", controls);
//     loadViewState<EmbeddingControls>(workbench.database(), "embeddings");

namespace headway {

void storeViewText(Database& database, const std::string& view, const std::string& json);
std::optional<std::string> loadViewText(Database& database, const std::string& view);

/// Does nothing if the session cannot be written.
template <typename State>
void storeViewState(const SessionFile& session, const std::string& view, const State& state) {
    if (!session.readOnly()) {
        storeViewText(session.database(), view, toJsonText(state));
    }
}

/// Nothing if the view never changed anything in this session.
template <typename State>
std::optional<State> loadViewState(Database& database, const std::string& view) {
    const std::optional<std::string> json = loadViewText(database, view);
    return json ? std::optional(fromJsonText<State>(*json)) : std::nullopt;
}

void storeViewState(Database& database, const ViewState& view);
std::optional<ViewState> loadViewState(Database& database);

} // namespace headway
