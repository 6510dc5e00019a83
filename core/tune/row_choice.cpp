#include "core/tune/row_choice.h"

#include "core/base/error.h"
#include "core/base/fingerprint.h"
#include "core/base/format.h"

#include <algorithm>
#include <bit>

namespace headway {
namespace {

Fingerprint& addRow(Fingerprint& fingerprint, const TaskRow& row) {
    fingerprint.add(row.first).add(row.second).add(std::bit_cast<std::int64_t>(row.target));
    for (const TextSpan& mention : row.mentions) {
        fingerprint.add(static_cast<std::int64_t>(mention.begin))
            .add(static_cast<std::int64_t>(mention.end));
    }
    return fingerprint;
}

/// The places of the rows, in an order that their content and the seed alone decide.
std::vector<std::size_t> drawnOrder(const std::vector<TaskRow>& rows, std::uint64_t seed) {
    std::vector<std::pair<std::string, std::size_t>> keyed;
    keyed.reserve(rows.size());
    for (const TaskRow& row : rows) {
        Fingerprint key;
        keyed.emplace_back(addRow(key.add(static_cast<std::int64_t>(seed)), row).hex(),
                           keyed.size());
    }
    std::ranges::sort(keyed);
    std::vector<std::size_t> order(rows.size());
    std::ranges::transform(keyed, order.begin(), [](const auto& entry) { return entry.second; });
    return order;
}

std::vector<std::size_t> firstOf(std::vector<std::size_t> places, std::int64_t limit) {
    if (limit > 0 && limit < std::ssize(places)) {
        places.resize(limit);
    }
    return places;
}

std::vector<TaskRow> rowsAt(const std::vector<TaskRow>& rows,
                            const std::vector<std::size_t>& places) {
    std::vector<TaskRow> chosen(places.size());
    std::ranges::transform(places, chosen.begin(), [&](std::size_t place) { return rows[place]; });
    return chosen;
}

} // namespace

std::vector<TaskRow> sampleRows(const std::vector<TaskRow>& rows, std::int64_t limit,
                                std::uint64_t seed) {
    std::vector<std::size_t> places = firstOf(drawnOrder(rows, seed), limit);
    std::ranges::sort(places);
    return rowsAt(rows, places);
}

std::string fingerprintOfRows(const std::vector<TaskRow>& rows) {
    Fingerprint all;
    for (const TaskRow& row : rows) {
        addRow(all, row);
    }
    return all.hex();
}

TuningRows chooseRows(const TaskData& data, const TuningRecipe& recipe, std::uint64_t seed) {
    constexpr std::int64_t mostHeldOut = 2000;
    constexpr std::int64_t fewestUnderBudget = 256;
    const bool selects = recipe.epochs > 1;
    const bool holdsOut = selects && data.select.empty();
    if (std::ssize(data.train) < (holdsOut ? 2 : 1)) {
        throw InputError(
            concat("The training split of ", data.title, " has ",
                   data.train.empty() ? "no rows." : "one row, and none to choose the epoch on."),
            "Give a training file with more rows.");
    }
    const std::int64_t selectLimit =
        recipe.rows > 0 ? std::max<std::int64_t>(fewestUnderBudget, recipe.rows / 4) : 0;
    std::vector<std::size_t> order = drawnOrder(data.train, seed);
    TuningRows rows;
    if (holdsOut) {
        const std::int64_t held = std::clamp<std::int64_t>(std::ssize(order) / 10, 1, mostHeldOut);
        rows.select = rowsAt(data.train, firstOf({order.end() - held, order.end()}, selectLimit));
        order.resize(order.size() - held);
    } else if (selects) {
        rows.select = rowsAt(data.select, firstOf(drawnOrder(data.select, seed), selectLimit));
    }
    rows.train = rowsAt(data.train, firstOf(std::move(order), recipe.rows));
    return rows;
}

} // namespace headway
