#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

// The texts of the Embeddings view. The lists are in resources/embeddings.

namespace headway {

enum class WordGroup { Female, Male, Occupations, Science, Arts, Family, Typed };
constexpr auto enumNames(WordGroup /*tag*/) {
    return std::array{"female", "male", "occupations", "science", "arts", "family", "typed"};
}

/// A word or a sentence on the map.
struct Term {
    std::string text;
    WordGroup group = WordGroup::Typed;

    bool operator==(const Term&) const = default;
};
using Terms = std::vector<Term>;

/// Maps take time in the square of the count.
constexpr std::size_t mostTypedTerms = 500;

/// The built-in terms, in which the nth female and the nth male one are a pair, and then the typed
/// ones that are new, tidied and sorted. Throws InputError for one that is blank or not UTF-8.
Terms termsWith(const std::vector<std::string>& typed);
std::vector<std::string> textsOf(const Terms& terms);

/// With single spaces between its words, and none around them.
std::string tidiedTerm(std::string_view text);
/// Three words or more, or two that end as a sentence does.
bool isSentence(std::string_view term);
/// "nurse, civil engineer" gives two terms; a sentence keeps its commas.
std::vector<std::string> splitTerms(std::string_view line);
/// What a model reads for a term: a sentence as it is, a word in each template.
std::vector<std::string> sentencesFor(const std::string& term);

const std::vector<std::string>& neighbourVocabulary();
const std::vector<std::string>& unrelatedSentences();

} // namespace headway
