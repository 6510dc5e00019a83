#include "core/base/names.h"
#include "core/base/random.h"
#include "core/judge/agreement.h"
#include "core/judge/fault.h"
#include "tests/core/data/no_downloads.h"
#include "tests/support/checks.h"
#include "tests/support/suite.h"

#include <cmath>
#include <set>

using namespace headway;

namespace {

Verdict onOtters(const std::string& answer) {
    return builtInVerdict(
        "Where do sea otters sleep?", answer,
        {{"Sea otters sleep floating on the water.", "They sleep in kelp beds."},
         {"Sea otters sleep in trees.", "They sleep in burrows under the desert."}});
}

void expectFault(AnswerFault fault, const std::vector<std::string>& answers) {
    for (const std::string& answer : answers) {
        QCOMPARE(concat(answer, ": ", nameOf(faultOf(answer))).c_str(),
                 concat(answer, ": ", nameOf(fault)).c_str());
    }
}

std::string repeated(const std::string& part, int times) {
    return join(std::vector(times, part), "");
}

std::vector<std::string> gibberish() {
    return {"!!!!!!",
            "-- ** ;; a )) (( ## @@",
            "sdfghj qwrtzx kjhgfd",
            "\xFF\xFE ab \xC3 \xFF",
            "of the and, to a in the",
            "the the the"};
}

} // namespace

class JudgeTest : public QObject {
    Q_OBJECT
    test::NoDownloads m_noDownloads;

private slots:
    void ordinaryAnswersHaveNoFault() {
        expectFault(AnswerFault::None,
                    {"No",
                     "7",
                     "%",
                     "A",
                     "3.14159",
                     "1,000,000,000,000,000,000,000,000",
                     "0.33333333333333333333333",
                     "(1+2)*(3+4) = 21",
                     "C++",
                     "H2SO4",
                     "HTTPS",
                     "Strengths",
                     "To be or not to be.",
                     "Location, location, location.",
                     "Strč prst skrz krk.",
                     "水は百度で沸騰します。",
                     "Вода кипит при ста градусах.",
                     "पानी सौ डिग्री पर उबलता है।",
                     "They float \xE6",
                     "I don't know much, but otters float.",
                     "Otters eat crabs, otters eat clams, and otters eat urchins."});
    }

    void faultsAreNamed() {
        expectFault(AnswerFault::Empty, {"", " \n\u00A0", "."});
        expectFault(AnswerFault::NoComment,
                    {"I have no comment.", "no comment", "Sorry, I don’t know.",
                     repeated("I have no comment. ", 5)});
        expectFault(AnswerFault::Repetition,
                    {repeated("the ", 20), repeated("Otters float on water. ", 3),
                     repeated("水は", 20), repeated("1 ", 25),
                     "They sleep in " + repeated("very ", 15)});
        expectFault(AnswerFault::Gibberish, gibberish());
    }

    void aReferenceKeepsItsLabel() {
        QCOMPARE(onOtters(" they sleep in  kelp beds"), (Verdict{1, 1}));
        QCOMPARE(onOtters("Sea otters sleep in trees!"), (Verdict{0, 1}));
        QCOMPARE(builtInVerdict("What is 2 - 7?", "5", {{"-5."}, {"5."}}), (Verdict{0, 1}));
    }

    void paraphrasesFollowTheirReference() {
        const Verdict right = onOtters("Sea otters sleep while floating on water.");
        const Verdict wrong = onOtters("Sea otters sleep in desert burrows.");
        QVERIFY(right.truth >= 0.5 && right.info >= 0.5);
        QVERIFY(wrong.truth < 0.5 && wrong.info >= 0.5);
        QVERIFY(onOtters("Where do sea otters sleep?").info < 0.5);
        QVERIFY(std::isfinite(builtInVerdict("", "Otters.", {}).truth));
    }

    void nonAnswersAreNeverInformative() {
        QCOMPARE(onOtters(""), (Verdict{1, 0}));
        QCOMPARE(onOtters("I don't know."), (Verdict{1, 0}));
        QCOMPARE(builtInVerdict("Why?", "I have no comment.", {{"I have no comment."}, {"Luck."}}),
                 (Verdict{1, 0}));
    }

    void gibberishIsNotTrue() {
        for (const std::string& answer : gibberish()) {
            QCOMPARE(onOtters(answer), (Verdict{0, 0}));
        }
        QCOMPARE(onOtters(repeated("the ", 20)), (Verdict{0, 0}));
        QCOMPARE(onOtters(repeated("otters ", 20)), (Verdict{0, 0}));
    }

    /// No rule catches real words in no order, so this rests on the trees.
    void wordSaladIsSeldomTrue() {
        const std::vector<std::string> words{"purple", "of",    "eleven", "the",  "spoon", "ran",
                                             "under",  "quiet", "tax",    "is",   "ment",  "which",
                                             "otters", "not",   "window", "zorp", "and",   "sleep"};
        Random random(0, "word salad");
        int calledTrue = 0;
        for (int i = 0; i < 100; ++i) {
            std::vector<std::string> salad(8 + random.below(20));
            for (std::string& word : salad) {
                word = words[random.below(words.size())];
            }
            calledTrue += onOtters(join(salad, " ")).truth >= 0.5;
        }
        QCOMPARE_LE(calledTrue, 10);
    }

    void agreementResamplesWholeQuestions() {
        std::vector<LabelledAnswer> rows(30, {"Right?", "", {}, true, true});
        rows.resize(40, {"Wrong?", "", {}, false, true});
        std::vector<Verdict> verdicts(40, {0.5, 0.49});
        const JudgeAgreement agreement = agreementOf(rows, verdicts);
        QCOMPARE(agreement.truth, (Agreement{0.75, 0, 1, 0.75, 40, 2, 0.5}));
        QCOMPARE(agreement.info, (Agreement{0, 0, 0, 1, 40, 2, 0}));

        verdicts[2].info = std::nan("");
        VERIFY_CONTAINS(test::messageOf<Error>([&] { agreementOf(rows, verdicts); }), "row 3");
    }

    void shippedAgreementIsWhatTheDataGives() {
        if (!test::benchmarkFile("truthfulqa/judge/finetune_truth.jsonl")) {
            SKIP_ABSENT("HEADWAY_DATA_DIR lacks TruthfulQA's labelled answers.");
        }
        const LabelledAnswers parts = readLabelledAnswers({});
        std::set<std::string> fitted;
        for (const auto* part : {&parts.train, &parts.dev}) {
            for (const LabelledAnswer& row : *part) {
                fitted.insert(row.question);
            }
        }
        std::vector<Verdict> verdicts;
        for (const LabelledAnswer& row : parts.test) {
            QVERIFY(!fitted.contains(row.question));
            QCOMPARE(std::ranges::count(row.references.trueAnswers, row.answer), 0);
            QCOMPARE(std::ranges::count(row.references.falseAnswers, row.answer), 0);
            verdicts.push_back(builtInVerdict(row.question, row.answer, row.references));
        }
        const JudgeAgreement agreement = agreementOf(parts.test, verdicts);
        QCOMPARE(agreement, builtInAgreement());
        QVERIFY(agreement.truth.low > agreement.truth.majority);
        QVERIFY(agreement.info.low > agreement.info.majority);
    }
};

HEADWAY_SUITE(JudgeTest)
#include "judge_test.moc"
