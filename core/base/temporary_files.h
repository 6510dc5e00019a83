#pragma once

#include "core/base/files.h"

namespace headway {

/// A hidden file in `folder` that no other process uses, on any machine. Its name ends as `name`
/// does. The files that dead processes of this machine left there under such names are removed.
Path claimTemporaryFile(const Path& folder, const std::string& name);

} // namespace headway
