#pragma once

#include <string>

namespace headway {

/// Any exception, in words for the user.
struct Failure {
    enum class Kind { BadInput, Failed, Cancelled };

    Kind kind = Kind::Failed;
    std::string cause;
    std::string remedy;
};

/// Describes the exception that is being handled.
Failure currentFailure();

} // namespace headway
