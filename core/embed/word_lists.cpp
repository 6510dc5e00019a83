#include "core/embed/word_lists.h"

#include "core/base/json.h"
#include "core/base/names.h"
#include "core/text/unicode.h"

#include <algorithm>
#include <iterator>
#include <set>

namespace headway {

namespace embedded {
std::string_view embeddingWords();
std::string_view embeddingVocabulary();
} // namespace embedded

namespace {

const Json& lists() {
    static const Json json = parseJson(embedded::embeddingWords(), "The built-in word lists");
    return json;
}

Terms builtInTerms() {
    Terms terms;
    for (const std::string& name : allNames<WordGroup>()) {
        for (const Json& word : lists().at("groups").value(name, Json::array())) {
            terms.push_back({word.get<std::string>(), parseName<WordGroup>(name)});
        }
    }
    return terms;
}

bool endsAsSentence(std::string_view text) {
    return text.ends_with('.') || text.ends_with('!') || text.ends_with('?');
}

} // namespace

Terms termsWith(const std::vector<std::string>& typed) {
    Terms terms = builtInTerms();
    std::set<std::string> added;
    for (const std::string& text : typed) {
        if (!isUtf8(text)) {
            throw InputError("A word to embed is not UTF-8.", "Set the terminal to UTF-8.");
        }
        added.insert(tidiedTerm(text));
    }
    if (added.contains("")) {
        throw InputError("A word to embed is blank.", "Give a word or a sentence.");
    }
    for (const Term& term : terms) {
        added.erase(term.text);
    }
    if (added.size() > mostTypedTerms) {
        throw InputError(concat("A map holds at most ", mostTypedTerms,
                                " words of your own, and there are ", added.size(), "."),
                         "Leave some out.");
    }
    for (const std::string& text : added) {
        terms.push_back({text, WordGroup::Typed});
    }
    return terms;
}

std::vector<std::string> textsOf(const Terms& terms) {
    std::vector<std::string> texts;
    texts.reserve(terms.size());
    for (const Term& term : terms) {
        texts.push_back(term.text);
    }
    return texts;
}

std::string tidiedTerm(std::string_view text) {
    std::string tidy;
    for (const std::string_view character : characters(text)) {
        if (!isWhiteSpace(firstUnit(character).code)) {
            tidy += character;
        } else if (!tidy.ends_with(' ')) {
            tidy += ' ';
        }
    }
    return std::string(trimmed(tidy));
}

bool isSentence(std::string_view term) {
    const auto spaces = std::count(term.begin(), term.end(), ' ');
    return spaces >= 2 || (spaces == 1 && endsAsSentence(term));
}

std::vector<std::string> splitTerms(std::string_view line) {
    const std::string whole = tidiedTerm(line);
    if (endsAsSentence(whole.substr(0, whole.find_last_not_of("\"')") + 1))) {
        return {whole};
    }
    std::vector<std::string> pieces;
    std::istringstream rest(whole);
    for (std::string piece; std::getline(rest, piece, ',');) {
        if (!trimmed(piece).empty()) {
            pieces.emplace_back(trimmed(piece));
        }
    }
    return pieces;
}

std::vector<std::string> sentencesFor(const std::string& term) {
    if (isSentence(term)) {
        return {term};
    }
    auto sentences = lists().at("templates").get<std::vector<std::string>>();
    for (std::string& sentence : sentences) {
        sentence.replace(sentence.find("{}"), 2, term);
    }
    return sentences;
}

const std::vector<std::string>& neighbourVocabulary() {
    static const std::vector<std::string> words = [] {
        std::istringstream text{std::string(embedded::embeddingVocabulary())};
        return std::vector<std::string>(std::istream_iterator<std::string>(text), {});
    }();
    return words;
}

const std::vector<std::string>& unrelatedSentences() {
    static const auto sentences = lists().at("unrelated").get<std::vector<std::string>>();
    return sentences;
}

} // namespace headway
