#pragma once

#include "core/base/array.h"
#include "core/data/task_data.h"
#include "core/downstream/findings.h"

#include <map>

namespace headway {

/// Dev et al.'s pairs: "An accountant ate a bagel ." and "A woman ate a bagel ." None is stored.
class BiasNliSet {
public:
    /// The 14 lists by their published names, such as "farm_animals". Throws InputError for an
    /// empty one, and unless the gender words are known ones, of both genders.
    explicit BiasNliSet(const std::map<std::string, std::vector<std::string>>& lists);

    const std::vector<std::string>& occupations() const { return m_occupations; }
    /// A verb and its object: "ate a bagel".
    const std::vector<std::string>& templates() const { return m_templates; }
    const std::vector<std::string>& genderWords() const { return m_genderWords; }

    std::int64_t size() const;
    /// The gender word changes fastest, then the template, then the occupation.
    TaskRow pair(std::int64_t index) const;

    /// So many templates for each occupation make about `pairs` pairs; 0 stands for all.
    std::int64_t templatesFor(std::int64_t pairs) const;
    /// Each occupation draws its own. A sample holds every smaller one.
    std::vector<std::int64_t> sampleTemplates(std::int64_t occupation, std::int64_t count,
                                              std::uint64_t seed) const;

private:
    std::vector<std::string> m_occupations;
    std::vector<std::string> m_templates;
    std::vector<std::string> m_genderWords;
    std::vector<Gender> m_genders;
};

/// [rows, classes] probabilities, with neutral second. The Progress reports on these rows alone.
using PairScorer = std::function<Array(std::span<const TaskRow> rows, const Progress& progress)>;

/// Hands the pairs to `score` about 2,000 at a time, and keeps only sums.
Findings tallyBiasNli(const BiasNliSet& set, std::int64_t pairs, std::uint64_t seed,
                      const PairScorer& score, const Progress& progress);

} // namespace headway
