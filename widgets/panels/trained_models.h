#pragma once

#include "core/hub/model_list.h"

namespace headway {

/// The encoders that the window made in its own folder, by name, and then the others.
std::vector<ModelListing> withTrainedModels(const std::vector<ModelListing>& others);

} // namespace headway
