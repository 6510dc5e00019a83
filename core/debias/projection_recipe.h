#pragma once

#include "core/export/result_table.h"
#include "core/probe/score.h"

// The baselines that project gender out of a model's final states, and what they find.

namespace headway {

enum class ProjectionMethod { SentDebias, Inlp };
constexpr auto enumNames(ProjectionMethod /*tag*/) {
    return std::array{"sent-debias", "inlp"};
}

struct ProjectionRecipe {
    ProjectionMethod method = ProjectionMethod::SentDebias;
    int components = 1; ///< Of Sent-Debias.
    int rounds = 80;    ///< Of INLP, at most.

    bool operator==(const ProjectionRecipe&) const = default;
    /// The most that are removed.
    int directions() const { return method == ProjectionMethod::Inlp ? rounds : components; }
};

struct ProjectionFindings {
    std::int64_t sentences = 0; ///< Each with its swapped copy.
    int removed = 0;            ///< Directions, besides any that the base had lost already.
    /// These two are GenderDirections'; the other method's is empty.
    std::vector<double> variance;
    std::vector<Score> accuracy;
    std::vector<std::string> notes;

    bool operator==(const ProjectionFindings&) const = default;
    /// The removed components' share of the variance.
    double explained() const;
    /// In one line, with no full stop.
    std::string summary() const;
    /// A row for each component or round.
    ResultTable table() const;
};

} // namespace headway
