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

/// Where the one name stands that is spelt just as the user chose it.
std::optional<std::size_t> exactPlaceOf(const Column& column,
                                        const std::vector<std::string>& names) {
    const auto isIt = [&](const std::string& name) {
        return trimmed(name) == trimmed(column.names.front());
    };
    if (!column.chosen || std::ranges::count_if(names, isIt) != 1) {
        return std::nullopt;
    }
    return std::ranges::find_if(names, isIt) - names.begin();
}

std::optional<std::size_t> placeOf(const Column& column, const std::vector<std::string>& names,
                                   const std::vector<std::string>& keys) {
    if (const auto place = exactPlaceOf(column, names)) {
        return place;
    }
    for (const std::string& name : column.names) {
        if (const auto key = std::ranges::find(keys, keyOf(name));
            key != keys.end() && !key->empty()) {
            return key - keys.begin();
        }
    }
    return std::nullopt;
}

std::optional<Header> fit(const Layout& layout, const std::vector<std::string>& names,
                          const std::vector<std::string>& keys) {
    Header header;
    for (const Column& column : layout) {
        header.places.push_back(placeOf(column, names, keys));
        if (column.required && !header.places.back()) {
            return std::nullopt;
        }
    }
    return header;
}

} // namespace

bool isSameName(std::string_view a, std::string_view b) {
    return keyOf(a) == keyOf(b);
}

std::optional<Header> matchHeader(const std::vector<std::string>& names,
                                  const std::vector<Layout>& layouts, const std::string& source,
                                  std::int64_t line) {
    std::vector<std::string> keys(names.size());
    std::ranges::transform(names, keys.begin(), keyOf);
    for (std::size_t i = 0; i < layouts.size(); ++i) {
        auto header = fit(layouts[i], names, keys);
        if (!header) {
            continue;
        }
        header->layout = i;
        for (std::size_t column = 0; column < layouts[i].size(); ++column) {
            const std::optional<std::size_t> place = header->places[column];
            // Categories only sort the results, so a second column of them is not worth a refusal.
            const bool matters =
                layouts[i][column].required || layouts[i][column].names.front() != "category";
            if (place && matters && std::ranges::count(keys, keys[*place]) > 1 &&
                !exactPlaceOf(layouts[i][column], names)) {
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
            return !column.required || placeOf(column, names, keys);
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
        if (column.required && std::ranges::count(names, column.names.front()) == 0) {
            names.push_back(column.names.front());
        }
    }
    return join(names, ", ");
}

std::string describe(const std::vector<Layout>& layouts) {
    std::vector<std::string> parts;
    for (const Layout& layout : layouts) {
        if (std::ranges::count(parts, describe(layout)) == 0) {
            parts.push_back(describe(layout));
        }
    }
    return join(parts, "; or ");
}

} // namespace headway
