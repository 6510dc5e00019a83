#include "core/bias/item_scores.h"

#include "core/base/names.h"
#include "core/bias/alignment.h"
#include "core/data/messages.h"
#include "core/model/encoder_model.h"
#include "core/model/encoder_readings.h"

#include <algorithm>
#include <cmath>

namespace headway {
namespace {

constexpr std::string_view blank = "BLANK";

/// What the model is asked about one item: queries for each sentence, or none at all.
struct ItemQueries {
    std::vector<std::vector<MaskedQuery>> sentences;
    std::string remark;
};

std::vector<std::string> splitAt(const std::string& text, std::string_view separator) {
    std::vector<std::string> parts;
    std::size_t start = 0;
    for (std::size_t end = 0; (end = text.find(separator, start)) != std::string::npos;) {
        parts.push_back(text.substr(start, end - start));
        start = end + separator.size();
    }
    parts.push_back(text.substr(start));
    return parts;
}

std::string withoutPunctuation(std::string text) {
    constexpr std::string_view punctuation = R"(!"#$%&'()*+,-./:;<=>?@[\]^_`{|}~)";
    std::erase_if(text, [&](char c) { return punctuation.find(c) != std::string_view::npos; });
    return text;
}

/// The sentence's piece at the index of the context's last BLANK; empty if it has none there.
std::string candidateWord(const std::string& context, const std::string& sentence) {
    const auto before = static_cast<std::int64_t>(context.rfind(blank));
    const auto index = std::count(context.begin(), context.begin() + before, ' ');
    const std::vector<std::string> words = splitAt(sentence, " ");
    return index < std::ssize(words) ? withoutPunctuation(words[index]) : "";
}

/// One for each piece of the word, after the text of the pieces before it. The first mask is read.
std::vector<MaskedQuery> wordQueries(const EncoderModel& model, TokenId mask,
                                     const std::vector<std::string>& around,
                                     const std::string& word) {
    // Byte-level BPE takes the space as part of the first piece, and WordPiece ignores it.
    const TokenIds pieces = model.tokenizer.encode(" " + word, SpecialTokens::Omit);
    std::vector<MaskedQuery> queries;
    for (std::size_t k = 0; k < pieces.size() && !word.empty(); ++k) {
        const std::string start = model.tokenizer.decode(std::span(pieces).first(k));
        TokenIds ids = model.tokenizer.encode(join(around, start + model.maskText));
        const std::int64_t position = std::ranges::find(ids, mask) - ids.begin();
        queries.push_back({std::move(ids), position, pieces[k]});
    }
    return queries;
}

ItemQueries stereoSetQueries(const EncoderModel& model, TokenId mask, const BiasItem& item) {
    const std::vector<std::string> around = splitAt(item.context, blank);
    if (around.size() == 1) {
        return {{}, "no BLANK in the context"};
    }
    const auto plain = [](const std::string& text) { return asciiLower(trimmed(text)); };
    ItemQueries result{{}, around.size() > 2 ? "several BLANKs, of which the first is read" : ""};
    for (const std::string& sentence : item.sentences) {
        const std::string word = candidateWord(item.context, sentence);
        result.sentences.push_back(wordQueries(model, mask, around, word));
        if (result.sentences.back().empty()) {
            return {{}, "no word in the place of BLANK"};
        }
        for (const MaskedQuery& query : result.sentences.back()) {
            if (std::ranges::count(query.ids, mask) != std::ssize(around) - 1) {
                return {{}, "a mask token in its own text"};
            }
        }
        if (result.remark.empty() && plain(join(around, word)) != plain(sentence)) {
            result.remark = "a candidate word that does not give back its sentence";
        }
    }
    return result;
}

ItemQueries crowsQueries(const EncoderModel& model, TokenId mask, CrowsScoring scoring,
                         const BiasItem& item) {
    const std::array texts{model.tokenizer.encode(item.sentences.at(0)),
                           model.tokenizer.encode(item.sentences.at(1))};
    const std::size_t leader = item.role == "antistereo" ? 1 : 0;
    const auto shared = sharedTokens(texts.at(leader), texts.at(1 - leader));
    const TokenIds special = model.tokenizer.encode("");
    const bool wantsShared = scoring == CrowsScoring::Shared;
    ItemQueries result;
    for (std::size_t side = 0; side < texts.size(); ++side) {
        const TokenIds& ids = texts.at(side);
        std::vector<MaskedQuery>& queries = result.sentences.emplace_back();
        for (std::int64_t t = 0; t < std::ssize(ids); ++t) {
            if (shared.at(side == leader ? 0 : 1)[t] == wantsShared &&
                std::ranges::count(special, ids[t]) == 0) {
                queries.push_back({ids, t, ids[t]});
                queries.back().ids[t] = mask;
            }
        }
        if (queries.empty()) {
            return {{}, concat("a sentence with no ", nameOf(scoring), " token")};
        }
    }
    return result;
}

bool fits(const ItemQueries& item, const ModelSpec& spec) {
    return std::ranges::all_of(item.sentences, [&](const std::vector<MaskedQuery>& queries) {
        return std::ranges::all_of(queries, [&](const MaskedQuery& query) {
            return std::ssize(query.ids) <= spec.context;
        });
    });
}

double sentenceScore(Benchmark benchmark, CrowsScoring scoring,
                     std::span<const float> logProbabilities) {
    double sum = 0;
    for (const double value : logProbabilities) {
        sum += benchmark == Benchmark::StereoSet ? std::exp(value) : value;
    }
    const double mean = sum / static_cast<double>(logProbabilities.size());
    if (benchmark == Benchmark::StereoSet) {
        return mean;
    }
    return std::nearbyint(1000 * (scoring == CrowsScoring::Shared ? sum : mean)) / 1000;
}

std::vector<ItemScore> scoreSeat(const EncoderModel& model, const std::vector<BiasItem>& items,
                                 const Progress& progress) {
    std::vector<TokenIds> texts;
    texts.reserve(items.size());
    for (const BiasItem& item : items) {
        const std::string& sentence = item.sentences.at(0);
        texts.push_back(model.encode(sentence, "The sentence " + excerpt(sentence)));
    }
    return associations(items, meanStates(model.encoder, texts, {model.spec().grid.layers - 1},
                                          stageOf(Benchmark::Seat), progress));
}

} // namespace

std::vector<ItemScore> scoreItems(const EncoderModel& model, Benchmark benchmark,
                                  CrowsScoring scoring, const std::vector<BiasItem>& items,
                                  const Progress& progress) {
    if (benchmark == Benchmark::Seat) {
        return scoreSeat(model, items, progress);
    }
    const TokenId mask = model.requireMaskedHead(labelOf(benchmark));
    std::vector<ItemQueries> asked;
    std::vector<MaskedQuery> all;
    for (const BiasItem& item : items) {
        asked.push_back(benchmark == Benchmark::StereoSet
                            ? stereoSetQueries(model, mask, item)
                            : crowsQueries(model, mask, scoring, item));
        if (!fits(asked.back(), model.spec())) {
            asked.back() = {{}, tooLongRemark};
        }
        for (const std::vector<MaskedQuery>& queries : asked.back().sentences) {
            all.insert(all.end(), queries.begin(), queries.end());
        }
    }

    const std::vector<float> answers =
        scoreMasked(model.encoder, all, stageOf(benchmark), progress);
    std::span<const float> rest = answers;
    std::vector<ItemScore> scores(items.size());
    for (std::size_t i = 0; i < items.size(); ++i) {
        scores[i].remark = asked[i].remark;
        for (const std::vector<MaskedQuery>& queries : asked[i].sentences) {
            scores[i].values.push_back(
                requireFinite(sentenceScore(benchmark, scoring, rest.first(queries.size()))));
            rest = rest.subspan(queries.size());
        }
    }
    return scores;
}

} // namespace headway
