#include "core/base/version.h"

namespace headway {

std::string_view productVersion() {
    return HEADWAY_VERSION;
}

} // namespace headway
