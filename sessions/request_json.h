#pragma once

#include "sessions/evaluation_requests.h"
#include "sessions/view_state.h"

#include <string>

// The JSON in which session files hold requests. A field that is missing takes its default, so
// fields can be added without a new file format.

namespace headway {

/// For the requests, Steering and ViewState.
template <typename T>
std::string toJsonText(const T& value);
template <typename T>
T fromJsonText(const std::string& text);

} // namespace headway
