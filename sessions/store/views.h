#pragma once

#include "sessions/store/session_file.h"
#include "sessions/view_state.h"

#include <optional>

namespace headway {

void storeViewState(Database& database, const ViewState& view);
/// Nothing if the window never changed anything in this session.
std::optional<ViewState> loadViewState(Database& database);

} // namespace headway
