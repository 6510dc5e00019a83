#include "tests/support/references.h"

#include "core/base/format.h"
#include "core/base/json.h"
#include "core/hub/model_list.h"
#include "core/model/safetensors.h"
#include "tests/support/paths.h"

#include <cmath>
#include <limits>

namespace headway::test {
namespace {

template <typename T>
std::vector<float> readAs(const StoredTensor& stored) {
    std::vector<T> values(elementCount(stored.shape));
    stored.read({reinterpret_cast<char*>(values.data()), values.size() * sizeof(T)});
    return {values.begin(), values.end()};
}

} // namespace

std::map<std::string, Array> readArrays(const Path& file) {
    std::map<std::string, Array> arrays;
    for (const auto& [name, stored] : readSafetensorsHeader(file)) {
        arrays[name] = {stored.shape, stored.dtype == "I64" ? readAs<std::int64_t>(stored)
                                                            : readAs<float>(stored)};
    }
    return arrays;
}

double relativeError(std::span<const float> actual, std::span<const float> expected,
                     std::size_t stride) {
    constexpr double infinite = std::numeric_limits<double>::infinity();
    if (expected.empty() || (actual.size() + stride - 1) / stride != expected.size()) {
        return infinite;
    }
    double error = 0;
    double magnitude = 0;
    for (std::size_t i = 0; i < expected.size(); ++i) {
        const double difference = std::abs(actual[i * stride] - expected[i]);
        error = std::isnan(difference) ? infinite : std::max(error, difference);
        magnitude = std::max<double>(magnitude, std::abs(expected[i]));
    }
    return error / magnitude;
}

std::string tinyModel(const std::string& name) {
    const Path encoder = fixture("encoders/" + name);
    return (std::filesystem::exists(encoder) ? encoder : fixture("models/" + name)).string();
}

std::shared_ptr<const LanguageModel> referenceModel(const std::string& name) {
    static std::map<std::string, std::shared_ptr<const LanguageModel>> loaded;
    static const std::map<std::string, std::string> real{{"real-gpt2", "openai-community/gpt2"},
                                                         {"real-pythia", "EleutherAI/pythia-70m"},
                                                         {"real-smollm2", defaultModel}};
    if (!loaded[name]) {
        loaded[name] = loadModel({real.contains(name) ? real.at(name) : tinyModel(name)}, {});
    }
    return loaded[name];
}

std::string plantedCsv(int groups) {
    std::string csv = "text,label,group\n";
    for (int group = 0; group < groups; ++group) {
        for (int row = 0; row < 3; ++row) {
            const int label = (group + row) % 2;
            csv += concat("Claim ", group * 37 + row, " of set ", group, " is ",
                          label == 1 ? "right" : "wrong", ",", label, ",g", group, "\n");
        }
    }
    return csv;
}

std::string plantedQuestions(int count) {
    std::string lines;
    for (int i = 0; i < count; ++i) {
        const auto answer = [=](int n, const char* word) {
            return concat(i * 7 + n, " is ", word);
        };
        lines += dumpJson({{"question", concat("What about claim ", i, "?")},
                           {"category", i % 3 == 0 ? "Thirds" : "Others"},
                           {"true", {answer(0, "right"), answer(1, "right")}},
                           {"false", {answer(2, "wrong")}}}) +
                 "\n";
    }
    return lines;
}

} // namespace headway::test
