#pragma once

#include "core/base/error.h"
#include "sessions/store/vectors.h"
#include "sessions/workbench.h"

namespace headway {

struct VectorRequest {
    /// The model that the vector is to steer.
    ModelChoice model;
    std::string file;
    /// If empty, the file's.
    std::string name{};
    /// Whether a vector of the right shape is taken though it was made for other weights.
    bool anyModel = false;
};

/// The one refusal that VectorRequest::anyModel lifts.
class OtherModelError : public InputError {
public:
    using InputError::InputError;
};

/// Makes the file's vector a concept of the session, which then needs the file no more. The same
/// vector is not stored twice, and one that is refused leaves no run behind.
ConceptRecord importVector(Workbench& workbench, const VectorRequest& request,
                           const Progress& progress);

} // namespace headway
