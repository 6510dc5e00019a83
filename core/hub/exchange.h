#pragma once

#include "core/hub/http.h"

namespace headway {

inline constexpr std::chrono::milliseconds reportInterval{50};

/// One request and its response, with no redirect and no second try. Without a receiver it is a
/// HEAD. The `location` header comes back as an absolute URL. Throws NetworkError.
HttpResponse exchangeOnce(const HttpRequest& request, const BodyReceiver& receive,
                          const Progress& progress, const ProgressStep& state);

} // namespace headway
