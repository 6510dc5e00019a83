#pragma once

#include <compare>
#include <string>
#include <string_view>

namespace headway {

/// A query head. Both numbers count from 0.
struct HeadId {
    int layer = 0;
    int head = 0;

    auto operator<=>(const HeadId&) const = default;

    /// "L14H7".
    std::string name() const;
    /// Reads name()'s form, in either case. Throws InputError.
    static HeadId parse(std::string_view text);
};

/// The layer × head grid of one model. Tensors over all heads are in the order of index().
struct HeadGrid {
    int layers = 0;
    int heads = 0;
    int width = 0; ///< d, the size of one head's activation.

    bool operator==(const HeadGrid&) const = default;

    int count() const { return layers * heads; }
    int index(HeadId id) const { return id.layer * heads + id.head; }
    HeadId at(int index) const { return {index / heads, index % heads}; }
    bool contains(HeadId id) const {
        return id.layer >= 0 && id.layer < layers && id.head >= 0 && id.head < heads;
    }
    /// Throws InputError unless contains(id).
    void require(HeadId id) const;
};

} // namespace headway
