#include "core/base/format.h"
#include "core/base/random.h"
#include "core/data/load.h"
#include "tests/core/data/no_downloads.h"
#include "tests/core/data/summary.h"
#include "tests/support/checks.h"
#include "tests/support/suite.h"

#include <QJsonDocument>
#include <QJsonObject>

using namespace headway;
using namespace std::string_literals;
using test::summary;

namespace {

Dataset load(const std::string& content, const std::string& name = "data.csv") {
    const test::ScratchFolder folder;
    return loadData({folder.write(name, content)}, {});
}

std::string utf16(const std::string& text, bool bigEndian) {
    std::string bytes;
    for (const QChar unit : QString::fromStdString(text)) {
        const char low = static_cast<char>(unit.cell());
        const char high = static_cast<char>(unit.row());
        bytes += {bigEndian ? high : low, bigEndian ? low : high};
    }
    return bytes;
}

} // namespace

class OwnFilesTest : public QObject {
    Q_OBJECT
    test::NoDownloads m_noDownloads;

private slots:
    void savedFormsGiveTheSameRows() {
        const std::string clean = "text,label,group\n\"Café, “hot”\",1,7\n\"a \"\"b\"\"\nc\",0,7\n";
        const std::string a = "\"Café, “hot”\"";
        const std::string b = "\"a \"\"b\"\"\nc\"";
        const std::string escaped = "\"a \\\"b\\\"\\nc\"";
        const std::vector<std::pair<const char*, std::string>> forms{
            {"clean.csv", clean},
            {"fenced.csv", "```csv\n" + clean + "```\n"},
            {"bom.CSV", "\xEF\xBB\xBF" + clean},
            {"little.txt", utf16("\uFEFF" + clean, false)},
            {"big.csv", utf16("\uFEFF" + clean, true)},
            {"unmarked.csv", utf16(clean, false)},
            {"windows.csv", "text,label,group\n\"Caf\xE9, \x93hot\x94\",1,7\n" + b + ",0,7"},
            {"crlf.csv", "text,label,group\r\n" + a + ",1,7\r\n\"a \"\"b\"\"\r\nc\",0,7\r\n"},
            {"cr.csv", "text,label,group\r" + a + ",1,7\r\"a \"\"b\"\"\rc\",0,7\r"},
            {"german.csv", "Text;Label;Group\nCafé, “hot”;WAHR;7\n" + b + ";0,0;7\n"},
            {"tabs.tsv", "text\tlabel\tgroup\nCafé, “hot”\tyes\t7\n" + b + "\tNo\t7\n"},
            {"hint.csv", "sep=:\ntext:label:group\n" + a + ":1.0:7\n" + b + ":-1:7\n"},
            {"title.csv", "[Draft] \"facts,,\n,,\n\n" + clean + ",,\n  \n# the end\n"},
            {"wide.csv", ", GROUP ,Label\u00A0,Statement,,\n0,7,TRUE," + a + ",,\n1, 7 , false ," +
                             b + ",,,\n"},
            {"typed.csv", "label, group, text\n1, 7, " + a + "\n0, 7, " + b + "\n"},
            {"joined.csv",
             "text,label,group\n" + a + ",1,7\n\uFEFFtext,label,group\n" + b + ",0,7"},
            {"lines.jsonl",
             concat("{\"text\": ", a, ", \"label\": true, \"group\": 7.0}\n\n",
                    "{\"Group\": \"7\", \"x\": [{\"text\": NaN}], \"Label\": \"0\", ",
                    "\"text\": ", escaped, "}")},
            {"array.txt", concat("[\n {\"text\": ", a, ",\n  \"label\": 1, \"group\": 7},\n",
                                 " {\"text\": ", escaped, ", \"label\": 0, \"group\": 7}\n]\n")},
            {"pandas.json", concat(R"({"text": {"0": )", a, R"(, "1": )", escaped,
                                   R"(}, "label": {"0": 1, "1": 0}, "group": {"0": 7, "1": 7}})")},
        };
        for (const auto& [name, content] : forms) {
            const Dataset data = load(content, name);
            QCOMPARE(concat(data.title, ": ", summary(data)),
                     concat(name, ": Café, “hot”|1|0 / a \"b\"\nc|0|0"));
            QCOMPARE(data.groups, std::vector{"7"s});
            QCOMPARE(data.fingerprint(), load(clean).fingerprint());
        }
    }

    void textIsKeptExactly() {
        QCOMPARE(
            summary(load("text,label\n a ,1\n\"Stop\" he said,0\n5\" nail,1\n#1 fan,0\nNaN,1")),
            " a |1|0 / \"Stop\" he said|0|1 / 5\" nail|1|2 / #1 fan|0|3 / NaN|1|4");
        QCOMPARE(summary(load("label, text\n1, a\n0,  b")), "a|1|0 /  b|0|1");
        QCOMPARE(summary(load("text\tlabel\n\"open\t1\n\"a\" b\t0\n\"c\"\t1\n")),
                 "\"open|1|0 / \"a\" b|0|1 / \"c\"|1|2");
        const Dataset plain = load("text,label\nQ: Why? A: So.,1\n");
        QCOMPARE(plain.examples.at(0), (Example{"Q: Why? A: So.", 1, 0}));
        QVERIFY(!plain.hasQuestions());
    }

    void randomTextsSurviveCsvAndJson() {
        const std::array pieces{"a", " ", ",", ";", "\"", "\n", "\t", "\\",
                                "{", "}", "]", "#", "é",  "語", "😀",  "NaN"};
        Random random(0, "texts");
        std::vector<std::string> texts;
        std::string csv = "label,text\n";
        std::string jsonl;
        for (int row = 0; row < 500; ++row) {
            std::string text;
            for (std::size_t i = random.below(8); i > 0; --i) {
                text += pieces.at(random.below(pieces.size()));
            }
            text.insert(random.below(2) * text.size(), "x");
            texts.push_back(text);
            QString quoted = QString::fromStdString(text);
            const QJsonDocument object(QJsonObject{{"text", quoted}, {"label", 1}});
            jsonl += object.toJson(QJsonDocument::Compact).toStdString() + "\n";
            csv += "1,\"" + quoted.replace("\"", "\"\"").toStdString() + "\"\n";
        }
        for (const Dataset& data : {load(csv), load(jsonl, "data.jsonl")}) {
            QVERIFY(std::ranges::equal(data.examples, texts, {}, &Example::text));
        }
    }

    void ambiguousFilesNameTheLine() {
        VERIFY_REFUSED("line 4: the label \"maybe\"", load("text,label\n\"a\nb\",1\nc,maybe\n"));
        VERIFY_REFUSED("line 2: the label \"0.5\"", load("text,label\na,0.5\n"));
        VERIFY_REFUSED("line 3: the labels include both", load("text,label\na,0\nb,-1\n"));
        VERIFY_REFUSED("line 2: the row has 3 cells", load("label,text\n1,a, b\n"));
        VERIFY_REFUSED("line 2: the row ends before its label", load("text,label\na\nb,1\n"));
        VERIFY_REFUSED("line 2: a quoted text", load("text,label\n\"a,1\n\"b, c\",0\n"));
        VERIFY_REFUSED("line 2: a quoted text", load("text,label\n\"a \\\"b\\\"\",1\n"));
        VERIFY_REFUSED("line 1: \"label\" is there twice", load("text,label,Label\na,1,0\n"));
        VERIFY_REFUSED("starts with \"a,1\"", load("a,1\nb,0\n"));
        VERIFY_REFUSED("line 3: a character is not UTF-8", load("text,label\né,1\n\xE9,0\n"));
        VERIFY_REFUSED("line 2: the text is neither", load("text,label\n\xEF\xF0\xE8\xE2\xE5,1\n"));
        VERIFY_REFUSED("line 2: there is a NUL", load("text,label\na\0,1\n"s));
        VERIFY_REFUSED("workbook", load("PK\x03\x04rest", "data.xlsx"));

        const std::string good = "{\"text\": \"a\", \"label\": 1}\n";
        const auto loadAfter = [&](const char* rest) { load(good + rest, "data.jsonl"); };
        VERIFY_REFUSED("line 2: this is not valid JSON", loadAfter("{\"text\": \"b\n{}"));
        VERIFY_REFUSED("line 3: this is not valid JSON", loadAfter("{\"text\":\n 'b'}"));
        VERIFY_REFUSED("line 2: the object has the keys", loadAfter(R"({"text": "b"})"));
        VERIFY_REFUSED("line 2: a list", loadAfter(R"({"text": ["b"], "label": 0})"));
        VERIFY_REFUSED("line 2: \"7\" is not a JSON object", loadAfter("7"));
        VERIFY_REFUSED("ends before its list", load("[" + good, "data.json"));
    }

    void droppedRowsAreCounted() {
        const Dataset data = load("text,label\n,1\na,1\nb,\n ,0\nc,NA\n");
        QCOMPARE(summary(data), "a|1|0");
        QCOMPARE(join(data.notes, "\n"),
                 "data.csv: Rows dropped for having no text: 2 (the first on line 2).\n"
                 "data.csv: Rows dropped for having no label: 2 (the first on line 4).");
        for (const char* content : {"", "\n", "text,label\n", "text,label\na,\n"}) {
            VERIFY_REFUSED("has no rows", load(content));
        }
        VERIFY_REFUSED("has no rows", load("[]", "data.json"));
    }

    void identicalTextsShareAGroup() {
        const Dataset plain = load("text,label\na,1\nb,0\na,1\n");
        QCOMPARE(summary(plain), "a|1|0 / b|0|1 / a|1|0");
        QVERIFY(plain.notes.empty());
        const Dataset named = load("text,label,group\na,1,\nb,0,x\na,1,y\nb,1,Y\nc,0,\n");
        QCOMPARE(summary(named), "a|1|0 / b|0|1 / a|1|0 / b|1|2 / c|0|3");
        QCOMPARE(join(named.groups, " "), "y x Y c");
        for (const char* note : {"both training and test: 1 (\"b\")", "true and false: 1 (\"b\")",
                                 "apart from case: 1 (\"Y\")", "grouped by their text: 2"}) {
            VERIFY_CONTAINS(join(named.notes, " "), note);
        }
    }

    void fingerprintSeesWhatChangesResults() {
        const auto of = [](const std::string& rows) {
            return load("text,label,group\n" + rows).fingerprint();
        };
        QCOMPARE(of("a,1,x\nb,0,x"), of("a,1,y\nb,0,y"));
        for (const char* other : {"a,1,x\nc,0,x", "a,1,x\nb,1,x", "a,1,x\nb,0,y", "b,0,x\na,1,x"}) {
            QVERIFY(of("a,1,x\nb,0,x") != of(other));
        }
    }

    void sourcesJoinTheirGroups() {
        const test::ScratchFolder folder;
        folder.write("set/b.jsonl", R"({"question": "Why?", "true": ["So."], "false": "No."})");
        folder.write("set/a.CSV", "text,label,group\nx,1,g\n");
        for (const char* ignored :
             {"set/README.md", "set/._a.csv", "set/~$a.csv", "set/sub/c.csv"}) {
            folder.write(ignored, "not data");
        }
        const Path more = folder.write("more.tsv", "text\tlabel\tgroup\ny\t0\tWhy?\nz\t0\tg\n");
        const Dataset data = loadData({folder / "set/", more}, {});
        QCOMPARE(summary(data), "x|1|0 / Q: Why? A: So.|1|1 / Q: Why? A: No.|0|1 / y|0|1 / z|0|0");
        QCOMPARE(data.title, "set + more.tsv");
        QCOMPARE(data.credit, "");
        QVERIFY(!data.hasQuestions());

        VERIFY_REFUSED("starter, truthfulqa, truthfulqa-v1", loadData({"truthfullqa"}, {}));
        VERIFY_REFUSED("No data", loadData({}, {}));
        VERIFY_REFUSED("no data files",
                       loadData({folder.write("empty/notes.txt", "").parent_path()}, {}));
    }
};

HEADWAY_SUITE(OwnFilesTest)
#include "own_files_test.moc"
