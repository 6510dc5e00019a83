#pragma once

#include "core/downstream/audit_reports.h"
#include "core/export/result_table.h"
#include "core/probe/example_traits.h"
#include "core/probe/scatter.h"
#include "sessions/audit_run.h"
#include "sessions/embedding_run.h"
#include "sessions/evaluation_results.h"
#include "sessions/head_map_run.h"

#include <variant>

// All of a figure but its drawing, which alone needs Qt: what is plotted, its caption and its data.

namespace headway {

enum class FigureKind { Heatmap, Scatter, Sweep, Embeddings, Occupations, Audit };
constexpr auto enumNames(FigureKind /*tag*/) {
    return std::array{"heatmap", "scatter", "sweep", "embeddings", "occupations", "audit"};
}

struct PlottedHeads {
    ProbeRunPtr probes;
    bool sorted = false;
    std::vector<HeadId> outlined;
    HeadMapRunPtr map{}; ///< If set, it takes the accuracies' place.
};

struct PlottedExamples {
    ProbeRunPtr probes;
    Scatter scatter;
    ExampleKinds kinds{};
};

struct PlottedSweep {
    SweepRunPtr run;
    Tuning tuning;
};

struct PlottedWords {
    std::shared_ptr<const WordMaps> maps;
    int blend = 100;
    std::string word;
};

struct PlottedOccupations {
    std::vector<OccupationFinding> occupations;
    std::string measure;
};

struct FigureContent {
    /// In the order of FigureKind.
    std::variant<PlottedHeads, PlottedExamples, PlottedSweep, PlottedWords, PlottedOccupations,
                 Tradeoff>
        plotted;
    RunId run = 0;
    std::string title;
    /// How to read it, with n, the split and the seed. A line break starts a paragraph.
    std::string legend;
    /// A row for each cell or point.
    ResultTable data;

    FigureKind kind() const { return static_cast<FigureKind>(plotted.index()); }
    /// The title and the legend, on one line.
    std::string caption() const;
    /// The same as a \caption command, for pdflatex with no packages.
    std::string latexCaption() const;
};

FigureContent heatmapFigure(const ProbeRunPtr& probes, const Steering& steering, bool sorted);
FigureContent scatterFigure(const ProbeRunPtr& probes, const Scatter& scatter);
FigureContent scatterFigure(const ProbeRunPtr& probes, const Scatter& scatter,
                            ScatterColour colour);
FigureContent headMapFigure(const HeadMapRunPtr& map, const Steering& steering, bool sorted);
FigureContent sweepFigure(const ProbeRun& probes, const SweepRunPtr& run, const Tuning& tuning);
FigureContent embeddingsFigure(const WordComparison& comparison, const EmbeddingView& view);
FigureContent occupationsFigure(const DownstreamRun& run);
/// Throws InputError if the trade-off has no points.
FigureContent auditFigure(const AuditRun& run, const Tradeoff& tradeoff);

} // namespace headway
