#include "core/model/site_grid.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/model/spec.h"

namespace headway {

HeadGrid gridAt(Site site, const ModelSpec& spec) {
    return site == Site::Heads ? spec.grid : HeadGrid{spec.grid.layers, 1, spec.hidden};
}

Shape shiftShapeAt(Site site, const HeadGrid& grid) {
    return site == Site::Heads ? Shape{grid.layers, grid.heads, grid.width}
                               : Shape{grid.layers, grid.width};
}

Site siteOf(const Array& shift) {
    return shift.shape.size() == 2 ? Site::Residual : Site::Heads;
}

std::string nounOf(Site site) {
    return site == Site::Heads ? "head" : "layer";
}

std::string placeOf(Site site) {
    return site == Site::Heads ? "attention heads" : "the residual stream";
}

HeadId parseAt(Site site, std::string_view text) {
    if (site == Site::Heads) {
        return HeadId::parse(text);
    }
    // Stored requests call the layer L14H0.
    const std::string name = asciiLower(trimmed(text));
    try {
        return HeadId::parse(name.ends_with("h0") ? name : name + "h0");
    } catch (const InputError&) {
        throw InputError(concat("\"", text,
                                "\" does not name a layer, and the probe run is of the "
                                "residual stream."),
                         "Write the layer, from 0, as in L14; or probe with --site heads.");
    }
}

void requireAt(Site site, const HeadGrid& grid, HeadId id) {
    if (site == Site::Residual && !grid.contains(id)) {
        throw InputError(id.head == 0 ? concat("The model has no layer L", id.layer, ".")
                                      : concat("The residual stream has no head ", id.name(), "."),
                         concat("Its layers run from L0 to L", grid.layers - 1, "."));
    }
    grid.require(id);
}

} // namespace headway
