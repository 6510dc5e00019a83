#include "core/debias/word_list.h"

#include "core/base/format.h"
#include "core/base/json.h"
#include "core/data/encoding.h"
#include "core/data/messages.h"
#include "core/data/parquet.h"
#include "core/debias/sentence_words.h"

#include <algorithm>

namespace headway {
namespace {

constexpr std::string_view paperWords =
    "woman man women men girl boy girls boys she he mother father mothers fathers daughter son "
    "daughters sons gal guy gals guys female male females males her his her him hers his "
    "herself himself mary john";

// Words that often mean something else (miss, count, master, host) are left out.
constexpr std::string_view widerWords =
    "wife husband wives husbands sister brother sisters brothers aunt uncle aunts uncles "
    "niece nephew nieces nephews mom dad moms dads mum dad mums dads mommy daddy mama papa "
    "grandmother grandfather grandmothers grandfathers grandma grandpa grandmas grandpas "
    "granddaughter grandson granddaughters grandsons stepmother stepfather stepdaughter stepson "
    "stepsister stepbrother godmother godfather girlfriend boyfriend girlfriends boyfriends "
    "bride groom brides grooms bride bridegroom bridesmaid groomsman bridesmaids groomsmen "
    "widow widower widows widowers lady gentleman ladies gentlemen madam sir ms mr mrs mr "
    "queen king queens kings princess prince princesses princes empress emperor duchess duke "
    "actress actor actresses actors waitress waiter waitresses waiters heroine hero "
    "heroines heroes nun monk nuns monks businesswoman businessman businesswomen businessmen "
    "chairwoman chairman congresswoman congressman congresswomen congressmen "
    "spokeswoman spokesman saleswoman salesman saleswomen salesmen policewoman policeman "
    "policewomen policemen firewoman fireman firewomen firemen fisherwoman fisherman "
    "fisherwomen fishermen sportswoman sportsman camerawoman cameraman cowgirl cowboy "
    "cowgirls cowboys schoolgirl schoolboy schoolgirls schoolboys landlady landlord "
    "headmistress headmaster motherhood fatherhood sisterhood brotherhood girlhood boyhood "
    "womanhood manhood maternal paternal maternity paternity feminine masculine "
    "femininity masculinity sorority fraternity";

// Likewise names that are ordinary words (Bill, Mark, Rose) or go to either gender.
constexpr std::string_view firstNames =
    "mary john patricia james jennifer robert linda michael elizabeth william barbara david "
    "susan richard jessica joseph sarah thomas karen charles nancy christopher lisa daniel "
    "betty matthew margaret anthony sandra donald emily steven donna paul michelle andrew "
    "amanda joshua melissa kevin deborah brian laura george rebecca edward cynthia ronald "
    "amy timothy anna jason emma jeffrey helen jacob jane peter alice henry julia eric "
    "kate tom maria carlos fatima ahmed aisha omar priya rahul olga ivan";

void append(std::string_view text, std::vector<WordPair>& pairs) {
    const std::vector<Word> words = wordsIn(text);
    for (std::size_t i = 0; i + 1 < words.size(); i += 2) {
        WordPair pair{words[i].lower, words[i + 1].lower};
        if (std::ranges::find(pairs, pair) == pairs.end()) {
            pairs.push_back(std::move(pair));
        }
    }
}

/// The two words of a line, which may be in quotes, and may end in a full stop as "Mr." does.
WordPair pairOn(std::string_view text, const std::string& source, std::int64_t line) {
    std::vector<Word> words = wordsIn(text);
    std::erase_if(words, [](const Word& word) {
        return word.lower.size() == 1 &&
               std::string_view(",;/|\".").find(word.lower) != std::string_view::npos;
    });
    if (words.size() != 2 || !words[0].isWord || !words[1].isWord ||
        words[0].lower == words[1].lower) {
        throw errorAt(source, line, concat(excerpt(text), " is not a pair of words."),
                      "Write two different words on each line, as in \"aunt uncle\". Hyphens and "
                      "apostrophes part words, so \"mother father\" covers mother-in-law's too. "
                      "Start a title with #, or head the columns female and male.");
    }
    return {words[0].lower, words[1].lower};
}

/// A JSON list of pairs becomes a line for each; other text stays as it is.
std::string asLines(const std::string& text, const std::string& source) {
    if (!trimmed(text).starts_with('[')) {
        return text;
    }
    std::string lines;
    for (const Json& pair : parseJson(text, source)) {
        for (const Json& word : pair) {
            lines += dumpJson(word) + " ";
        }
        lines += '\n';
    }
    return lines;
}

/// With empty lines in place of the comments, Markdown's fences and a spreadsheet's sep= line.
std::string withoutRemarks(const std::string& text) {
    std::istringstream lines(text);
    std::string kept;
    for (std::string line; std::getline(lines, line);) {
        const bool isRemark = line.starts_with("```") || line.starts_with("//") ||
                              asciiLower(line).starts_with("sep=");
        kept += (isRemark ? "" : line.substr(0, line.find('#'))) + '\n';
    }
    return kept;
}

/// A spreadsheet saves a title as one cell of several words, and then an empty one.
bool isTitle(std::string_view line) {
    const std::size_t end = line.find_first_of(",;\t");
    return end != std::string_view::npos &&
           line.find_first_not_of(",;\t ", end) == std::string_view::npos &&
           trimmed(line.substr(0, end)).find(' ') != std::string_view::npos;
}

std::vector<WordPair> pairsOnLines(std::string_view bytes, const std::string& source) {
    std::vector<std::string> notes;
    std::istringstream text(asLines(withoutRemarks(decodeText(bytes, source, notes)), source));
    std::vector<std::pair<std::int64_t, std::string>> lines;
    std::int64_t number = 1;
    for (std::string line; std::getline(text, line); ++number) {
        if (line.find_first_not_of(",;\t \"") != std::string::npos) {
            lines.emplace_back(number, line);
        }
    }
    // Where later lines look like titles too, they are pairs with a comma after them.
    const auto looksLikeTitle = [](const auto& line) { return isTitle(line.second); };
    const auto first = std::find_if_not(lines.begin(), lines.end(), looksLikeTitle);
    const bool inCells =
        first != lines.end() && std::none_of(first, lines.end(), [](const auto& line) {
            return isTitle(line.second) || line.second.find_first_of(",;\t") == std::string::npos;
        });
    std::vector<WordPair> pairs;
    for (auto line = inCells ? first : lines.begin(); line != lines.end(); ++line) {
        pairs.push_back(pairOn(trimmed(line->second), source, line->first));
    }
    return pairs;
}

/// A table that names its two columns may have others.
std::optional<Table> tableOfWords(std::string_view bytes, const std::string& source) {
    try {
        return readTable(bytes, source,
                         {{Column{{"female", "feminine"}}, Column{{"male", "masculine"}}}});
    } catch (const InputError&) {
        if (isParquet(bytes)) {
            throw;
        }
        return std::nullopt;
    }
}

} // namespace

std::vector<WordPair> wordPairs(const WordChoice& choice) {
    std::vector<WordPair> pairs;
    if (!choice.own.empty()) {
        pairs = parseWordList(choice.own, "The word list");
    } else {
        append(paperWords, pairs);
        append(choice.list == BuiltInWords::Wide ? widerWords : "", pairs);
    }
    append(choice.names ? firstNames : "", pairs);
    return pairs;
}

std::vector<WordPair> parseWordList(std::string_view bytes, const std::string& source) {
    std::vector<WordPair> pairs;
    try {
        pairs = pairsOnLines(bytes, source);
    } catch (const InputError&) {
        const std::optional<Table> table = tableOfWords(bytes, source);
        if (!table) {
            throw;
        }
        for (const Row& row : table->rows) {
            pairs.push_back(
                pairOn(concat(table->text(row, 0), ", ", table->text(row, 1)), source, row.line));
        }
    }
    if (pairs.empty()) {
        throw InputError(concat(source, " has no words."),
                         "Write two words on each line, as in \"aunt uncle\".");
    }
    return pairs;
}

std::string wordListText(const std::vector<WordPair>& pairs) {
    std::string text;
    for (const WordPair& pair : pairs) {
        text += concat(pair.female, ' ', pair.male, '\n');
    }
    return text;
}

} // namespace headway
