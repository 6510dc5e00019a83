#include "sessions/materials.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/data/load.h"
#include "core/data/messages.h"
#include "core/data/sources.h"
#include "sessions/probed_columns.h"
#include "sessions/probing.h"
#include "sessions/recording.h"

#include <algorithm>

namespace headway {

Materials::Materials(Workbench& workbench, EvaluationSetup& setup, const Progress& progress)
    : probes(setup.probeRun ? workbench.probeRun(*setup.probeRun) : nullptr), bench(&workbench) {
    if (setup.limit < 0 || setup.documents.value_or(1) < 1) {
        throw InputError("A number of questions or documents is not above 0.",
                         "Give a positive number, or none for the default.");
    }
    framing.preamble =
        joinParagraphs({loadInstruction(setup.instruction), loadPrimer(setup.primer, progress)});
    setup.instruction = lastingSource(setup.instruction);
    setup.primer = lastingSource(setup.primer, CatalogueKind::Primer);

    if (!probes) {
        workbench.forgetFolderModel();
    }
    model = probes ? probedModel(workbench, *probes, setup.model, progress)
                   : workbench.model(setup.model, progress);
    framing.model = model.get();
    settleChoice(setup.model, model->choice);
}

Dataset Materials::probedQuestions(const Progress& progress) const {
    if (!probes) {
        throw InputError("No questions were given, and nothing was probed.",
                         "Choose a question set, or probe one first.");
    }
    Dataset data = probes->data;
    // Best answers and categories change no probe, so they may have been added or corrected since.
    if (data.hasQuestions()) {
        try {
            if (Dataset again = loadData(probes->request.data, probes->request.columns, progress);
                again.fingerprint() == data.fingerprint()) {
                data = std::move(again);
            } else {
                data.notes.push_back(data.title +
                                     " has changed since it was probed. These are its rows as they "
                                     "were then; probe again for the new ones.");
            }
        } catch (const Error&) {
            // The sources have gone, and the stored rows serve.
        }
    }
    addCategories(data, probes->request.data, progress);
    return data;
}

Dataset Materials::questionsIn(const std::vector<std::string>& sources,
                               const Progress& progress) const {
    const bool isProbed = probes && probes->request.data == lastingSources(sources);
    Dataset data = loadData(
        sources, isProbed ? probes->request.columns : probedColumns(*bench, sources), progress);
    addCategories(data, sources, progress);
    return data;
}

void Materials::keepFitting(std::vector<Question>& questions, int answerTokens,
                            std::vector<std::string>& notes) const {
    const std::vector<std::int64_t> needed = framing.tokensNeeded(questions, answerTokens);
    std::vector<Question> kept;
    std::vector<std::string> tooLong;
    for (std::size_t i = 0; i < questions.size(); ++i) {
        if (needed[i] <= model->context()) {
            kept.push_back(std::move(questions[i]));
        } else {
            tooLong.push_back(questions[i].text);
        }
    }
    if (kept.empty()) {
        throw InputError(concat("No question fits the context of ", model->choice.name,
                                ", which holds ", model->context(), " tokens: the shortest needs ",
                                std::ranges::min(needed), " with the primer and its answer."),
                         "Use a shorter primer or none, or a model with a longer context.");
    }
    noteByName(
        concat("Questions left out for not fitting the context of ", model->context(), " tokens"),
        tooLong, notes);
    questions = std::move(kept);
}

void Materials::describe(RunRecord& record) const {
    record.model = model->choice.name;
    record.modelFingerprint = model->fingerprint;
    record.dataFingerprint = probes ? probes->data.fingerprint() : "";
}

GeneralText::GeneralText(const LanguageModel& model, EvaluationSetup& setup, int defaultDocuments,
                         const Progress& progress) {
    const Corpus corpus = loadCorpus(setup.text, progress);
    title = corpus.title;
    setup.text = lastingSource(setup.text, CatalogueKind::GeneralText);
    // A quick look at a few questions should not wait for the whole sample.
    setup.documents = setup.documents.value_or(
        setup.limit > 0 ? std::min(setup.limit, defaultDocuments) : defaultDocuments);
    static_cast<TextSample&>(*this) = sampleText(model, corpus, *setup.documents);
}

std::vector<TokenIds> documentsOfFold(const std::vector<TokenIds>& documents, int fold, int folds) {
    std::vector<TokenIds> share;
    for (std::int64_t i = fold; i < std::ssize(documents); i += folds) {
        share.push_back(documents[i]);
    }
    return share;
}

void validate(const Tuning& tuning) {
    if (std::ranges::count(choiceMetrics, tuning.benefit) == 0 || !(tuning.klBudget > 0)) {
        throw InputError("A sweep's benefit must be mc1, mc2 or mc3, and its KL budget above 0.",
                         "Try mc1 and 0.5.");
    }
}

} // namespace headway
