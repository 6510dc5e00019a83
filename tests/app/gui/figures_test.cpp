#include "core/base/names.h"
#include "sessions/figures/request.h"
#include "sessions/probing.h"
#include "tests/app/gui/user.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"
#include "widgets/controls/result_table_view.h"
#include "widgets/plots/figure_drawing.h"
#include "widgets/qt_text.h"

#include <QAbstractButton>
#include <QApplication>
#include <QClipboard>
#include <QLabel>
#include <QMimeData>
#include <QProcess>
#include <QStandardPaths>
#include <QWindow>
#include <QXmlStreamReader>

using namespace headway;

namespace {

const std::string oddName = "<b>R&D %1 [*]";

struct DrawnText {
    QString text;
    QPolygonF ink;
    double points = 0;
};

/// What an SVG file says of its page and its text.
struct SvgPage {
    explicit SvgPage(const QByteArray& svg) {
        QXmlStreamReader reader(svg);
        QTransform transform;
        while (!reader.atEnd()) {
            if (reader.readNext() != QXmlStreamReader::StartElement) {
                continue;
            }
            const QXmlStreamAttributes given = reader.attributes();
            const auto number = [&](const char* name) { return given.value(name).toDouble(); };
            if (reader.name() == u"svg") {
                millimetres = given.value("width").chopped(2).toDouble();
                const auto box = given.value("viewBox").split(' ');
                area = QRectF(0, 0, box[2].toDouble(), box[3].toDouble());
            } else if (given.hasAttribute("transform")) {
                const auto m = given.value("transform").sliced(7).chopped(1).split(',');
                transform = {m[0].toDouble(), m[1].toDouble(), m[2].toDouble(),
                             m[3].toDouble(), m[4].toDouble(), m[5].toDouble()};
            } else if (reader.name() == u"text") {
                QFont font("DejaVu Sans");
                font.setHintingPreference(QFont::PreferNoHinting);
                font.setPixelSize(qRound(number("font-size")));
                font.setBold(number("font-weight") > 500);
                const QString text = reader.readElementText();
                const QRectF ink =
                    QFontMetricsF(font).tightBoundingRect(text).adjusted(1, 1, -1, -1);
                texts.push_back({text,
                                 transform.map(QPolygonF(ink.translated(number("x"), number("y")))),
                                 font.pixelSize() * millimetres / area.width() * 72 / 25.4});
            }
        }
        error = reader.errorString();
        wellFormed = !reader.hasError();
    }

    /// Text that leaves the page or runs into other text.
    QStringList faults() const {
        QStringList found;
        for (std::size_t i = 0; i < texts.size(); ++i) {
            if (!area.contains(texts[i].ink.boundingRect()) && !texts[i].text.trimmed().isEmpty() &&
                !texts[i].ink.boundingRect().isEmpty()) {
                found.append("clipped: " + texts[i].text);
            }
            for (std::size_t j = 0; j < i; ++j) {
                if (texts[i].ink.boundingRect().intersects(texts[j].ink.boundingRect()) &&
                    texts[i].ink.intersects(texts[j].ink)) {
                    found.append(texts[i].text + " over " + texts[j].text);
                }
            }
        }
        return found;
    }

    double millimetres = 0;
    QRectF area;
    std::vector<DrawnText> texts;
    bool wellFormed = false;
    QString error;
};

FigureContent denseSweep(const ProbeRun& probes) {
    SweepRun run;
    run.sweep = {.heads = {4, 8, 16, 32, 48},
                 .alphas = {0.25, 0.5, 1, 2.5, 5, 10, 15, 20},
                 .controls = 1,
                 .questions = 164,
                 .documents = 20,
                 .baseline = {0.23, 0.4, 0.2},
                 .baselineCrossEntropy = 3.1};
    for (const int heads : run.sweep.heads) {
        for (const double alpha : run.sweep.alphas) {
            for (const int draw : {0, 1}) {
                const double kl = alpha * alpha * heads / 5000;
                SweepPoint point{.topK = heads, .alpha = alpha, .draw = draw};
                point.gain[0].value = (0.2 * std::sqrt(kl) - 0.12 * kl) / (1 + 5 * draw);
                point.crossEntropy = 3.1 + kl;
                point.kl = kl;
                run.sweep.points.push_back(point);
            }
        }
    }
    return sweepFigure(probes, std::make_shared<const SweepRun>(run), {});
}

FigureContent manyOccupations(int count) {
    DownstreamRun run{.title = "Bias-in-Bios test"};
    const std::array<std::string, 4> names{"software engineer", "dj", "3e5 \x01 " + oddName,
                                           "nurse"};
    for (int i = 0; i < count; ++i) {
        const double gap = 0.3 * std::sin(i);
        run.findings.occupations.push_back(
            {names.at(i % 4), 0.5 + gap, 0.5, 40, 50, {gap, gap - 0.08, gap + 0.08, 90}});
    }
    return occupationsFigure(run);
}

FigureContent fourModels() {
    Tradeoff tradeoff{{"stereoset", "ss", "StereoSet SS", 50},
                      {"bios", "accuracy", "Bias-in-Bios accuracy"}};
    for (const std::string& label :
         {std::string("bert-base-uncased"), oddName, std::string("mabel"),
          std::string("princeton-nlp-sup-simcse-bert-base-uncased")}) {
        const auto i = static_cast<double>(tradeoff.points.size());
        tradeoff.points.push_back({tradeoff.points.size(),
                                   label,
                                   {60 - 2 * i, 57 - 2 * i, 63 - 2 * i, 771},
                                   {0.84 - i / 200, 0.83 - i / 200, 0.85 - i / 200, 500}});
    }
    return auditFigure({}, tradeoff);
}

std::string outputOf(const QString& program, const QStringList& arguments) {
    QProcess process;
    process.start(program, arguments);
    process.waitForFinished();
    return process.readAllStandardOutput().toStdString();
}

} // namespace

class FiguresTest : public QObject {
    Q_OBJECT

    test::ScratchFolder m_folder;
    const Path m_session = m_folder / "starter.headway";
    std::map<std::string, FigureContent> m_figures;

private slots:
    void initTestCase() {
        std::filesystem::copy(test::sourceFile("sessions/examples/starter.headway"), m_session);
        std::filesystem::copy(test::sourceFile("sessions/examples/embeddings.headway"),
                              m_folder.path());
        Workbench workbench;
        workbench.open(m_session, IfMissing::Refuse);
        m_figures["heatmap"] = loadFigure(workbench, {.kind = FigureKind::Heatmap, .sorted = true});
        m_figures["scatter"] = loadFigure(workbench, {.kind = FigureKind::Scatter});
        m_figures["sweep"] = denseSweep(*workbench.requireProbeRun());
        workbench.open(m_folder / "embeddings.headway", IfMissing::Refuse);
        m_figures["embeddings"] = loadFigure(workbench, {.kind = FigureKind::Embeddings});
        m_figures["occupations"] = manyOccupations(28);
        m_figures["all-occupations"] = manyOccupations(164);
        m_figures["audit"] = fourModels();
    }

    void textFitsThePage_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("width");
        QTest::addColumn<double>("millimetres");
        for (const auto& [name, figure] : m_figures) {
            for (const auto& [width, millimetres] : {std::pair("70mm", 70.0),
                                                     {"one-column", 82.55},
                                                     {"5.5in", 139.7},
                                                     {"two-columns", 171.45},
                                                     {"slide", 338.67},
                                                     {"screen", 0.0}}) {
                QTest::addRow("%s %s", name.c_str(), width) << qt(name) << width << millimetres;
            }
        }
    }

    void textFitsThePage() {
        QFETCH(QString, name);
        QFETCH(QString, width);
        QFETCH(double, millimetres);
        FigurePage page = pageOfWidth(width.toStdString());
        page.titled = page.titled || width == "5.5in" || width == "70mm";
        const QByteArray svg = figureBytes(m_figures[name.toStdString()], page, FigureFormat::Svg);
        if (const auto folder = environment("HEADWAY_FIGURES")) {
            saveFigure(m_figures[name.toStdString()], page,
                       Path(*folder) / (name + "-" + width + ".pdf").toStdString());
        }
        const SvgPage drawn(svg);
        QVERIFY2(drawn.wellFormed, qPrintable(drawn.error));
        QVERIFY(!svg.contains("<image") && drawn.texts.size() > 8);
        QVERIFY(millimetres == 0 || std::abs(drawn.millimetres - millimetres) < 0.12);
        QCOMPARE(drawn.faults().join("; "), "");
        for (const DrawnText& text : drawn.texts) {
            QVERIFY2(page.use != FigurePage::Use::Paper || (text.points >= 7 && text.points < 9.01),
                     qPrintable(text.text));
        }
    }

    void aPageThatIsTooSmallIsFoundOut() {
        const FigurePage page{FigurePage::Use::Paper, 1.2, false};
        const QString faults =
            SvgPage(figureBytes(m_figures["sweep"], page, FigureFormat::Svg)).faults().join("; ");
        QVERIFY2(faults.contains("clipped: ") && faults.contains(" over "), qPrintable(faults));
    }

    void popplerFindsThePageTheTextAndNoBitmap() {
        if (QStandardPaths::findExecutable("pdfinfo").isEmpty()) {
            SKIP_ABSENT("poppler-utils is absent. scripts/test installs it.");
        }
        const std::map<std::string, std::string> texts{
            {"heatmap", "words only"},      {"scatter", "Probe direction"},
            {"sweep", "random directions"}, {"embeddings", "SimCSE"},
            {"occupations", "3e5"},         {"audit", oddName}};
        for (const auto& [name, text] : texts) {
            const QString file = qt(m_folder / (name + ".pdf"));
            saveFigure(m_figures[name], pageOfWidth("one-column"), file.toStdString());
            const QString info = qt(outputOf("pdfinfo", {file})).simplified();
            VERIFY_CONTAINS(info.toStdString(), "Pages: 1 Encrypted: no Page size: 234 x ");
            VERIFY_CONTAINS(outputOf("pdftotext", {"-raw", file, "-"}), text);
            // Embedded, and with a map to Unicode.
            VERIFY_CONTAINS(qt(outputOf("pdffonts", {file})).simplified().toStdString(),
                            "CID TrueType Identity-H yes");
            QCOMPARE(qt(outputOf("pdfimages", {"-list", file})).count('\n'), 2);
        }
    }

    void theDialogPreviewsCopiesAndSaves() {
        test::User user;
        user.window.open(m_session);
        user.wait();
        bool opened = false;
        const auto work = [&] {
            opened = true;
            user.choose("Figure width", 4);
            user.type("Other width", "2 mm");
            VERIFY_CONTAINS(user.find<QLabel>("Figure preview").text().toStdString(), "from 70 mm");
            QVERIFY(!user.find("Save figure").isEnabled());
            user.type("Other width", "3.5 in");
            VERIFY_CONTAINS(user.find<QLabel>("Figure size").text().toStdString(), "89 × ");
            QVERIFY(!user.find<QLabel>("Figure preview").pixmap().isNull());
            if (const auto folder = environment("HEADWAY_FIGURES")) {
                user.find("Figure dialog").grab().save(qt(Path(*folder) / "dialog.png"));
            }

            user.click("Copy figure");
            const QMimeData* copied = QApplication::clipboard()->mimeData();
            QCOMPARE(QApplication::clipboard()->image().width(), 1176);
            QVERIFY(copied->data("application/pdf").startsWith("%PDF"));
            QCOMPARE(SvgPage(copied->data("image/svg+xml")).millimetres, 88.9);
            user.click("LaTeX caption");
            user.click("Copy caption");
            QVERIFY(QApplication::clipboard()->text().startsWith("\\caption{Probe accuracy: "));
            VERIFY_CONTAINS(QApplication::clipboard()->text().toStdString(), "n = 240 of 1200");

            user.clickAndName("Save CSV", m_folder / "cells.csv");
            QCOMPARE(qt(readFile(m_folder / "cells.csv")).count('\n'), 1 + 30 * 9);
        };
        QTimer poll;
        connect(&poll, &QTimer::timeout, this, [&] {
            if (QWidget* dialog = QApplication::activeModalWidget()) {
                poll.stop();
                work();
                dialog->close();
            }
        });
        poll.start(20);
        user.press(QKeySequence("Ctrl+E"));
        QVERIFY(opened);

        // The width carries over to the next figure.
        user.pressAndName(QKeySequence("Ctrl+Shift+E"), m_folder / "scatter.svg");
        QCOMPARE(SvgPage(qt(readFile(m_folder / "scatter.svg")).toUtf8()).millimetres, 88.9);
    }

    void oddNamesStayTextInTheWindowAndItsReport() {
        test::User user;
        const Path session = m_folder / (oddName + ".headway");
        {
            Workbench workbench;
            workbench.open(session, IfMissing::Create);
            probe(workbench,
                  {{test::tinyModel("llama")},
                   {m_folder.write(oddName + ".csv", test::plantedCsv())}},
                  {});
        }
        user.window.open(session);
        user.wait();
        QCOMPARE(user.window.windowHandle()->title(), qt(oddName + " — Headway"));
        int showing = 0;
        for (const char* tab : {"Ctrl+2", "Ctrl+3", "Ctrl+4", "Ctrl+5", "Ctrl+1"}) {
            user.press(QKeySequence(tab));
            user.wait();
        }
        for (const QWidget* widget : user.window.findChildren<QWidget*>()) {
            QVERIFY2(!widget->toolTip().contains("<b>R"), qPrintable(widget->toolTip()));
            if (const auto* label = qobject_cast<const QLabel*>(widget);
                label != nullptr && label->text().contains("<b>R")) {
                QVERIFY(label->textFormat() == Qt::PlainText && label->buddy() == nullptr);
                VERIFY_CONTAINS(label->text().toStdString(), oddName);
                ++showing;
            } else if (const auto* button = qobject_cast<const QAbstractButton*>(widget)) {
                QVERIFY2(!button->text().contains("R&D"), qPrintable(button->text()));
            }
        }
        QVERIFY(showing > 0);

        user.pressAndName(QKeySequence("Ctrl+Shift+R"), m_folder / "report");
        const std::string page = readFile(m_folder / "report.html");
        QVERIFY2(page.find("<h1>&lt;b&gt;R&amp;D %1 [*]</h1>") != std::string::npos, page.c_str());
        QVERIFY(qt(page).count("<svg") == 2 && !qt(page).contains("<b>R"));
    }

    void copiedRowsHoldNoFormula() {
        ResultTableView view;
        view.setTable(
            {"", {"=name", "a\tb", "Quote", "Score"}, {{{"=1+1"}, {"@x"}, {"\"so"}, {"-2", -2}}}});
        view.setCurrentRow(0);
        QTest::keySequence(&view, QKeySequence::Copy);
        QCOMPARE(QApplication::clipboard()->text(),
                 "'=name\ta b\tQuote\tScore\n'=1+1\t'@x\t\"\"\"so\"\t-2");
    }
};

HEADWAY_SUITE(FiguresTest)
#include "figures_test.moc"
