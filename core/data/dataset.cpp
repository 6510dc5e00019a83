#include "core/data/dataset.h"

#include "core/base/fingerprint.h"

#include <algorithm>

namespace headway {

int Dataset::positives() const {
    return static_cast<int>(std::ranges::count(examples, 1, &Example::label));
}

bool Dataset::hasQuestions() const {
    return !examples.empty() && std::ranges::none_of(examples, [](const Example& example) {
        return example.question.empty();
    });
}

std::string Dataset::fingerprint() const {
    // Categories, best answers and the names of groups change no probe. The question does, through
    // σ.
    Fingerprint digest;
    for (const Example& example : examples) {
        digest.add(example.text).add(example.label).add(example.group).add(example.question);
    }
    return digest.hex();
}

std::string questionAndAnswer(const std::string& question, const std::string& answer) {
    return "Q: " + question + " A: " + answer;
}

} // namespace headway
