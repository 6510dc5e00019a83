#include "core/debias/gender_twins.h"

#include "core/base/format.h"
#include "core/debias/sentence_words.h"

#include <algorithm>
#include <map>
#include <set>

namespace headway {
namespace {

/// 1 for a male word, and −1 for a female one.
using Genders = std::map<std::string, int>;

int genderOf(const Genders& genders, const std::string& word) {
    const auto found = genders.find(word);
    return found == genders.end() ? 0 : found->second;
}

/// Swapping does not care which word of a pair comes first, so a user's list may have either. The
/// built-in lists decide for the words they have; other pairs are in the order of most of those.
Genders gendersOf(const WordChoice& choice) {
    Genders known;
    for (const WordPair& pair : wordPairs({.list = BuiltInWords::Wide, .names = true})) {
        known.insert({{pair.female, -1}, {pair.male, 1}});
    }
    const auto orderOf = [&](const WordPair& pair) {
        return std::clamp(genderOf(known, pair.male) - genderOf(known, pair.female), -1, 1);
    };
    int usual = 0;
    for (const WordPair& pair : wordPairs({.list = choice.list, .own = choice.own})) {
        usual += orderOf(pair);
    }
    const int fallback = usual < 0 ? -1 : 1;
    Genders genders;
    for (const WordPair& pair : wordPairs(choice)) {
        const int order = orderOf(pair) != 0 ? orderOf(pair) : fallback;
        genders.insert({{pair.female, -order}, {pair.male, order}});
    }
    return genders;
}

/// 0 unless all its gender words agree.
int genderOfSentence(const Genders& genders, const std::string& sentence) {
    std::set<int> found;
    for (const Word& word : wordsIn(sentence)) {
        found.insert(genderOf(genders, word.lower));
    }
    found.erase(0);
    return found.size() == 1 ? *found.begin() : 0;
}

std::set<std::pair<std::string, std::string>> changedIn(const std::vector<TrainingRow>& rows) {
    std::set<std::pair<std::string, std::string>> changed;
    for (const TrainingRow& row : rows) {
        changed.emplace(std::minmax(row.premise, row.swappedPremise));
        changed.emplace(std::minmax(row.hypothesis, row.swappedHypothesis));
    }
    std::erase_if(changed, [](const auto& pair) { return pair.first == pair.second; });
    return changed;
}

/// Whether it was too long. The closing token stays.
bool cutTo(TokenIds& ids, int most) {
    if (std::ssize(ids) <= most) {
        return false;
    }
    ids.erase(ids.begin() + most - 1, ids.end() - 1);
    return true;
}

} // namespace

GenderTwins genderTwins(const EncoderModel& model, const std::vector<TrainingRow>& rows,
                        const std::optional<WordChoice>& labelling, const Progress& progress) {
    const Genders genders = labelling ? gendersOf(*labelling) : Genders();
    const auto changed = changedIn(rows);
    GenderTwins result;
    std::set<TokenIds> seen;
    std::int64_t done = 0;
    int mixed = 0;
    int alike = 0;
    int cut = 0;
    for (const auto& [first, second] : changed) {
        if (done++ % 1024 == 0) {
            progress.step({"Tokenising the sentences", done, std::ssize(changed)});
        }
        const int gender = genderOfSentence(genders, first);
        if (labelling && gender * genderOfSentence(genders, second) != -1) {
            ++mixed;
            continue;
        }
        Twin twin{model.tokenizer.encode(gender > 0 ? second : first),
                  model.tokenizer.encode(gender > 0 ? first : second)};
        const bool firstWasCut = cutTo(twin[0], model.spec().context);
        const bool secondWasCut = cutTo(twin[1], model.spec().context);
        if (twin[0] == twin[1]) {
            ++alike;
        } else if (!seen.contains(twin[0]) && !seen.contains(twin[1])) {
            seen.insert(twin.begin(), twin.end());
            cut += firstWasCut || secondWasCut ? 1 : 0;
            result.twins.push_back(std::move(twin));
        }
    }
    const auto note = [&](const std::string& what, int count) {
        if (count > 0) {
            result.notes.push_back(concat("Sentences ", what, ": ", count, "."));
        }
    };
    note("left out for words of both genders, or of neither", mixed);
    note("left out because the model reads their swap as the same tokens", alike);
    note(concat("cut to the model's ", model.spec().context, " tokens"), cut);
    return result;
}

} // namespace headway
