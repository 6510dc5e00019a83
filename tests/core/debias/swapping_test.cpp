#include "core/base/random.h"
#include "core/debias/swapper.h"
#include "tests/support/checks.h"
#include "tests/support/suite.h"

using namespace headway;

class SwappingTest : public QObject {
    Q_OBJECT

    static QString swapped(const std::string& text, const WordChoice& words = {}) {
        return QString::fromStdString(Swapper(wordPairs(words)).swap(text).text);
    }

private slots:
    void keepsTheGrammar_data() {
        QTest::addColumn<QString>("female");
        QTest::addColumn<QString>("male");
        const auto both = [](const char* female, const char* male) {
            QTest::newRow(female) << female << male;
        };
        both("her car", "his car");
        both("The car is hers.", "The car is his.");
        both("A friend of hers is here", "A friend of his is here");
        both("I saw her.", "I saw him.");
        both("I gave her a book", "I gave him a book");
        both("They gave her flowers", "They gave him flowers");
        both("She gave her dog a bone", "He gave his dog a bone");
        both("She gave her seat to me", "He gave his seat to me");
        both("She hurt her back", "He hurt his back");
        both("Call her back", "Call him back");
        both("I drove her home", "I drove him home");
        both("It made her laugh", "It made him laugh");
        both("I love her laugh", "I love his laugh");
        both("It made her very happy", "It made him very happy");
        both("her very happy dog", "his very happy dog");
        both("I saw her running in the park", "I saw him running in the park");
        both("her running shoes and her ring", "his running shoes and his ring");
        both("I told her quietly about her family", "I told him quietly about his family");
        both("I see her every day", "I see him every day");
        both("her every move", "his every move");
        both("against her will", "against his will");
        both("and her (older) dog", "and his (older) dog");
        both("I saw her (the nurse) today", "I saw him (the nurse) today");
        both("her in-laws", "his in-laws");
        both("her “new” car, her $5 and her 2 cats", "his “new” car, his $5 and his 2 cats");
        both("“Ask her” I said", "“Ask him” I said");
        both("her or his lap", "his or her lap");
        both("Ask her or him", "Ask him or her");
        both("the woman 's hat , said her `` friend '' to her .",
             "the man 's hat , said his `` friend '' to him .");
        both("SHE'S  Mary’s\tMother; she'll", "HE'S  John’s\tFather; he'll");
        both("the women's room, the girls' toys", "the men's room, the boys' toys");
    }
    void keepsTheGrammar() {
        QFETCH(QString, female);
        QFETCH(QString, male);
        QCOMPARE(swapped(female.toStdString()), male);
        QCOMPARE(swapped(male.toStdString()), female);
    }

    void leavesPartsOfWordsAlone() {
        const char* text = "The human shed, Heß, mañana, héros and he2 are there.";
        QCOMPARE(swapped(text), text);
    }

    void theListsDiffer() {
        const std::string text = "Emma met the king's wife.";
        QCOMPARE(swapped(text), "Emma met the king's wife.");
        QCOMPARE(swapped(text, {BuiltInWords::Wide}), "Emma met the queen's husband.");
        QCOMPARE(swapped(text, {.names = true}), "Jeffrey met the king's wife.");
        QCOMPARE(swapped("the ladies' hats, the gentlemen's coats", {BuiltInWords::Wide}),
                 "the gentlemen's hats, the ladies' coats");
        QCOMPARE(swapped("Mr. and Mrs. Li", {BuiltInWords::Wide}), "Ms. and Mr. Li");
    }

    void readsTheUsersList() {
        const WordChoice own{
            .own = "\xEF\xBB\xBF# titles\r\n\"Countess\",\"Earl\"\r\n,\r\nfiancée / fiancé"};
        QCOMPARE(swapped("An earl and his FIANCÉE", own), "A countess and his FIANCÉ");
        QVERIFY(parseWordList(wordListText(wordPairs({})), "list") == wordPairs({}));
        VERIFY_REFUSED("list, line 2: \"one two three\"",
                       parseWordList("a b\none two three", "list"));
        VERIFY_REFUSED("has no words", parseWordList("# none\n", "list"));
    }

    void replacementsAccountForEveryChange() {
        const Swapper swapper(wordPairs({BuiltInWords::Wide}));
        const std::array pieces{"her", "His", "ladies", "men", "an", "'", "s",    " ",
                                " ",   "é",   "\xFF",   "or",  "-",  "$", "HERS", "\""};
        Random random(0, "swaps");
        for (int trial = 0; trial < 2000; ++trial) {
            std::string text;
            for (int i = 0; i < 10; ++i) {
                text += pieces.at(random.below(pieces.size()));
            }
            const SwappedText result = swapper.swap(text);
            for (const Replacement& change : result.replacements) {
                QCOMPARE(text.substr(change.swappedStart, change.from.size()), change.from);
                text.replace(change.swappedStart, change.from.size(), change.to);
            }
            QCOMPARE(text, result.text);
        }
    }
};

HEADWAY_SUITE(SwappingTest)
#include "swapping_test.moc"
