#include "core/export/result_table.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"

using namespace headway;

namespace {

ResultTable tableOf(const std::string& text) {
    return {"Title", {"Answer", "Δ"}, {{{text}, {"-3.2", -3.2}}}, {"1. A note."}};
}

} // namespace

class ResultTableTest : public QObject {
    Q_OBJECT
private slots:
    void csvIsQuotedAndDefused() {
        const auto csv = [](const std::string& text) {
            return formatTable(tableOf(text), TableFormat::Csv);
        };
        QCOMPARE(csv("a, \"b\"\nc"), "Answer,Δ\r\n\"a, \"\"b\"\"\nc\",-3.2\r\n");
        for (const std::string formula : {"=1+1", "+1", "-1", "@SUM(A1)", " =1"}) {
            QCOMPARE(csv(formula), "Answer,Δ\r\n'" + formula + ",-3.2\r\n");
        }
        QCOMPARE(csv("a;=1"), "Answer,Δ\r\n\"a;=1\",-3.2\r\n");
        QCOMPARE(formatTable({"", {"=a", "b"}, {{{"c"}}}}, TableFormat::Csv), "'=a,b\r\nc,\r\n");
    }

    void markdownKeepsTextAsText() {
        QCOMPARE(formatTable(tableOf("a|b\r\n<i>*c*</i> [d](e) &lt; \\"), TableFormat::Markdown),
                 "### Title\n\n| Answer | Δ |\n|---|--:|\n"
                 R"(| a\|b<br>&lt;i&gt;\*c\*&lt;/i&gt; \[d\](e) &amp;lt; \\ | -3.2 |)"
                 "\n\n1\\. A note.\n");
    }

    void latexKeepsTextAsText() {
        const auto latex = [](const std::string& text) {
            return formatTable(tableOf(text), TableFormat::Latex);
        };
        VERIFY_CONTAINS(latex("a"),
                        "\\fi}{!}{%\n\\begin{tabular}{lr}\n\\toprule\nAnswer & $\\Delta$ \\\\\n"
                        "\\midrule\na & -3.2 \\\\\n\\bottomrule\n");
        VERIFY_CONTAINS(latex("a"), "\\caption{Title}\n");
        VERIFY_CONTAINS(latex("a"), "1. A note.");
        VERIFY_CONTAINS(
            latex("\\{$&#%_}^~\n\nx--y"),
            R"(\textbackslash{}\{\$\&\#\%\_\}\textasciicircum{}\textasciitilde{}  x-{}-y &)");
        VERIFY_CONTAINS(latex("α ≤ é 中\xFF"), R"($\alpha$ $\leq$ \'{e} [U+4E2D][U+FFFD] &)");
        for (const std::string start : {"[1]", " *", "中"}) {
            VERIFY_CONTAINS(latex(start), "\\midrule\n{}");
        }
    }

    void longLatexTablesBreakAcrossPages() {
        ResultTable table = tableOf(std::string(60, 'a'));
        table.rows.resize(41);
        VERIFY_CONTAINS(formatTable(table, TableFormat::Latex),
                        R"(\begin{longtable}{p{0.60\linewidth}r})");
    }

    void theExtensionPicksTheFormat() {
        const test::ScratchFolder folder;
        const ResultTable table = tableOf("a");
        for (const auto& [name, format] :
             {std::pair{"t.CSV", TableFormat::Csv}, std::pair{"t.md", TableFormat::Markdown},
              std::pair{"t.tex", TableFormat::Latex}}) {
            saveTable(table, folder / name);
            QCOMPARE(readFile(folder / name), formatTable(table, format));
        }
        VERIFY_REFUSED(".csv, .md or .tex", saveTable(table, folder / "t.xlsx"));
        QVERIFY(!std::filesystem::exists(folder / "t.xlsx"));
    }
};

HEADWAY_SUITE(ResultTableTest)
#include "result_table_test.moc"
