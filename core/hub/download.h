#pragma once

#include "core/base/files.h"
#include "core/hub/http.h"

namespace headway {

struct Download {
    HttpRequest request;
    std::string name;       ///< For progress and messages.
    std::int64_t size = -1; ///< -1 when unknown.
    std::string checksum;   ///< SHA-256 or git blob SHA-1. If empty, only the size is checked.
    Path target;
    Path lock;
};

/// Makes sure that the target exists. It appears only whole and verified; until then the bytes lie
/// in `{target}.incomplete`, from where a cancelled or broken download goes on.
void download(const Download& job, const Progress& progress);

} // namespace headway
