#include "core/data/header.h"

#include "core/base/format.h"
#include "core/data/encoding.h"
#include "core/data/messages.h"

#include <algorithm>

namespace headway {
namespace {

std::string keyOf(std::string_view name) {
    std::string key = folded(name);
    std::erase_if(key, [](unsigned char c) {
        return c < 0x80 && (c < 'a' || c > 'z') && (c < '0' || c > '9');
    });
    return key;
}

std::optional<std::size_t> placeOf(const Column& column, const std::vector<std::string>& keys) {
    for (const std::string& name : column.names) {
        if (const auto key = std::ranges::find(keys, keyOf(name)); key != keys.end()) {
            return key - keys.begin();
        }
    }
    return std::nullopt;
}

std::optional<Header> fit(const Layout& layout, const std::vector<std::string>& keys) {
    Header header;
    for (const Column& column : layout) {
        header.places.push_back(placeOf(column, keys));
        if (column.required && !header.places.back()) {
            return std::nullopt;
        }
    }
    return header;
}

} // namespace

std::optional<Header> matchHeader(const std::vector<std::string>& names,
                                  const std::vector<Layout>& layouts, const std::string& source,
                                  std::int64_t line) {
    std::vector<std::string> keys(names.size());
    std::ranges::transform(names, keys.begin(), keyOf);
    for (std::size_t i = 0; i < layouts.size(); ++i) {
        auto header = fit(layouts[i], keys);
        if (!header) {
            continue;
        }
        header->layout = i;
        for (const auto& place : header->places) {
            if (place && std::ranges::count(keys, keys[*place]) > 1) {
                throw errorAt(source, line, concat(excerpt(names[*place]), " is there twice."),
                              "Rename or remove the one that should not be read.");
            }
        }
        return header;
    }
    return std::nullopt;
}

std::string describeLack(const std::vector<std::string>& names,
                         const std::vector<Layout>& layouts) {
    std::vector<std::string> keys(names.size());
    std::ranges::transform(names, keys.begin(), keyOf);
    Layout fewest;
    for (const Layout& layout : layouts) {
        Layout lacking = layout;
        std::erase_if(lacking, [&](const Column& column) {
            return !column.required || placeOf(column, keys);
        });
        const bool hasSome =
            std::ssize(lacking) < std::ranges::count(layout, true, &Column::required);
        if (hasSome && (fewest.empty() || lacking.size() < fewest.size())) {
            fewest = std::move(lacking);
        }
    }
    return fewest.empty() ? "" : concat(" It lacks ", describe(fewest), ".");
}

std::string describe(const Layout& layout) {
    std::vector<std::string> names;
    for (const Column& column : layout) {
        if (column.required) {
            names.push_back(column.names.front());
        }
    }
    return join(names, ", ");
}

std::string describe(const std::vector<Layout>& layouts) {
    std::vector<std::string> parts(layouts.size());
    std::ranges::transform(layouts, parts.begin(),
                           [](const Layout& layout) { return describe(layout); });
    return join(parts, "; or ");
}

} // namespace headway
