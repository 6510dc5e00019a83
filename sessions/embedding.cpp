#include "sessions/embedding.h"

#include "core/base/error.h"
#include "core/base/fingerprint.h"
#include "core/base/names.h"
#include "core/data/messages.h"
#include "core/embed/word_vectors.h"
#include "core/model/encoder_model.h"
#include "sessions/model_labels.h"
#include "sessions/recording.h"
#include "sessions/store/embeddings.h"
#include "sessions/store/word_spaces.h"

#include <algorithm>
#include <cmath>

namespace headway {
namespace {

/// Change it with any correction to what a tokenizer or the encoder computes.
constexpr std::string_view recipe = "mean states 1";
/// Its vector is the origin that a space's other vectors are stored from.
constexpr const char* plainWord = "thing";
constexpr std::int64_t wordsPerBlock = 128;

using Texts = std::vector<std::string>;

std::string fingerprintOf(const Texts& texts) {
    Fingerprint fingerprint;
    for (const std::string& text : texts) {
        fingerprint.add(text);
    }
    return fingerprint.hex();
}

std::string keyOf(const ComparedModel& model) {
    return fingerprintOf(
        {std::string(recipe), model.fingerprint, nameOf(model.choice.compute.precision),
         fingerprintOf(sentencesFor(plainWord)), fingerprintOf(unrelatedSentences())});
}

/// Equal labels are numbered.
void nameModels(std::vector<ComparedModel>& models) {
    Texts labels;
    for (ComparedModel& model : models) {
        model.label = unusedLabel(
            model.label.empty() ? shortModelName(model.choice.name) : model.label, labels);
        labels.push_back(model.label);
    }
}

void requirePresent(const ComparedModel& model, const std::string& purpose) {
    if (model.isAbsent()) {
        throw InputError(
            concat(purpose, " needs the model ", model.label, ", and there is no folder ",
                   model.choice.name,
                   " on this machine. The session holds its vectors, not its "
                   "weights."),
            "Choose models that you have: a hub name, or the folder of one that you trained in the "
            "Debias tab or with `headway mabel train`.");
    }
}

/// The very model that a run recorded.
EncoderModelPtr recordedModel(Workbench& workbench, const ComparedModel& model,
                              const std::string& purpose, const Progress& progress) {
    requirePresent(model, purpose);
    EncoderModelPtr loaded = workbench.encoder(model.choice, progress);
    if (loaded->fingerprint != model.fingerprint) {
        throw InputError(concat("The files of ", model.choice.name,
                                " have changed since the session read its words."),
                         "Press Show in the Embeddings tab, or name it with --model, to read them "
                         "again.");
    }
    return loaded;
}

SpaceId spaceFor(Workbench& workbench, const EncoderModel& model, NewSpace space,
                 const std::string& label, const Progress& progress) {
    if (const auto known = findSpace(workbench.database(), space.key)) {
        return *known;
    }
    const std::string stage = "Measuring the isotropy of " + label;
    const Array sentences = embedTerms(model, unrelatedSentences(), stage, progress);
    for (int layer = 0; layer < sentences.shape[1]; ++layer) {
        space.isotropy.push_back(meanCosine(layerOf(sentences, layer)));
    }
    space.origin = embedTerms(model, {plainWord}, stage, progress);
    return storeSpace(workbench.database(), space);
}

/// Stores them a block at a time, so that a cancellation loses little.
void readWords(Workbench& workbench, const EncoderModel& model, SpaceId space, const Texts& texts,
               const std::string& stage, const Progress& progress) {
    const Texts missing = wordsMissing(workbench.database(), space, texts);
    const std::int64_t total = std::ssize(missing);
    for (std::int64_t start = 0; start < total; start += wordsPerBlock) {
        const Texts block(missing.begin() + start,
                          missing.begin() + std::min(total, start + wordsPerBlock));
        const auto onStep = [&](const ProgressStep& step) {
            const std::int64_t done =
                std::ssize(block) * step.done / std::max<std::int64_t>(step.total, 1);
            progress.step({stage, start + done, total});
        };
        const Array vectors = embedTerms(model, block, stage, {onStep, progress.onWarning});
        if (!std::all_of(vectors.values.begin(), vectors.values.end(),
                         [](float value) { return std::isfinite(value); })) {
            throw InputError(concat(model.choice.name, " gives vectors that are not finite."),
                             "Its weights are damaged: download or train it again.");
        }
        storeWordVectors(workbench.database(), space, block, vectors);
    }
}

std::optional<SpaceId> completeSpace(Workbench& workbench, const ComparedModel& model,
                                     const Texts& texts) {
    const auto space = findSpace(workbench.database(), keyOf(model));
    return space && wordsMissing(workbench.database(), *space, texts).empty() ? space
                                                                              : std::nullopt;
}

/// The typed terms that some model lacks tokens for, for one warning about them all.
class UnknownTerms {
public:
    void look(const EncoderModel& model, const std::string& label, const Terms& terms,
              const Texts& unread) {
        for (const Term& term : terms) {
            if (term.group == WordGroup::Typed && std::ranges::count(unread, term.text) > 0 &&
                holdsUnknownToken(model, term.text)) {
                addOnce(m_labels, label);
                addOnce(m_texts, term.text);
            }
        }
    }

    void report(const Progress& progress) const {
        Texts notes;
        noteByName(concat("Words whose place on the map means little, since ",
                          join(m_labels, " or "), " has no tokens for a part of them"),
                   m_texts, notes);
        for (const std::string& note : notes) {
            progress.warn(note);
        }
    }

private:
    static void addOnce(Texts& texts, const std::string& text) {
        if (std::ranges::count(texts, text) == 0) {
            texts.push_back(text);
        }
    }

    Texts m_labels;
    Texts m_texts;
};

/// Fills in what loading the model tells.
SpaceId readModel(Workbench& workbench, ComparedModel& model, const Terms& terms,
                  UnknownTerms& unknown, const Progress& progress) {
    if (const auto space = completeSpace(workbench, model, textsOf(terms))) {
        return *space;
    }
    const EncoderModelPtr loaded = model.fingerprint.empty()
                                       ? workbench.encoder(model.choice, progress)
                                       : recordedModel(workbench, model, "A new word", progress);
    settleChoice(model.choice, loaded->choice);
    model.fingerprint = loaded->fingerprint;
    const SpaceId space = spaceFor(workbench, *loaded, {keyOf(model)}, model.label, progress);
    unknown.look(*loaded, model.label, terms,
                 wordsMissing(workbench.database(), space, textsOf(terms)));
    readWords(workbench, *loaded, space, textsOf(terms), "Reading the words with " + model.label,
              progress);
    return space;
}

std::string summarise(const EmbedRun& run) {
    Texts parts;
    for (std::size_t model = 0; model < run.spaces.size(); ++model) {
        parts.push_back(concat(run.comparison.labels[model], " ",
                               fixed(run.comparison.spaces[model]->isotropy.back().value, 2)));
    }
    return concat(counted(std::ssize(run.comparison.terms), "word"),
                  "; cosine of unrelated sentences: ", join(parts, ", "));
}

void describe(RunRecord& record, const EmbedRequest& request) {
    Texts names;
    Texts fingerprints;
    for (const ComparedModel& model : request.models) {
        names.push_back(model.choice.name);
        fingerprints.push_back(model.fingerprint);
    }
    record.request = toJsonText(request);
    record.seed = request.seed;
    record.model = join(names, ", ");
    record.modelFingerprint = trimmed(join(fingerprints, " "));
}

void embedAndRecord(Workbench& workbench, EmbedRun& run, RunRecorder& recorder,
                    const Progress& progress) {
    const Terms& terms = run.comparison.terms;
    std::vector<ComparedModel>& models = run.request.models;
    if (std::any_of(models.begin(), models.end(),
                    [](const ComparedModel& model) { return model.fingerprint.empty(); })) {
        workbench.forgetFolderModel();
    }
    UnknownTerms unknown;
    for (ComparedModel& model : models) {
        const SpaceId space = readModel(workbench, model, terms, unknown, progress);
        if (std::find(run.spaces.begin(), run.spaces.end(), space) != run.spaces.end()) {
            progress.warn(model.label + " has the same weights as a model before it.");
        }
        run.spaces.push_back(space);
    }
    unknown.report(progress);
    loadComparison(workbench.database(), run);
    describe(recorder.record(), run.request);
    run.id =
        recorder.finish(RunStatus::Finished, summarise(run),
                        [&](Database& database, RunId id) { storeEmbedRun(database, id, run); });
}

/// Of every term of the run that lacks them, at every layer: unlike the vocabulary's vectors, these
/// lists outlast `compact`. Returns the wanted ones, or none if the vocabulary is not read yet.
NearestWords listNeighbours(Workbench& workbench, const EmbedRun& run, std::size_t model,
                            std::size_t wanted, int wantedLayer, std::size_t count) {
    Database& database = workbench.database();
    const SpaceId space = run.spaces[model];
    const Texts& words = neighbourVocabulary();
    if (!wordsMissing(database, space, words).empty()) {
        return {};
    }
    const Array vocabulary = loadWordVectors(database, space, words);
    const Terms& terms = run.comparison.terms;
    std::vector<NeighbourList> lists;
    NearestWords found;
    for (int layer = 0; layer < vocabulary.shape[1]; ++layer) {
        const Array candidates = layerOf(vocabulary, layer);
        const Array vectors = layerOf(run.comparison.spaces[model]->vectors, layer);
        for (std::size_t term = 0; term < terms.size(); ++term) {
            const std::string& text = terms[term].text;
            const std::size_t size = std::max(usualNeighbours, term == wanted ? count : 0);
            if (loadNeighbours(database, space, text, layer).size() < size) {
                const auto vector = vectors.row(static_cast<std::int64_t>(term));
                lists.push_back({text, layer, nearestWords(text, vector, words, candidates, size)});
                found = term == wanted && layer == wantedLayer ? lists.back().nearest : found;
            }
        }
    }
    if (!workbench.session().readOnly()) {
        storeNeighbours(database, space, lists);
    }
    return found;
}

} // namespace

EmbedRunPtr embed(Workbench& workbench, const EmbedRequest& request, const Progress& progress) {
    if (request.models.empty() || request.models.size() > mostComparedModels) {
        throw InputError(
            concat("A map compares one to three models, not ", request.models.size(), "."),
            "Name an encoder, such as google-bert/bert-base-uncased, and up to two "
            "more.");
    }
    EmbedRun run{.request = request, .comparison = {termsWith(request.words)}};
    const Texts texts = textsOf(run.comparison.terms);
    run.request.words.clear();
    for (const Term& term : run.comparison.terms) {
        if (term.group == WordGroup::Typed) {
            run.request.words.push_back(term.text);
        }
    }
    nameModels(run.request.models);
    // Before another model is downloaded in vain.
    for (const ComparedModel& model : run.request.models) {
        if (!completeSpace(workbench, model, texts)) {
            requirePresent(model, "A new word");
        }
    }

    RunRecorder recorder(workbench.session(), RunKind::Embed);
    describe(recorder.record(), run.request);
    recorder.record().dataFingerprint = fingerprintOf(texts);
    recorder.announce();
    runRecorded(recorder, [&] { embedAndRecord(workbench, run, recorder, progress); });
    return std::make_shared<EmbedRun>(std::move(run));
}

EmbedRunPtr withBlend(Workbench& workbench, const EmbedRun& run, int percent,
                      const Progress& progress) {
    if (!run.mayBlend()) {
        throw InputError("The first and the last model cannot be blended.",
                         "Choose two different models of one shape, such as a base model and one "
                         "trained from it.");
    }
    const ComparedModel& first = run.request.models.front();
    const ComparedModel& last = run.request.models.back();
    const NewSpace blend{fingerprintOf({keyOf(first), keyOf(last), concat(percent)}),
                         run.spaces.front(), run.spaces.back(), percent / 100.0};
    const Texts texts = textsOf(run.comparison.terms);
    const auto known = findSpace(workbench.database(), blend.key);
    if (percent > 0 && percent < 100 &&
        (!known || !wordsMissing(workbench.database(), *known, texts).empty())) {
        requirePresent(last, "A blend");
        const EncoderModelPtr from = recordedModel(workbench, first, "A blend", progress);
        const EncoderModelPtr to = recordedModel(workbench, last, "A blend", progress);
        const EncoderModelPtr model = blendEncoders(*from, *to, *blend.share, progress);
        const std::string label = concat("the ", percent, "% blend");
        readWords(workbench, *model, spaceFor(workbench, *model, blend, label, progress), texts,
                  "Reading the words with " + label, progress);
    }
    auto blended = std::make_shared<EmbedRun>(run);
    loadBlends(workbench.database(), *blended);
    return blended;
}

std::vector<TermReading> lookUpTerm(Workbench& workbench, const EmbedRun& run, std::size_t term,
                                    std::optional<int> layer, std::size_t count) {
    run.comparison.requireLayer(layer);
    count = std::min(count, neighbourVocabulary().size() - 1);
    std::vector<TermReading> readings = readTerm(run.comparison, term, layer);
    for (std::size_t model = 0; model < readings.size(); ++model) {
        TermReading& reading = readings[model];
        reading.neighbours = loadNeighbours(workbench.database(), run.spaces[model],
                                            run.comparison.terms[term].text, reading.layer);
        if (reading.neighbours.size() < count) {
            reading.neighbours = listNeighbours(workbench, run, model, term, reading.layer, count);
        }
        reading.neighbours.resize(std::min(count, reading.neighbours.size()));
    }
    return readings;
}

void readVocabulary(Workbench& workbench, const EmbedRun& run, std::size_t model,
                    const Progress& progress) {
    const ComparedModel& compared = run.request.models[model];
    readWords(workbench, *recordedModel(workbench, compared, "Finding neighbours", progress),
              run.spaces[model], neighbourVocabulary(),
              "Reading the vocabulary with " + compared.label, progress);
}

std::vector<TermReading> findNeighbours(Workbench& workbench, const EmbedRun& run, std::size_t term,
                                        std::optional<int> layer, std::size_t count,
                                        const Progress& progress) {
    std::vector<TermReading> readings = lookUpTerm(workbench, run, term, layer, count);
    for (std::size_t model = 0; model < readings.size(); ++model) {
        if (readings[model].neighbours.empty()) {
            readVocabulary(workbench, run, model, progress);
            readings = lookUpTerm(workbench, run, term, layer, count);
        }
    }
    return readings;
}

EmbedRunPtr requireEmbedRun(Workbench& workbench, std::optional<RunId> id) {
    id = id ? id : latestEmbedRun(workbench.database());
    if (!id) {
        throw InputError("The session has no word vectors.",
                         "Run `headway embed` with this --session first.");
    }
    return loadEmbedRun(workbench.database(), *id);
}

} // namespace headway
