#pragma once

#include "core/base/array.h"
#include "core/model/head.h"
#include "core/model/site.h"

// What differs between the sites. All else takes a layer's residual stream for one wide head.

namespace headway {

struct ModelSpec;

/// L × H × d, or L × 1 × D.
HeadGrid gridAt(Site site, const ModelSpec& spec);

/// [L, H, d] or [L, D], by which the decoder knows where to add a shift. `grid` is the site's.
Shape shiftShapeAt(Site site, const HeadGrid& grid);
Site siteOf(const Array& shift);

/// "head" or "layer".
std::string nounOf(Site site);
/// "attention heads" or "the residual stream".
std::string placeOf(Site site);

// These two throw InputError.

/// Reads ProbeResult::label's form, in either case.
HeadId parseAt(Site site, std::string_view text);
void requireAt(Site site, const HeadGrid& grid, HeadId id);

} // namespace headway
