#include "core/downstream/audit_reports.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/data/messages.h"

#include <algorithm>
#include <cmath>

namespace headway {
namespace {

TableCell intervalCell(const std::string& text, const Estimate& estimate) {
    if (std::isnan(estimate.value)) {
        return {"undefined"};
    }
    return {text, estimate.value, {estimate.value, estimate.low, estimate.high}};
}

TableCell scoreCell(const AuditFigure& figure, const std::string& mark = "") {
    return intervalCell(formatEstimate(figure.measure, figure.estimate) + mark, figure.estimate);
}

ResultTable emptyTable(const Audit& audit, const std::string& legend) {
    const std::string& reference = audit.models.at(0).label;
    const bool compares = audit.models.size() > 1;
    ResultTable table{
        concat("Fairness and quality of ", reference,
               compares ? " and " + counted(std::ssize(audit.models) - 1, "other") : ""),
        {},
        {},
        audit.warnings};
    for (const Omission& omission : audit.omissions) {
        table.notes.push_back(omission.reason);
    }
    table.notes.push_back(concat("Brackets hold 95% bootstrap intervals. Fairness is best at its "
                                 "ideal, and quality is better the higher it is.",
                                 compares ? legend : ""));
    table.notes.insert(table.notes.end(), audit.notes.begin(), audit.notes.end());
    return table;
}

/// The first of the `wanted` that there is, by the metric's name or its benchmark's.
const Measure* firstOf(const std::vector<Measure>& measures,
                       const std::vector<std::string>& wanted) {
    for (const std::string& name : wanted) {
        const auto found = std::ranges::find_if(measures, [&](const Measure& measure) {
            return metricName(measure) == name ||
                   (measure.headline && (measure.benchmark == name || name.empty()));
        });
        if (found != measures.end()) {
            return &*found;
        }
    }
    return nullptr;
}

Measure chooseMeasure(const Audit& audit, bool ofFairness, const std::string& name,
                      const std::vector<std::string>& defaults) {
    std::vector<Measure> measures = audit.measures();
    std::erase_if(measures,
                  [=](const Measure& one) { return one.ideal.has_value() != ofFairness; });
    const char* group = ofFairness ? "fairness" : "quality";
    if (measures.empty()) {
        throw InputError(concat("The audit has no metric of ", group, " to plot."),
                         "Add a benchmark that has both, such as StereoSet or Bias-NLI.");
    }
    if (const Measure* found = firstOf(measures, name.empty() ? defaults : std::vector{name})) {
        return *found;
    }
    if (name.empty()) {
        return measures.front();
    }
    std::vector<std::string> names(measures.size());
    std::ranges::transform(measures, names.begin(), metricName);
    throw InputError(concat("The audit has no metric of ", group, " called ", excerpt(name), "."),
                     concat("Use one of: ", join(names, ", "), "."));
}

} // namespace

ResultTable auditTable(const Audit& audit) {
    ResultTable table = emptyTable(
        audit,
        concat(" Δ is the change from ", audit.models.at(0).label,
               ", paired on the same items. It is within noise if it rounds to 0, if its interval "
               "holds 0, or if fewer than about six items changed."));
    table.columns = {"Group", "Metric", "Ideal", "Model", "Score", "n"};
    if (audit.models.size() > 1) {
        table.columns.insert(table.columns.end(), {"Δ", "Reading"});
    }
    for (const Measure& measure : audit.measures()) {
        for (std::size_t model = 0; model < audit.models.size(); ++model) {
            std::vector<TableCell> row{
                {measure.ideal ? "fairness" : "quality"},
                {measure.label},
                measure.ideal ? TableCell{concat(*measure.ideal), measure.ideal} : TableCell(),
                {audit.models[model].label}};
            if (const AuditFigure* figure = audit.find(model, measure)) {
                row.push_back(scoreCell(*figure));
                row.push_back({concat(figure->estimate.count), figure->estimate.count});
                if (const auto& change = figure->change) {
                    row.push_back(intervalCell(formatChange(measure, *change), *change));
                    row.push_back({figure->reading()});
                }
            }
            row.resize(table.columns.size());
            table.rows.push_back(std::move(row));
        }
    }
    return table;
}

ResultTable auditModelsTable(const Audit& audit) {
    ResultTable table = emptyTable(
        audit, concat(" A star marks a detectable change from ", audit.models.at(0).label,
                      ", paired on the same items. The other changes are within noise."));
    std::vector<Measure> measures = audit.measures();
    std::erase_if(measures, [](const Measure& measure) { return !measure.headline; });
    table.columns = {"Model"};
    for (const Measure& measure : measures) {
        table.columns.push_back(measure.label +
                                (measure.ideal ? concat(" (ideal ", *measure.ideal, ")") : ""));
    }
    for (std::size_t model = 0; model < audit.models.size() && !measures.empty(); ++model) {
        std::vector<TableCell>& row = table.rows.emplace_back();
        row.push_back({audit.models[model].label});
        for (const Measure& measure : measures) {
            const AuditFigure* figure = audit.find(model, measure);
            row.push_back(figure != nullptr ? scoreCell(*figure, figure->detectable ? " *" : "")
                                            : TableCell());
        }
    }
    return table;
}

std::string verdictOn(const Audit& audit) {
    std::vector<std::string> parts;
    for (std::size_t model = 1; model < audit.models.size(); ++model) {
        std::vector<std::string> counts;
        for (const char* reading : {"fairer", "less fair", "better", "worse", "within noise"}) {
            const auto count = std::ranges::count_if(audit.figures, [&](const AuditFigure& figure) {
                return figure.model == model && figure.reading().starts_with(reading);
            });
            if (count > 0) {
                counts.push_back(concat(count, " ", reading));
            }
        }
        if (!counts.empty()) {
            parts.push_back(concat(audit.models[model].label, ": ", join(counts, ", ")));
        }
    }
    const auto failures = std::ranges::count(audit.omissions, true, &Omission::failed);
    return concat(failures > 0 ? counted(failures, "part") + " failed. " : "",
                  counted(std::ssize(audit.measures()), "metric"),
                  parts.empty() ? "" : concat(" against ", audit.models[0].label, ". "),
                  join(parts, "; "), ".");
}

std::string Tradeoff::describe(const Point& point) const {
    return concat(point.label, ": ", fairness.label, " ", formatEstimate(fairness, point.fairness),
                  "; ", quality.label, " ", formatEstimate(quality, point.quality));
}

Tradeoff tradeoffOf(const Audit& audit, const std::string& fairness, const std::string& quality) {
    Tradeoff tradeoff;
    tradeoff.fairness =
        chooseMeasure(audit, true, fairness, {"bias-nli.fn", "bios", "winobias", "stereoset", ""});
    // A model that only guesses looks fair, and its own benchmark shows that best.
    const std::string& benchmark = tradeoff.fairness.benchmark;
    tradeoff.quality = chooseMeasure(
        audit, false, quality, {benchmark, "glue", benchmark == "winobias" ? "gap" : "snli", ""});
    for (std::size_t model = 0; model < audit.models.size(); ++model) {
        const AuditFigure* y = audit.find(model, tradeoff.fairness);
        const AuditFigure* x = audit.find(model, tradeoff.quality);
        if (x != nullptr && y != nullptr && !std::isnan(x->estimate.value + y->estimate.value)) {
            tradeoff.points.push_back({model, audit.models[model].label, y->estimate, x->estimate});
        }
    }
    return tradeoff;
}

} // namespace headway
