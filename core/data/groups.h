#pragma once

#include "core/data/formats.h"

namespace headway {

/// Fills the data set's examples and groups, and notes what could leak between splits.
///
/// Examples with the same group name are one group. One with no name joins the group of an
/// identical text, or else starts a group that is named after its text.
void formGroups(std::vector<UngroupedExample> examples, Dataset& data);

} // namespace headway
