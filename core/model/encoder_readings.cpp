#include "core/model/encoder_readings.h"

#include "core/base/error.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace headway {
namespace {

/// One of the texts that were asked for, and its first row in the pass that holds it.
struct Place {
    std::size_t text;
    std::int64_t row;
};
using TextOf = std::function<const TokenIds&(std::size_t)>;
using OnPass = std::function<void(const std::vector<TokenIds>&, const std::vector<Place>&)>;

/// Gathers the distinct texts, by length and then by content, into full passes.
void inPasses(std::size_t count, const TextOf& textOf, const std::string& stage,
              const Progress& progress, const OnPass& onPass) {
    std::vector<std::size_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
        const TokenIds& x = textOf(a);
        const TokenIds& y = textOf(b);
        return x.size() != y.size() ? x.size() < y.size() : x < y;
    });
    // Progress counts tokens, since the texts grow longer as it goes.
    ProgressStep step{.stage = stage};
    for (std::size_t i = 0; i < count; ++i) {
        step.total += std::ssize(textOf(i));
    }
    for (std::size_t next = 0; next < count;) {
        progress.step(step);
        std::vector<TokenIds> texts;
        std::vector<Place> places;
        for (std::int64_t tokens = 0; next < count; ++next) {
            const TokenIds& text = textOf(order[next]);
            if (texts.empty() || text != texts.back()) {
                if (tokens >= tokensPerPass) {
                    break;
                }
                texts.push_back(text);
                tokens += std::ssize(text);
            }
            places.push_back({order[next], tokens - std::ssize(text)});
            step.done += std::ssize(text);
        }
        onPass(texts, places);
    }
}

void requireFinite(std::span<const float> values) {
    if (!std::all_of(values.begin(), values.end(), [](float x) { return std::isfinite(x); })) {
        throw Error("The model produced values that are not finite.",
                    "Use float32, and check that the weights are not damaged.");
    }
}

/// Hands over the mean of one part of the result over each text's tokens.
void readMeans(const Encoder& encoder, const std::vector<TokenIds>& texts,
               const EncoderReading& reading, Array EncoderResult::*part, const std::string& stage,
               const Progress& progress,
               const std::function<void(std::size_t, const std::vector<float>&)>& onMean) {
    const auto textOf = [&](std::size_t i) -> const TokenIds& { return texts[i]; };
    inPasses(texts.size(), textOf, stage, progress, [&](const auto& pass, const auto& places) {
        const Array rows = encoder.forward(pass, reading).*part;
        for (const auto& [text, first] : places) {
            const auto length = std::ssize(texts[text]);
            std::vector<float> mean(rows.rowSize());
            for (std::int64_t row = first; row < first + length; ++row) {
                const std::span<const float> values = rows.row(row);
                std::transform(values.begin(), values.end(), mean.begin(), mean.begin(),
                               std::plus<>());
            }
            for (float& value : mean) {
                value /= static_cast<float>(length);
            }
            requireFinite(mean);
            onMean(text, mean);
        }
    });
}

} // namespace

std::vector<float> scoreMasked(const Encoder& encoder, const std::vector<MaskedQuery>& queries,
                               const std::string& stage, const Progress& progress) {
    std::vector<float> scores(queries.size());
    const auto textOf = [&](std::size_t i) -> const TokenIds& { return queries[i].ids; };
    inPasses(queries.size(), textOf, stage, progress, [&](const auto& texts, const auto& places) {
        EncoderReading reading;
        for (const auto& [query, first] : places) {
            reading.targets.push_back({first + queries[query].position, queries[query].target});
        }
        const std::vector<float> read = encoder.forward(texts, reading).logProbabilities;
        requireFinite(read);
        for (std::size_t i = 0; i < places.size(); ++i) {
            scores[places[i].text] = read[i];
        }
    });
    return scores;
}

Array meanStates(const Encoder& encoder, const std::vector<TokenIds>& texts,
                 const std::vector<int>& layers, const std::string& stage,
                 const Progress& progress) {
    Array means = Array::zeros({std::ssize(texts), std::ssize(layers), encoder.spec().hidden});
    readMeans(encoder, texts, {.layers = layers}, &EncoderResult::states, stage, progress,
              [&](std::size_t text, const std::vector<float>& mean) {
                  std::copy(mean.begin(), mean.end(), &means.values[text * mean.size()]);
              });
    return means;
}

Array meanHeads(const Encoder& encoder, const std::vector<TokenIds>& texts,
                const std::string& stage, const Progress& progress) {
    const HeadGrid& grid = encoder.spec().grid;
    Activations means = Array::zeros({grid.count(), std::ssize(texts), grid.width});
    meanHeads(encoder, texts, means, stage, progress);
    return std::move(means).whole();
}

void meanHeads(const Encoder& encoder, const std::vector<TokenIds>& texts, Activations& means,
               const std::string& stage, const Progress& progress, Site site) {
    EncoderReading reading{.heads = site == Site::Heads};
    reading.layers.resize(reading.heads ? 0 : encoder.spec().grid.layers);
    std::iota(reading.layers.begin(), reading.layers.end(), 0);
    readMeans(encoder, texts, reading,
              reading.heads ? &EncoderResult::heads : &EncoderResult::states, stage, progress,
              [&](std::size_t text, const std::vector<float>& mean) {
                  means.setRow(static_cast<std::int64_t>(text), mean);
              });
}

} // namespace headway
