#pragma once

#include "core/base/error.h"
#include "core/text/setting.h"

// A tokenizer comes with a downloaded model, and stages that each double a text would soon fill the
// memory.

namespace headway::tokenizer {

/// Throws InputError if a text of `before` bytes has grown as no real tokenizer makes it grow.
inline void checkGrowth(std::size_t before, std::size_t after) {
    if (after > 100 * before + 4096) {
        throw InputError("The tokenizer makes a text more than 100 times as long.",
                         "Its file is damaged: correct it, or fetch it again.");
    }
}

/// The stages that a "Sequence" lists under `key`. A sequence within it gives its own in its place,
/// so that growth is measured once, over them all.
inline std::vector<Setting> stagesOf(const Setting& sequence, std::string_view key) {
    std::vector<Setting> stages;
    for (const Setting& item : sequence[key].items()) {
        if (item.isObject() && item["type"].text() == "Sequence") {
            const std::vector<Setting> inner = stagesOf(item, key);
            stages.insert(stages.end(), inner.begin(), inner.end());
        } else {
            stages.push_back(item);
        }
        if (stages.size() > 1000) {
            sequence[key].reject("has more than 1,000 stages");
        }
    }
    return stages;
}

} // namespace headway::tokenizer
