#include "sessions/store/views.h"

#include "sessions/request_json.h"
#include "sessions/store/sql.h"

namespace headway {

void storeViewState(Database& database, const ViewState& view) {
    execute(database, "REPLACE INTO view_state VALUES ('heads', ?)", toJsonText(view));
}

std::optional<ViewState> loadViewState(Database& database) {
    SQLite::Statement row = query(database, "SELECT state FROM view_state WHERE view = 'heads'");
    if (!row.executeStep()) {
        return std::nullopt;
    }
    return fromJsonText<ViewState>(row.getColumn(0).getString());
}

} // namespace headway
