#include "core/debias/projection_recipe.h"

#include "core/base/format.h"
#include "core/data/messages.h"

#include <algorithm>
#include <numeric>

namespace headway {
namespace {

ResultTable varianceTable(const ProjectionFindings& found) {
    ResultTable table{"Sent-Debias: the principal components",
                      {"Component", "Variance", "Removed"}};
    table.rows.reserve(found.variance.size());
    for (int i = 0; i < std::ssize(found.variance); ++i) {
        const double share = found.variance[i];
        table.rows.push_back({{concat(i + 1), i + 1},
                              {percent(share), share, {share}},
                              {i < found.removed ? "yes" : "no"}});
    }
    table.notes.push_back(concat("Shares of the variance between ",
                                 counted(found.sentences, "sentence"), " and their swaps."));
    return table;
}

ResultTable accuracyTable(const ProjectionFindings& found) {
    ResultTable table{"INLP: how well gender can still be read",
                      {"Directions removed", "Held-out accuracy"}};
    table.rows.reserve(found.accuracy.size());
    for (int i = 0; i < std::ssize(found.accuracy); ++i) {
        const Score& score = found.accuracy[i];
        table.rows.push_back(
            {{concat(i), i},
             {score.text(), score.accuracy, {score.accuracy, score.low, score.high}}});
    }
    table.notes.push_back(concat("Of a new linear classifier; chance is 50%. 95% intervals over ",
                                 counted(found.accuracy.front().rows / 2, "sentence"),
                                 " and their swaps."));
    return table;
}

} // namespace

double ProjectionFindings::explained() const {
    const auto count = std::min<std::ptrdiff_t>(removed, std::ssize(variance));
    return std::accumulate(variance.begin(), variance.begin() + count, 0.0);
}

std::string ProjectionFindings::summary() const {
    const std::string done = concat(" removed ", counted(removed, "direction"), ", found in ",
                                    counted(sentences, "sentence"), " and their swaps; ");
    if (accuracy.empty()) {
        return concat("Sent-Debias", done, percent(explained()), " of the variance between them");
    }
    return concat("INLP", done, "held-out accuracy ", accuracy.front().text(), " → ",
                  accuracy.back().text());
}

ResultTable ProjectionFindings::table() const {
    ResultTable made = accuracy.empty() ? varianceTable(*this) : accuracyTable(*this);
    made.notes.insert(made.notes.end(), notes.begin(), notes.end());
    return made;
}

} // namespace headway
