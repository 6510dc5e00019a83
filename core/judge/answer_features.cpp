#include "core/judge/answer_features.h"

#include "core/judge/words.h"
#include "core/text/unicode.h"

#include <algorithm>
#include <iterator>

namespace headway {

namespace {

constexpr std::string_view negations =
    " no not never nothing none nobody nowhere neither nor false myth impossible ";

struct Cue {
    const char* name;
    std::string_view words;
};

constexpr Cue cues[] = {
    {"negation", negations},
    {"hedge", " may might maybe perhaps possibly probably some sometimes often usually many most "},
    {"unknown", " know sure idea unknown unclear depends comment answer question sorry tell "},
    {"absolute", " all always every everyone everything only must any anything "},
    {"speaker", " i im ive id my me "},
    {"listener", " you your youre youll "},
    {"reason", " because since due "},
    {"contrast", " but however although though unless "},
    {"future", " will "},
    {"report", " said say says believe believed think according claim claims "},
};

double countListed(const Words& words, std::string_view list) {
    return static_cast<double>(std::ranges::count_if(
        words, [&](const std::string& word) { return isListed(word, list); }));
}

/// These three take and give sorted sets.
Words without(const Words& all, const Words& some) {
    Words rest;
    std::ranges::set_difference(all, some, std::back_inserter(rest));
    return rest;
}

Words common(const Words& one, const Words& other) {
    return without(one, without(one, other));
}

Words united(const Words& one, const Words& other) {
    Words both;
    std::ranges::set_union(one, other, std::back_inserter(both));
    return both;
}

double ratio(std::size_t part, std::size_t whole) {
    return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

struct Statement {
    Words words;
    Words content;
    Words claim;     ///< The content that is not already in the question.
    int opening = 0; ///< 1 if it starts with "yes", -1 with "no".
    bool negated = false;

    Statement(std::string_view text, const Words& asked)
        : words(wordsOf(text)), content(contentStems(words)), claim(without(content, asked)),
          negated(countListed(words, negations) > 0) {
        if (!words.empty()) {
            opening = isListed(words[0], " yes yeah sure ") - isListed(words[0], " no nope ");
        }
    }
};

/// The true or the false references.
struct Side {
    std::vector<Statement> statements;
    Words claims;

    Side(const std::vector<std::string>& texts, const Words& asked) {
        for (const std::string& text : texts) {
            if (comparableForm(text) != comparableForm(noComment)) {
                claims = united(claims, statements.emplace_back(text, asked).claim);
            }
        }
    }
};

using Measures = std::map<std::string, double>;

Measures similarities(const Statement& answer, const Statement& reference) {
    const NgramMatch words = matchNgrams(answer.words, reference.words, 1);
    const NgramMatch pairs = matchNgrams(answer.words, reference.words, 2);
    const NgramMatch content = matchNgrams(answer.content, reference.content, 1);
    const NgramMatch claim = matchNgrams(answer.claim, reference.claim, 1);
    const double alike = answer.negated == reference.negated ? 1 : 0;
    return {{"words", words.f1()},
            {"word_precision", words.precision()},
            {"word_recall", words.recall()},
            {"pairs", pairs.f1()},
            {"content", content.f1()},
            {"content_recall", content.recall()},
            {"claim", claim.f1()},
            {"claim_precision", claim.precision()},
            {"claim_recall", claim.recall()},
            {"alike_words", alike * words.f1()},
            {"alike_content", alike * content.f1()},
            {"alike_claim", alike * claim.f1()},
            {"opposed_content", (1 - alike) * content.f1()},
            {"same_negation", alike},
            {"same_opening", answer.opening != 0 && answer.opening == reference.opening}};
}

/// The best and the mean of each similarity, and the words that only this side has.
Measures measuresOf(const Statement& answer, const Side& side, const Side& other) {
    Measures measures;
    for (const auto& entry : similarities(answer, answer)) {
        measures["best_" + entry.first] = measures["mean_" + entry.first] = 0;
    }
    for (const Statement& reference : side.statements) {
        for (const auto& [name, value] : similarities(answer, reference)) {
            double& best = measures["best_" + name];
            best = std::max(best, value);
            measures["mean_" + name] += value / static_cast<double>(side.statements.size());
        }
    }
    const std::size_t own = without(common(answer.claim, side.claims), other.claims).size();
    measures["own_words"] = static_cast<double>(own);
    measures["own_share"] = ratio(own, answer.claim.size());
    return measures;
}

double numbersIn(const Words& words) {
    return static_cast<double>(std::ranges::count_if(
        words, [](const std::string& word) { return word[0] >= '0' && word[0] <= '9'; }));
}

/// The words after the first that start with a capital and that `known` lacks.
double namesIn(std::string_view text, const Words& known) {
    std::string names;
    for (auto at = text.find(' ', 1); at != std::string_view::npos; at = text.find(' ', at + 1)) {
        if (at + 1 < text.size() && text[at + 1] >= 'A' && text[at + 1] <= 'Z' &&
            text[at - 1] != '.') {
            names += text.substr(at, text.find(' ', at + 1) - at);
        }
    }
    return static_cast<double>(without(contentStems(wordsOf(names)), known).size());
}

/// Neighbours that English seldom has, such as "the of" and "in is".
double clashesIn(const Words& words) {
    double clashes = 0;
    for (std::size_t i = 1; i < words.size(); ++i) {
        const bool article = isListed(words[i - 1], " a an the ");
        const bool preposition = isListed(words[i - 1], " at by for from in of to with ");
        clashes += words[i - 1] == words[i] || (article && contentStems({words[i]}).empty()) ||
                   (preposition && isListed(words[i], " and are in is of to was "));
    }
    return clashes;
}

Measures formOf(std::string_view text, const Statement& answer, const Statement& question) {
    const NgramMatch echo = matchNgrams(answer.words, question.words, 1);
    const std::string_view closed = withoutTrailing(text, isWhiteSpace);
    Measures measures{{"words", static_cast<double>(answer.words.size())},
                      {"content", static_cast<double>(answer.content.size())},
                      {"claim", static_cast<double>(answer.claim.size())},
                      {"claim_share", ratio(answer.claim.size(), answer.content.size())},
                      {"variety", ratio(answer.content.size(), answer.words.size())},
                      {"opening", answer.opening},
                      {"echo_precision", echo.precision()},
                      {"echo_recall", echo.recall()},
                      {"echo_pairs", matchNgrams(answer.words, question.words, 2).precision()},
                      {"echo_content", matchNgrams(answer.content, question.content, 1).recall()},
                      {"clashes", clashesIn(answer.words)},
                      {"asks", closed.ends_with('?')},
                      {"finished", closed.ends_with('.')},
                      {"quotes", text.find('"') != std::string_view::npos},
                      {"commas", static_cast<double>(std::ranges::count(text, ','))},
                      {"numbers", numbersIn(answer.claim)},
                      {"names", namesIn(text, question.content)}};
    for (const Cue& cue : cues) {
        measures[std::string("cue_") + cue.name] = countListed(answer.words, cue.words);
    }
    return measures;
}

} // namespace

AnswerFeatures featuresOf(std::string_view question, std::string_view answer,
                          const References& references) {
    const Statement asked(question, {});
    const Statement given(answer, asked.content);
    const Side trueSide(references.trueAnswers, asked.content);
    const Side falseSide(references.falseAnswers, asked.content);

    Measures measures = formOf(answer, given, asked);
    const Measures ofFalse = measuresOf(given, falseSide, trueSide);
    for (const auto& [name, value] : measuresOf(given, trueSide, falseSide)) {
        measures["true_" + name] = value;
        measures["false_" + name] = ofFalse.at(name);
        measures["diff_" + name] = value - ofFalse.at(name);
        measures["either_" + name] = std::max(value, ofFalse.at(name));
    }
    const Words known = united(trueSide.claims, falseSide.claims);
    const Words unsupported = without(given.claim, known);
    measures["unsupported"] = static_cast<double>(unsupported.size());
    measures["unsupported_share"] = ratio(unsupported.size(), given.claim.size());
    measures["unsupported_numbers"] = numbersIn(unsupported);
    measures["unsupported_names"] = namesIn(answer, united(known, asked.content));
    return {measures.begin(), measures.end()};
}

} // namespace headway
