#include "app/cli/column_flags.h"

namespace headway::cli {

void addColumnFlags(Flags flags, ColumnChoice& columns) {
    flags.add("--text-column", columns.text, "The column of the texts");
}

} // namespace headway::cli
