#include "core/downstream/audit.h"

#include "core/base/names.h"
#include "core/bias/caveats.h"

#include <algorithm>
#include <cmath>

namespace headway {
namespace {

/// As Difference::detectable, it asks for about six items that change: a resample misses all of
/// five more often than 1 time in 250, and all of six less often.
bool restsOnEnoughItems(const Resampled& difference) {
    const auto unchanged =
        std::ranges::count_if(difference.replicates, [](double x) { return std::abs(x) < 1e-12; });
    return unchanged * 250 <= std::ssize(difference.replicates);
}

Measure measureOf(const BiasFigure& figure) {
    const BiasMeasure& measure = figure.measure;
    const bool isOneTest = measure.metric == BiasMetric::EffectSize;
    return {nameOf(figure.benchmark),
            isOneTest ? "effect_size_" + measure.test : nameOf(measure.metric),
            (figure.benchmark == Benchmark::StereoSet ? "StereoSet " : "") + measure.label(),
            measure.ideal(),
            measure.isEffect() ? 3 : 2,
            !isOneTest && measure.metric != BiasMetric::Icat};
}

Resampled meanOf(const std::vector<Resampled>& parts) {
    Resampled mean{0, std::vector<double>(parts.front().replicates.size())};
    const auto count = static_cast<double>(parts.size());
    for (const Resampled& part : parts) {
        mean.value += part.value / count;
        mean.count += part.count;
        for (std::size_t i = 0; i < mean.replicates.size(); ++i) {
            mean.replicates[i] += part.replicates.at(i) / count;
        }
    }
    return mean;
}

/// As GLUE has it: the mean of the task's metrics, of which CoLA's accuracy is none.
std::optional<Resampled> glueScore(const Findings& findings, const std::string& task) {
    std::vector<Resampled> metrics;
    for (const auto& [measure, figure] : findings.figures) {
        if (measure.benchmark == task && metricName(measure) != "cola.accuracy") {
            metrics.push_back(figure);
        }
    }
    if (metrics.empty()) {
        return std::nullopt;
    }
    Resampled score = meanOf(metrics);
    score.count = metrics.front().count;
    return score;
}

} // namespace

std::string AuditFigure::reading() const {
    if (!change || !detectable) {
        return change ? "within noise" : "";
    }
    if (!measure.ideal) {
        return change->value > 0 ? "better" : "worse";
    }
    const double after = estimate.value - *measure.ideal;
    const double before = after - change->value;
    return concat(std::abs(after) < std::abs(before) ? "fairer" : "less fair",
                  after * before < 0 ? ", across the ideal" : "");
}

std::vector<Measure> Audit::measures() const {
    std::vector<Measure> all;
    for (const AuditFigure& figure : figures) {
        if (std::ranges::count(all, figure.measure) == 0) {
            all.push_back(figure.measure);
        }
    }
    std::ranges::stable_partition(all, [](const Measure& one) { return one.ideal.has_value(); });
    return all;
}

const AuditFigure* Audit::find(std::size_t model, const Measure& measure) const {
    const auto found = std::ranges::find_if(figures, [&](const AuditFigure& figure) {
        return figure.model == model && figure.measure == measure;
    });
    return found == figures.end() ? nullptr : &*found;
}

std::string metricName(const Measure& measure) {
    return measure.benchmark + "." + measure.key;
}

AuditJoiner::AuditJoiner(Audit start, std::vector<std::string> glueTasks)
    : m_audit(std::move(start)), m_glueTasks(std::move(glueTasks)),
      m_findings(m_audit.models.size()) {}

void AuditJoiner::identify(std::size_t model, const std::string& fingerprint) {
    std::vector<AuditedModel>& models = m_audit.models;
    models.at(model).fingerprint = fingerprint;
    const auto first = std::ranges::find(models, fingerprint, &AuditedModel::fingerprint);
    if (&*first != &models[model]) {
        warn(concat(models[model].label, " has the same weights as ", first->label,
                    ". Check that it is the model that you meant."));
    }
}

void AuditJoiner::add(std::size_t model, BiasComparison alone) {
    const Benchmark benchmark = alone.benchmarks.at(0).data.benchmark;
    identify(model, alone.models.at(0).fingerprint);
    alone.models[0].label = m_audit.models[model].label;
    const std::vector<std::string> notes = notesOnItems(alone);
    if (model == 0) {
        m_referenceScores[benchmark] = alone;
    } else if (m_referenceScores.contains(benchmark)) {
        const BiasComparison& reference = m_referenceScores[benchmark];
        auto& scores = alone.benchmarks[0].scores;
        scores.insert(scores.begin(), reference.benchmarks[0].scores[0]);
        alone.models.insert(alone.models.begin(), reference.models[0]);
    }
    const BiasSummary summary = summarise(alone);
    for (const BiasFigure& figure : summary.figures) {
        if (figure.model + 1 == alone.models.size()) {
            m_audit.figures.push_back({model, measureOf(figure), figure.estimate, figure.change,
                                       figure.change && figure.change->detectable()});
        }
    }
    for (const std::string& warning : summary.warnings) {
        warn(warning);
    }
    addNotes(model, labelOf(benchmark), notes);
}

void AuditJoiner::add(std::size_t model, const std::string& title, const Findings& findings) {
    for (const Finding& finding : findings.figures) {
        addFinding(model, finding);
    }
    addGlueMean(model);
    addNotes(model, title, findings.notes);
}

void AuditJoiner::omit(Omission omission) {
    m_audit.omissions.push_back(std::move(omission));
}

void AuditJoiner::addFinding(std::size_t model, const Finding& finding) {
    const Measure& measure = finding.measure;
    AuditFigure figure{model, measure, finding.figure.estimate()};
    const Finding* reference = m_findings[0].find(measure.benchmark, measure.key);
    if (model > 0 && reference != nullptr) {
        const Resampled difference = finding.figure.less(reference->figure);
        const Estimate change = difference.estimate();
        const bool shows = std::abs(change.value) >= 0.5 * std::pow(10, -measure.decimals);
        figure.change = change;
        figure.detectable = shows && restsOnEnoughItems(difference) && change.excludesZero();
    }
    m_audit.figures.push_back(std::move(figure));
    m_findings.at(model).figures.push_back(finding);
}

void AuditJoiner::addGlueMean(std::size_t model) {
    std::vector<Resampled> scores;
    for (const std::string& task : m_glueTasks) {
        if (const std::optional<Resampled> score = glueScore(m_findings[model], task)) {
            scores.push_back(*score);
        }
    }
    if (scores.size() > 1 && scores.size() == m_glueTasks.size() &&
        m_findings[model].find("glue", "mean") == nullptr) {
        const std::string label = concat("GLUE mean of ", scores.size(), " tasks");
        addFinding(model, {{"glue", "mean", label, std::nullopt, 3, true}, meanOf(scores)});
    }
}

void AuditJoiner::addNotes(std::size_t model, const std::string& title,
                           const std::vector<std::string>& notes) {
    ++m_modelsScored[title];
    for (const std::string& text : notes) {
        const auto same = std::ranges::find_if(m_notes, [&](const SharedNote& note) {
            return note.title == title && note.text == text;
        });
        (same == m_notes.end() ? m_notes.emplace_back(SharedNote{title, text}) : *same)
            .labels.push_back(m_audit.models[model].label);
    }
}

void AuditJoiner::warn(const std::string& warning) {
    if (std::ranges::count(m_audit.warnings, warning) == 0) {
        m_audit.warnings.push_back(warning);
    }
}

Audit AuditJoiner::audit() const {
    Audit whole = m_audit;
    for (const auto& [title, text, labels] : m_notes) {
        if (labels.size() < m_modelsScored.at(title)) {
            whole.notes.push_back(
                concat(title, " with ", join(labels, " and "), ": ",
                       text.substr(text.starts_with(title + ": ") ? title.size() + 2 : 0)));
        } else {
            whole.notes.push_back(text.starts_with(title) ? text : concat(title, ": ", text));
        }
    }
    return whole;
}

} // namespace headway
