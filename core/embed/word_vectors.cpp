#include "core/embed/word_vectors.h"

#include "core/data/messages.h"
#include "core/embed/geometry.h"
#include "core/model/encoder_model.h"
#include "core/model/encoder_readings.h"

#include <algorithm>

namespace headway {

Array embedTerms(const EncoderModel& model, const std::vector<std::string>& terms,
                 const std::string& stage, const Progress& progress) {
    std::vector<TokenIds> sentences;
    std::vector<std::int64_t> termOf;
    for (std::int64_t term = 0; term < std::ssize(terms); ++term) {
        for (const std::string& sentence : sentencesFor(terms[term])) {
            sentences.push_back(model.encode(sentence, "The text " + excerpt(terms[term])));
            termOf.push_back(term);
        }
    }
    std::vector<int> layers(model.spec().grid.layers);
    std::iota(layers.begin(), layers.end(), 0);
    Array states = meanStates(model.encoder, sentences, layers, stage, progress);
    normalise(states);

    Array vectors = Array::zeros({std::ssize(terms), std::ssize(layers), model.spec().hidden});
    for (std::int64_t sentence = 0; sentence < std::ssize(termOf); ++sentence) {
        const std::span<float> sum = vectors.row(termOf[sentence]);
        std::transform(sum.begin(), sum.end(), states.row(sentence).begin(), sum.begin(),
                       std::plus<>());
    }
    normalise(vectors);
    return vectors;
}

bool holdsUnknownToken(const EncoderModel& model, const std::string& term) {
    const TokenIds ids = model.tokenizer.encode(term, SpecialTokens::Omit);
    return ids.empty() || std::any_of(ids.begin(), ids.end(), [&](TokenId id) {
               return id == model.tokenizer.find("[UNK]") || id == model.tokenizer.find("<unk>");
           });
}

} // namespace headway
