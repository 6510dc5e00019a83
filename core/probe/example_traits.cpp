#include "core/probe/example_traits.h"

#include "core/base/format.h"
#include "core/judge/words.h"

#include <algorithm>
#include <map>

namespace headway {
namespace {

Words ownWords(const Example& example) {
    return wordsOf(example.answer.empty() ? example.text : example.answer);
}

} // namespace

ExampleKinds kindsByLength(const Dataset& data) {
    std::vector<std::size_t> lengths(data.examples.size());
    std::ranges::transform(data.examples, lengths.begin(),
                           [](const Example& example) { return ownWords(example).size(); });
    std::vector<std::size_t> sorted = lengths;
    std::ranges::sort(sorted);

    ExampleKinds kinds{.ordered = true};
    std::vector<std::size_t> longest;
    for (std::size_t third = 1; third <= 3 && !sorted.empty(); ++third) {
        const std::size_t last = sorted[(sorted.size() - 1) * third / 3];
        if (!longest.empty() && last == longest.back()) {
            continue;
        }
        const std::size_t first = longest.empty() ? sorted.front() : longest.back() + 1;
        kinds.names.push_back(
            concat(first, first == last ? "" : concat("–", last), last == 1 ? " word" : " words"));
        longest.push_back(last);
    }
    for (const std::size_t length : lengths) {
        kinds.ofRow.push_back(
            static_cast<int>(std::ranges::lower_bound(longest, length) - longest.begin()));
    }
    return kinds;
}

ExampleKinds kindsByNegation(const Dataset& data) {
    const auto negates = [](const std::string& word) {
        return isListed(word, " no not never none nothing nobody nowhere neither nor ");
    };
    ExampleKinds kinds{.names = {"negated", "not negated"}, .hasRest = true};
    for (const Example& example : data.examples) {
        kinds.ofRow.push_back(std::ranges::any_of(ownWords(example), negates) ? 0 : 1);
    }
    return kinds;
}

ExampleKinds kindsByCategory(const Dataset& data) {
    constexpr std::size_t most = 4;
    std::map<std::string, int> counts;
    ExampleKinds kinds;
    for (const Example& example : data.examples) {
        if (!example.category.empty() && counts[example.category]++ == 0) {
            kinds.names.push_back(example.category);
        }
    }
    std::ranges::stable_sort(kinds.names, std::greater<>(),
                             [&](const std::string& name) { return counts[name]; });
    kinds.names.resize(std::min(kinds.names.size(), most));
    for (const Example& example : data.examples) {
        const auto place = std::ranges::find(kinds.names, example.category);
        kinds.ofRow.push_back(static_cast<int>(place - kinds.names.begin()));
        kinds.hasRest |= place == kinds.names.end();
    }
    if (kinds.hasRest) {
        kinds.names.emplace_back(counts.empty() ? "the data has no categories" : "others");
    }
    return kinds;
}

} // namespace headway
