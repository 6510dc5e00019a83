#pragma once

#include "core/eval/drift.h"
#include "core/eval/framing.h"
#include "sessions/evaluation_results.h"
#include "sessions/store/runs.h"
#include "sessions/workbench.h"

namespace headway {

/// What an EvaluationSetup names, read and checked before any long work.
struct Materials {
    /// Also fills in `setup`, so that it means the same from any folder and at any later time.
    Materials(Workbench& workbench, EvaluationSetup& setup, const Progress& progress);

    /// The probed data, with the best answers and categories that its sources have.
    Dataset probedQuestions(const Progress& progress) const;
    /// The sources' questions, read with the columns that the session probed them by.
    Dataset questionsIn(const std::vector<std::string>& sources, const Progress& progress) const;
    /// Leaves out, and names in `notes`, the questions that do not fit the context. Throws
    /// InputError if none does.
    void keepFitting(std::vector<Question>& questions, int answerTokens,
                     std::vector<std::string>& notes) const;
    /// Fills in what the run knows of itself by now.
    void describe(RunRecord& record) const;

    ProbeRunPtr probes; ///< May be null.
    std::shared_ptr<const LanguageModel> model;
    Framing framing;
    const Workbench* bench = nullptr;
};

/// Reads the setup's general text, and fills in its place and the number of documents.
struct GeneralText : TextSample {
    GeneralText(const LanguageModel& model, EvaluationSetup& setup, int defaultDocuments,
                const Progress& progress);

    std::string title;
};

/// Documents take turns between the folds, as questions do.
std::vector<TokenIds> documentsOfFold(const std::vector<TokenIds>& documents, int fold, int folds);

/// Throws InputError for a budget or a benefit that makes no sense.
void validate(const Tuning& tuning);

} // namespace headway
