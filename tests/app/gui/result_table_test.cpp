#include "tests/support/suite.h"
#include "widgets/controls/result_table_view.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QTest>
#include <QTextDocumentFragment>

using namespace headway;

namespace {

const ResultTable sample{"Title",
                         {"Name", "Score"},
                         {{{"<b>ten</b>\n&amp;"}, {"10.0", 10}},
                          {{"None"}},
                          {{"nine"}, {"9.0", 9}},
                          {{"less"}, {"−2.0", -2}}}};

void clickHeader(const QTableView& view, int column) {
    const QHeaderView& header = *view.horizontalHeader();
    QTest::mouseClick(header.viewport(), Qt::LeftButton, {},
                      {header.sectionViewportPosition(column) + 15, 5});
}

QString scores(const ResultTableView& view) {
    QStringList texts;
    for (const std::vector<TableCell>& row : view.sortedTable().rows) {
        texts.append(QString::fromStdString(row[1].text));
    }
    return texts.join('|');
}

} // namespace

class ResultTableViewTest : public QObject {
    Q_OBJECT

private slots:
    void numbersSortAsNumbersAndTheSelectionFollows() {
        ResultTableView view;
        const QAbstractItemModelTester tester(view.model());
        view.setTable(sample);
        view.show();
        view.setCurrentRow(2);
        clickHeader(view, 1);
        QCOMPARE(scores(view), "−2.0|9.0|10.0|");
        QVERIFY(view.currentRow() == 2 && view.currentIndex().row() == 1);
        clickHeader(view, 1);
        QCOMPARE(scores(view), "10.0|9.0|−2.0|");

        ResultTable changed = sample;
        changed.rows[2][1] = {"11.0", 11};
        view.setTable(changed);
        QCOMPARE(scores(view), "11.0|10.0|−2.0|");
        QVERIFY(view.currentRow() == 2 && view.currentIndex().row() == 0);
    }

    void textStaysTextInTooltipsAndCopies() {
        ResultTableView view;
        view.setTable(sample);
        view.show();
        const QString tooltip = view.model()->index(0, 0).data(Qt::ToolTipRole).toString();
        QCOMPARE(QTextDocumentFragment::fromHtml(tooltip).toPlainText(), "<b>ten</b>\n&amp;");
        view.setCurrentRow(0);
        QTest::keySequence(&view, QKeySequence::Copy);
        QCOMPARE(QApplication::clipboard()->text(), "Name\tScore\n<b>ten</b> &amp;\t10.0");
    }
};

HEADWAY_SUITE(ResultTableViewTest)
#include "result_table_test.moc"
