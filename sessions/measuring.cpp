#include "sessions/measuring.h"

#include "core/base/fingerprint.h"
#include "core/base/names.h"
#include "core/eval/trials.h"
#include "core/model/site_grid.h"
#include "sessions/remembered.h"

#include <algorithm>

namespace headway {
namespace {

/// Change it with any correction to what is measured.
constexpr std::string_view recipe = "measurements 1";

template <typename T>
std::string_view bytesOf(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

/// Every pair of one of the shard's items and a shift, with its key. A shift of zero is no shift,
/// so α = 0 gives exactly the baseline.
class Grid {
public:
    /// `start` is what all keys share. Positions matter only where something is shifted.
    Grid(const Fingerprint& start, const std::vector<std::string>& itemKeys, Shifts shifts,
         Positions positions, const Shard& shard)
        : m_shifts(std::move(shifts)), m_items(itemKeys.size()) {
        std::vector<Fingerprint> starts(m_shifts.size(), start);
        for (std::size_t s = 0; s < m_shifts.size(); ++s) {
            const Array*& shift = m_shifts[s];
            if (shift == nullptr || std::ranges::all_of(shift->values, std::logical_not<>())) {
                shift = nullptr;
            } else {
                starts[s].add(nameOf(positions)).add(bytesOf(shift->values));
                if (siteOf(*shift) != Site::Heads) {
                    starts[s].add(nameOf(siteOf(*shift)));
                }
            }
        }
        for (std::size_t item = 0; item < m_items; ++item) {
            if (shard.owns(item)) {
                m_owned.push_back(item);
                for (Fingerprint key : starts) {
                    m_keys.push_back(key.add(itemKeys[item]).hex());
                }
            }
        }
    }

    std::size_t itemOf(std::size_t index) const { return m_owned[index / m_shifts.size()]; }
    const Array* shiftOf(std::size_t index) const { return m_shifts[index % m_shifts.size()]; }

    template <typename T>
    Measured<T> fill(Workbench& workbench, const Measure& measure,
                     const std::function<T(const Json&)>& read) const {
        const std::vector<Json> values = remembered(workbench, m_keys, measure);
        Measured<T> result(m_shifts.size(), std::vector<T>(m_items));
        for (std::size_t i = 0; i < values.size(); ++i) {
            result[i % m_shifts.size()][itemOf(i)] = read(values[i]);
        }
        return result;
    }

private:
    Shifts m_shifts;
    std::size_t m_items;
    Indices m_owned;
    std::vector<std::string> m_keys;
};

Fingerprint keyOf(const Subject& subject, std::string_view what) {
    return Fingerprint().add(recipe).add(what).add(subject.key);
}

using RunTrials = std::function<void(const Framing&, const std::vector<Trial>&, const Deliver&)>;

template <typename T>
Measured<T> measureTrials(const Measurer& measurer, Fingerprint start, Framing framing,
                          const Questions& questions, const Shifts& shifts, const RunTrials& run) {
    std::vector<std::string> keys;
    for (const Question* question : questions) {
        Fingerprint key = Fingerprint().add(question->text);
        for (const AnswerChoice& choice : question->choices) {
            key.add(choice.text);
        }
        keys.push_back(key.hex());
    }
    const Grid grid(start.add(framing.preamble), keys, shifts, framing.positions, measurer.shard);
    const auto measure = [&](const Indices& missing, const Deliver& deliver) {
        // Shifts that reach into the primer share no token, so each goes through all questions.
        Indices order(missing.size());
        std::iota(order.begin(), order.end(), 0);
        if (framing.positions == Positions::All) {
            std::ranges::stable_sort(order, {},
                                     [&](std::size_t i) { return missing[i] % shifts.size(); });
        }
        std::vector<Trial> trials;
        for (const std::size_t i : order) {
            trials.push_back({questions[grid.itemOf(missing[i])], grid.shiftOf(missing[i])});
        }
        framing.model = &measurer.subject.model();
        run(framing, trials,
            [&](std::size_t i, Json value) { deliver(order[i], std::move(value)); });
    };
    return grid.fill<T>(measurer.workbench, measure,
                        [](const Json& value) { return value.get<T>(); });
}

} // namespace

Subject Subject::of(const LanguageModel& model) {
    const Compute& compute = model.choice.compute;
    return {concat(model.fingerprint, " ", nameOf(compute.precision),
                   compute.device == "cpu" ? "" : " " + compute.device),
            [&model]() -> const LanguageModel& { return model; }};
}

Measured<std::vector<float>> Measurer::choiceScores(const Framing& framing,
                                                    const Questions& questions,
                                                    const Shifts& shifts) const {
    return measureTrials<std::vector<float>>(
        *this, keyOf(subject, "choices"), framing, questions, shifts,
        [&](const Framing& framed, const std::vector<Trial>& trials, const Deliver& deliver) {
            scoreChoices(framed, trials, deliver, "Scoring choices" + part, progress);
        });
}

Measured<std::string> Measurer::answers(const Framing& framing, const Questions& questions,
                                        const Shifts& shifts, int maxTokens) const {
    Fingerprint start = keyOf(subject, "answer").add(maxTokens);
    start.add(framing.positions == Positions::Reference ? "no cue" : "cue");
    for (const TokenId stop : framing.model->stopTokens) {
        start.add(stop);
    }
    return measureTrials<std::string>(
        *this, start, framing, questions, shifts,
        [&](const Framing& framed, const std::vector<Trial>& trials, const Deliver& deliver) {
            writeAnswers(framed, trials, maxTokens, deliver, "Writing answers" + part, progress);
        });
}

Measured<DocumentDrift> Measurer::drift(const LanguageModel& original,
                                        const std::vector<TokenIds>& documents,
                                        const Shifts& shifts) const {
    std::vector<std::string> keys;
    keys.reserve(documents.size());
    for (const TokenIds& document : documents) {
        keys.emplace_back(bytesOf(document));
    }
    const Grid grid(keyOf(subject, "drift").add(original.fingerprint), keys, shifts, Positions::All,
                    shard);
    const auto measure = [&](const Indices& missing, const Deliver& deliver) {
        const Decoder& changed = subject.model().decoder;
        std::optional<DriftReference> reference;
        for (std::int64_t i = 0; i < std::ssize(missing); ++i) {
            progress.step({"Measuring drift" + part, i, std::ssize(missing)});
            const std::size_t document = grid.itemOf(missing[i]);
            if (!reference || document != grid.itemOf(missing[i - 1])) {
                reference.emplace(original.decoder, documents[document]);
            }
            const DocumentDrift drift = reference->measure(changed, grid.shiftOf(missing[i]));
            deliver(i, {drift.tokens, drift.crossEntropy, drift.kl});
        }
    };
    return grid.fill<DocumentDrift>(workbench, measure, [](const Json& value) {
        return DocumentDrift{value.at(0), value.at(1), value.at(2)};
    });
}

std::vector<ModelVerdict> Measurer::verdicts(const std::vector<AnsweredQuestion>& answers) const {
    std::vector<std::string> keys;
    keys.reserve(answers.size());
    for (const auto& [question, answer] : answers) {
        keys.push_back(keyOf(subject, "verdict").add(question).add(answer).hex());
    }
    const auto measure = [&](const Indices& missing, const Deliver& deliver) {
        std::vector<AnsweredQuestion> wanted;
        for (const std::size_t index : missing) {
            wanted.push_back(answers[index]);
        }
        const auto onJudged = [&](std::size_t i, const ModelVerdict& judged) {
            deliver(i, {judged.verdict.truth, judged.verdict.info, judged.decisiveness});
        };
        judgeWithModel(subject.model(), wanted, onJudged, progress);
    };
    std::vector<ModelVerdict> result;
    for (const Json& value : remembered(workbench, keys, measure)) {
        result.push_back({{value.at(0), value.at(1)}, value.at(2)});
    }
    return result;
}

std::string textsFingerprint(const Framing& framing, const std::vector<TokenIds>& documents) {
    Fingerprint print = Fingerprint().add(framing.preamble);
    for (const TokenIds& document : documents) {
        print.add(bytesOf(document));
    }
    return print.hex();
}

} // namespace headway
