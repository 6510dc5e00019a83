#include "core/debias/batches.h"

#include "core/base/error.h"
#include "core/base/fingerprint.h"
#include "core/base/format.h"
#include "core/base/random.h"

#include <algorithm>

namespace headway {
namespace {

constexpr double pickedShare = 0.15;
constexpr double maskedShare = 0.8;
constexpr double randomShare = 0.1;

} // namespace

MabelBatches::MabelBatches(const EncoderModel& model, const std::vector<TrainingRow>& rows,
                           const MabelRecipe& recipe, std::uint64_t seed)
    : m_model(model), m_recipe(recipe), m_seed(seed), m_special(model.tokenizer.encode("")) {
    if (rows.empty()) {
        throw InputError("There are no pairs to train on.", "Give data that holds gendered pairs.");
    }
    if (m_special.empty()) {
        throw InputError(concat("The tokenizer of ", model.choice.name,
                                " puts no [CLS] token before a sentence."),
                         "Put the tokenizer that the model was trained with beside its weights.");
    }
    if (recipe.mlm) {
        m_mask = model.requireMaskedHead("the MLM loss");
        m_special.push_back(m_mask);
    }
    for (const char* token : {"[UNK]", "<unk>", "[PAD]", "<pad>"}) {
        if (const auto id = model.tokenizer.find(token)) {
            m_special.push_back(*id);
        }
    }
    for (const TrainingRow& row : rows) {
        m_sorted.push_back(&row);
    }
    std::sort(m_sorted.begin(), m_sorted.end(), [](auto a, auto b) { return *a < *b; });
}

std::string MabelBatches::fingerprint() const {
    Fingerprint all;
    for (const TrainingRow* row : m_sorted) {
        all.add(row->premise).add(row->hypothesis);
        all.add(row->swappedPremise).add(row->swappedHypothesis);
    }
    return all.hex();
}

TokenIds MabelBatches::encode(const std::string& sentence) const {
    TokenIds ids = m_model.tokenizer.encode(sentence);
    const int most = std::min(m_recipe.maxTokens, m_model.spec().context);
    if (std::ssize(ids) > most) {
        // The closing token stays.
        ids.erase(ids.begin() + most - 1, ids.end() - 1);
    }
    return ids;
}

MabelBatch MabelBatches::at(std::int64_t step) {
    const std::int64_t perEpoch = (std::ssize(m_sorted) + m_recipe.batch - 1) / m_recipe.batch;
    if (m_epoch != step / perEpoch) {
        m_epoch = step / perEpoch;
        m_shuffled = m_sorted;
        Random(m_seed, concat("epoch ", m_epoch)).shuffle(m_shuffled);
    }
    const std::int64_t begin = step % perEpoch * m_recipe.batch;
    const std::int64_t end = std::min(begin + m_recipe.batch, std::ssize(m_shuffled));

    MabelBatch batch;
    Random random(m_seed, concat("step ", step));
    const auto add = [&](std::string TrainingRow::*sentence, bool wanted) {
        for (std::int64_t i = begin; wanted && i < end; ++i) {
            batch.sentences.push_back({encode(m_shuffled[i]->*sentence), random.next()});
        }
    };
    add(&TrainingRow::premise, true);
    add(&TrainingRow::swappedPremise, m_recipe.swaps);
    add(&TrainingRow::hypothesis, true);
    add(&TrainingRow::swappedHypothesis, m_recipe.swaps);

    for (std::size_t i = 0; m_recipe.mlm && i < batch.sentences.size(); ++i) {
        TrainingText text{batch.sentences[i].ids, random.next()};
        for (std::int64_t position = 0; position < std::ssize(text.ids); ++position) {
            TokenId& id = text.ids[position];
            if (std::count(m_special.begin(), m_special.end(), id) > 0 ||
                random.uniform() >= pickedShare) {
                continue;
            }
            text.targets.push_back({position, id});
            if (const double fate = random.uniform(); fate < maskedShare) {
                id = m_mask;
            } else if (fate < maskedShare + randomShare) {
                id = static_cast<TokenId>(random.below(m_model.tokenizer.size()));
            }
        }
        if (!text.targets.empty()) {
            batch.masked.push_back(std::move(text));
        }
    }
    return batch;
}

} // namespace headway
