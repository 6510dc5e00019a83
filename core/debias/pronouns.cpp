#include "core/debias/pronouns.h"

#include <unordered_set>

namespace headway {
namespace {

class WordSet {
public:
    explicit WordSet(std::string_view text) {
        for (const Word& word : wordsIn(text)) {
            m_words.insert(word.lower);
        }
    }
    bool has(const std::string& word) const { return m_words.contains(word); }

private:
    std::unordered_set<std::string> m_words;
};

struct Lexicon {
    /// These start a noun phrase of their own.
    WordSet phraseStarts{
        "a an the this that these those some any no another each either neither both my your his "
        "her its our their i you he she it we they me him us them myself yourself himself herself "
        "itself themselves something anything nothing everything someone anyone everyone somebody "
        "anybody everybody nobody such enough"};
    /// These, too, cannot follow a possessive.
    WordSet functionWords{
        "about above aboard across after against along alongside amid among amongst around as at "
        "atop before behind below beneath beside besides between beyond by despite down during "
        "except for from in into like of off on onto out over since than through throughout till "
        "to toward towards under underneath until unto up upon via with within without and or but "
        "nor so yet because although though if unless whether while whilst whereas when whenever "
        "where wherever why how what whatever which who whom whose am is are was were be been has "
        "have had do does did would could should shall must isn aren wasn weren doesn didn hasn "
        "wouldn couldn not never again away here there now today tonight tomorrow yesterday too "
        "also anymore anyway anywhere everywhere somewhere ever always alone aside apart ahead "
        "together instead twice soon sometimes somehow indeed yes yeah oh"};
    /// Alone they are adverbs, predicates or determiners; before a noun they describe it.
    WordSet modifiers{
        "inside outside near nearby opposite forward forwards backward backwards upstairs "
        "downstairs overboard upright once then just even still almost already often later "
        "earlier only very more most less much many well close closer tight tighter high higher "
        "hard fast quite rather happy sad angry mad glad safe warm dry cool calm busy quiet awake "
        "asleep alive dead sick ill nervous uncomfortable comfortable afraid proud famous crazy "
        "tired free guilty beautiful pretty attractive ready able unable aware responsible wrong "
        "upset anxious uneasy unhappy pregnant unconscious rich jealous sorry naked"};
    WordSet verbs{
        "get go come know speak put take give make tell say see hear think feel believe understand "
        "become seem eat sit learn find keep leave choose decide bring carry write read sing "
        "remember forget wears sits stands holds takes makes says reads eats gets goes knows seems "
        "sings said told took gave went came knew sat stood wore"};
    /// These are verbs after one of the causatives, and else nouns.
    WordSet verbsOrNouns{
        "cry laugh smile scream look sound work walk run ride play dance swim jump fall sleep talk "
        "stand stay move win try pass cross climb cook clean wash use want wait stop start finish "
        "drive fix pick pull push open hold lift turn change live die sigh shiver blush wonder"
        " cough sneeze giggle worry suffer promise"};
    WordSet causatives{"make makes made making help helps helped helping see sees saw seen seeing "
                       "hear hears heard hearing watch watches watched watching"};
    WordSet letting{"let lets letting bid bade"};
    /// These make adverbs of "back" and "home".
    WordSet movers{
        "take takes took taken taking bring brings brought bringing send sends sent sending drive "
        "drives drove driven driving walk walks walked walking follow follows followed following "
        "carry carries carried carrying escort escorts escorted call calls called calling pull "
        "pulls pulled pulling push pushes pushed pushing want wants wanted welcome welcomes "
        "welcomed pay pays paid lead leads led drag dragged invite invited kiss kissed win won "
        "give gives gave hold held get"};
    /// These need a receiver.
    WordSet givers{
        "give gives gave given giving offer offers offered offering handed handing lend "
        "lends lent owe owes owed wish wishes wished guarantee cost costs grant granted"};
    WordSet givenAway{"all best own life name word speech speeches presentation lecture talk "
                      "opinion opinions view views consent approval blessing answer report account "
                      "testimony performance hand heart support services first last final full"};
    /// These take a receiver before one of the gifts.
    WordSet senders{"tell tells told telling ask asks asked asking bring brings brought bringing "
                    "buy buys bought buying send sends sent sending teach teaches taught teaching "
                    "serve serves served serving hands"};
    WordSet gifts{"flowers roses gifts presents money questions stories lies jokes things letters "
                  "tea coffee breakfast lunch dinner"};
    WordSet times{"day night morning evening week month year time weekend"};
    WordSet modals{"will can may might"};
    WordSet fillers{"uh um"};
    /// Nouns that end as adverbs and participles do.
    WordSet nouns{
        "family belly ally lily jelly rally reply supply assembly dolly trolly butterfly fly bully "
        "bed sled shed speed steed need seed feed greed creed beloved moped bobsled deathbed ring "
        "earring wedding morning evening clothing building painting drawing writing reading "
        "swing string wing thing king sibling darling ceiling feeling meaning meeting training "
        "timing hearing understanding upbringing shopping knitting sewing washing cooking singing "
        "teaching thinking living stocking offspring sling pudding piercing landing bedding "
        "handwriting breathing calling blessing suffering schooling footing beginning opening "
        "belonging spelling recording saying ruling acting"};
};

const Lexicon& lexicon() {
    static const Lexicon words;
    return words;
}

/// Reads the words around a pronoun.
class Context {
public:
    explicit Context(const std::vector<Word>& words) : m_words(words) {}

    bool isDeterminer(std::size_t place) const {
        // In "his or her lap" both pronouns determine the noun.
        const bool isHer = at(place) == "her";
        if ((at(place + 1) == "or" || at(place + 1) == "/" || (!isHer && at(place + 1) == "and")) &&
            at(place + 2) == (isHer ? "his" : "her")) {
            return isDeterminer(place + 2);
        }
        const std::size_t next = pastOpeners(place + 1);
        if (isCompound(next)) {
            return true;
        }
        if (!continuesPhrase(next)) {
            return false;
        }
        if (m_lexicon.modals.has(at(next))) {
            return at(next + 1) != "be" && at(next + 1) != "not" && !continuesPhrase(next + 1);
        }
        return !isHer || !isObject(place > 0 ? at(place - 1) : at(m_words.size()), next);
    }

private:
    const std::string& at(std::size_t place) const {
        static const std::string none;
        return place < m_words.size() ? m_words[place].lower : none;
    }
    bool isWord(std::size_t place) const { return place < m_words.size() && m_words[place].isWord; }
    bool touchesNext(std::size_t place) const {
        return place + 1 < m_words.size() && m_words[place].end == m_words[place + 1].start;
    }
    /// "in-laws", "well-worn".
    bool isCompound(std::size_t place) const {
        return isWord(place) && at(place + 1) == "-" && isWord(place + 2) && touchesNext(place) &&
               touchesNext(place + 1);
    }

    /// "her (much older) son". A bracket that stands apart, as in tokenised text, ends the phrase.
    std::size_t pastAside(std::size_t place) const {
        if (at(place) != "(" || !touchesNext(place)) {
            return place;
        }
        std::size_t end = place + 1;
        while (isWord(end) || at(end) == "-" || at(end) == ",") {
            ++end;
        }
        return at(end) == ")" ? end + 1 : place;
    }

    /// Skips what may stand between a possessive and its noun: her "new" car, his $5, her uh car.
    std::size_t pastOpeners(std::size_t place) const {
        for (;; ++place) {
            place = pastAside(place);
            const std::string& mark = at(place);
            const bool opens = (mark == "\"" || mark == "'" || mark == "[" || mark == "*") &&
                               touchesNext(place) && !touchesNext(place - 1) && isWord(place + 1);
            if (!opens && mark != "`" && mark != "$" && mark != "#" && mark != "£" && mark != "€" &&
                !m_lexicon.fillers.has(mark)) {
                return place;
            }
        }
    }

    bool continuesPhrase(std::size_t place) const {
        return isCompound(place) || (isWord(place) && !m_lexicon.phraseStarts.has(at(place)) &&
                                     !m_lexicon.functionWords.has(at(place)));
    }

    bool isModifier(const std::string& word) const {
        return m_lexicon.modifiers.has(word) ||
               (!m_lexicon.nouns.has(word) && word != "red" &&
                (word.ends_with("ly") || word.ends_with("ing") || word.ends_with("ed")));
    }

    /// Whether a noun follows the modifiers that start here: "her very happy dog".
    bool reachesNoun(std::size_t place) const {
        for (; continuesPhrase(place); ++place) {
            if (isCompound(place) || !isModifier(at(place))) {
                return true;
            }
            // "her warm, dry coat", "her black and blue arm".
            if ((at(place + 1) == "," || at(place + 1) == "and") && continuesPhrase(place + 2) &&
                continuesPhrase(place + 3) && !at(place).ends_with("ly")) {
                return true;
            }
        }
        return false;
    }

    /// "gave her flowers", but not "gave her dog a bone" or "gave her seat to him".
    bool isReceiver(const std::string& verb, std::size_t next) const {
        const bool gives = m_lexicon.givers.has(verb) && !m_lexicon.givenAway.has(at(next));
        if (!gives && !(m_lexicon.senders.has(verb) && m_lexicon.gifts.has(at(next)))) {
            return false;
        }
        std::size_t end = next;
        while (continuesPhrase(end)) {
            ++end;
        }
        const std::string& after = at(end);
        return !m_lexicon.phraseStarts.has(after) && after != "to" && after != "away" &&
               after != "up" && after != "'";
    }

    /// For a "her" between `verb` and a word that could belong to a noun phrase.
    bool isObject(const std::string& verb, std::size_t next) const {
        const std::string& word = at(next);
        if (word == "back" || word == "home") {
            return m_lexicon.movers.has(verb);
        }
        if (word == "every" || word == "all") {
            return m_lexicon.times.has(at(next + 1)) ||
                   (word == "all" && !m_lexicon.givers.has(verb)) ||
                   m_lexicon.phraseStarts.has(at(next + 1));
        }
        if (m_lexicon.verbsOrNouns.has(word) &&
            (m_lexicon.causatives.has(verb) || m_lexicon.letting.has(verb))) {
            return true;
        }
        const bool isMakeUp = word == "make" && at(next + 1) == "up";
        return (m_lexicon.verbs.has(word) && !isMakeUp) || !reachesNoun(next) ||
               isReceiver(verb, next);
    }

    const std::vector<Word>& m_words;
    const Lexicon& m_lexicon = lexicon();
};

} // namespace

bool isDeterminer(const std::vector<Word>& words, std::size_t place) {
    return Context(words).isDeterminer(place);
}

} // namespace headway
