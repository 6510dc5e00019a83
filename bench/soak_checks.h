#pragma once

#include "tests/app/gui/user.h"

// What the soak asks of the window.

namespace headway {

/// Throws Error with the fault unless `holds`.
void requireThat(bool holds, const std::string& fault);

/// Of an idle window: the plots and both answers must be what a new workbench makes. If
/// `answerIsDue`, that is for the controls as they stand; otherwise the user has stopped the
/// answer, or asked for none, and what is shown must be true to its own request as far as it got.
void requireNothingStale(const test::User& user, bool answerIsDue);

struct MemoryUse {
    double heapMb = 0; ///< Allocated and not freed.
    double residentMb = 0;
};
MemoryUse memoryUse();

} // namespace headway
