#include "core/embed/word_reports.h"

#include "core/base/names.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <iomanip>

namespace headway {
namespace {

/// "2-MABEL". The number tells equal labels apart.
std::string folderName(std::size_t model, std::string label) {
    const auto unsafe = [](unsigned char c) {
        return c >= 128 || (std::isalnum(c) == 0 && c != '-' && c != '.');
    };
    std::replace_if(label.begin(), label.end(), unsafe, '_');
    return concat(model + 1, "-", label.substr(0, 64));
}

std::string vectorLines(const Array& vectors) {
    std::ostringstream out;
    out.imbue(std::locale::classic());
    out << std::setprecision(6);
    for (std::size_t i = 0; i < vectors.values.size(); ++i) {
        out << vectors.values[i] << ((i + 1) % vectors.shape[1] == 0 ? '\n' : '\t');
    }
    return out.str();
}

std::string metadataLines(const Terms& terms, const Array& vectors) {
    const GenderAxis axis(terms, vectors);
    std::string lines = "word\tgroup\tlean\tindex\n";
    for (std::int64_t row = 0; row < std::ssize(terms); ++row) {
        // The format has no quoting, and a tidied term has no tab and no line break.
        lines += concat(tidiedTerm(terms[row].text), '\t', nameOf(terms[row].group), '\t',
                        fixed(axis.lean(vectors.row(row)).value, 6), '\t', row, '\n');
    }
    return lines;
}

} // namespace

std::vector<TermReading> readTerm(const WordComparison& comparison, std::size_t term,
                                  std::optional<int> layer) {
    std::vector<TermReading> readings;
    for (std::size_t model = 0; model < comparison.spaces.size(); ++model) {
        const WordSpace& space = *comparison.spaces[model];
        const Array vectors = layerOf(space.vectors, space.layer(layer));
        const GenderAxis axis(comparison.terms, vectors);
        readings.push_back({comparison.labels[model], space.layer(layer),
                            axis.lean(vectors.row(static_cast<std::int64_t>(term)))});
    }
    return readings;
}

std::string leaningOf(const Estimate& lean) {
    if (lean.low > 0) {
        return "female";
    }
    return lean.high < 0 ? "male" : "neither";
}

std::string leanText(double lean) {
    const std::string size = fixed(std::abs(lean), 3);
    return size == fixed(0, 3) ? size : (lean < 0 ? "-" : "+") + size;
}

std::string leanText(const Estimate& lean) {
    return concat(leanText(lean.value), " [", leanText(lean.low), ", ", leanText(lean.high), "] ",
                  leaningOf(lean));
}

std::string isotropyText(const Estimate& isotropy) {
    return concat(fixed(isotropy.value, 2), " [", fixed(isotropy.low, 2), ", ",
                  fixed(isotropy.high, 2), "]");
}

std::string titleOf(MapKind kind) {
    constexpr std::array titles{"Words along the gender axis",
                                "Words in their first two principal components", "Words by t-SNE"};
    return titles.at(static_cast<std::size_t>(kind));
}

std::string captionOf(const WordMaps& maps) {
    const bool several = maps.models.size() > 1;
    std::string axes;
    if (maps.options.kind == MapKind::Gender) {
        axes = concat("Across: the cosine with the direction from the male terms' mean to the "
                      "female terms'. Up: the main direction that is left",
                      several ? ", matched to the first model's." : ".");
    } else {
        axes =
            concat(maps.options.kind == MapKind::Pca
                       ? "Principal components of these words"
                       : concat("Exact t-SNE, seed ", maps.options.seed,
                                ", in which only short distances are meaningful"),
                   several ? "; each map is scaled, and turned to the first by Procrustes." : ".");
    }
    return concat(maps.terms.size(), " words. ", axes, " Isotropy: the mean cosine between ",
                  maps.models.front().isotropy.count,
                  " unrelated sentences, with its 95% interval; lower is more isotropic. Gender "
                  "gap: the distance between the two means. ",
                  genderAxisLimits);
}

ResultTable neighboursTable(const std::string& term, const std::vector<TermReading>& readings) {
    ResultTable table{"Neighbours of " + term, {"Model", "Lean", "Nearest words, with cosines"}};
    for (const TermReading& reading : readings) {
        std::vector<std::string> nearest;
        nearest.reserve(reading.neighbours.size());
        for (const Neighbour& neighbour : reading.neighbours) {
            nearest.push_back(concat(neighbour.word, " ", fixed(neighbour.cosine, 2)));
        }
        const Estimate& lean = reading.lean;
        table.rows.push_back({{reading.label},
                              {leanText(lean), lean.value, {lean.value, lean.low, lean.high}},
                              {nearest.empty() ? "…" : join(nearest, ", ")}});
    }
    table.notes = {genderAxisLimits};
    return table;
}

std::vector<Path> writeProjectorFiles(const WordComparison& comparison, std::optional<int> layer,
                                      const Path& folder) {
    comparison.requireLayer(layer);
    std::vector<Path> folders;
    for (std::size_t model = 0; model < comparison.spaces.size(); ++model) {
        const WordSpace& space = *comparison.spaces[model];
        const Array vectors = layerOf(space.vectors, space.layer(layer));
        folders.push_back(folder / folderName(model, comparison.labels[model]));
        writeFile(folders.back() / "vectors.tsv", vectorLines(vectors));
        writeFile(folders.back() / "metadata.tsv", metadataLines(comparison.terms, vectors));
    }
    return folders;
}

} // namespace headway
