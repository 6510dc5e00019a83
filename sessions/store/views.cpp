#include "sessions/store/views.h"

#include "sessions/store/sql.h"

namespace headway {

void storeViewText(Database& database, const std::string& view, const std::string& json) {
    execute(database, "REPLACE INTO view_state VALUES (?, ?)", view, json);
}

std::optional<std::string> loadViewText(Database& database, const std::string& view) {
    SQLite::Statement row = query(database, "SELECT state FROM view_state WHERE view = ?", view);
    return row.executeStep() ? std::optional(row.getColumn(0).getString()) : std::nullopt;
}

void storeViewState(Database& database, const ViewState& view) {
    storeViewText(database, "heads", toJsonText(view));
}

std::optional<ViewState> loadViewState(Database& database) {
    return loadViewState<ViewState>(database, "heads");
}

} // namespace headway
