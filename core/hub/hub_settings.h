#pragma once

#include "core/base/files.h"

#include <chrono>
#include <string>

namespace headway {

// The environment variables of Python's hub client, read anew on each call.

Path hubCacheFolder();
/// Without a final slash.
std::string hubEndpoint();
/// Empty if there is none.
std::string hubToken();
bool hubIsOffline();
std::chrono::seconds lookUpTimeout();
std::chrono::seconds downloadTimeout();

/// The variable's value, else `fallback`, without a final slash.
std::string endpointFrom(const char* variable, const char* fallback);
/// With a leading ~ replaced by the home folder, as a shell would have done.
Path withHome(const std::string& path);

} // namespace headway
