#pragma once

#include "sessions/store/session_file.h"

namespace headway {

/// Removes the other sessions in its folder that hold the very same rows, whatever their views were
/// set to. It is for a folder that is Headway's own. A file that cannot be read stays.
void removeTwins(const SessionFile& session);

} // namespace headway
