#include "app/gui/file_menu.h"
#include "core/base/format.h"
#include "tests/app/gui/user.h"
#include "tests/support/altered_model.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"
#include "widgets/panels/notice_bar.h"
#include "widgets/panels/source_pickers.h"
#include "widgets/qt_text.h"

#include <QApplication>
#include <QCheckBox>
#include <QDoubleSpinBox>
#include <QMessageBox>
#include <QTreeWidget>

using namespace headway;
using test::User;

namespace {

/// "on 10, off 4": each row's switch and number.
std::string rows(const User& user) {
    std::vector<std::string> parts;
    for (const QCheckBox* on : user.window.findChildren<QCheckBox*>("Concept switch")) {
        for (const QDoubleSpinBox* box : on->parent()->findChildren<QDoubleSpinBox*>()) {
            if (box->isVisible()) {
                parts.push_back(concat(on->isChecked() ? "on " : "off ", box->value()));
            }
        }
    }
    return join(parts, ", ");
}

void enter(const User& user, const QString& name, int row, const QString& number) {
    auto* box = user.find(name, row).findChild<QDoubleSpinBox*>();
    box->selectAll();
    QTest::keyClicks(box, number);
    QTest::keyClick(box, Qt::Key_Return);
    user.wait();
}

void press(const User& user, const QString& name, int row = 0) {
    user.click(name, row);
    user.wait();
}

void probe(const User& user, const std::string& model, const Path& data) {
    user.type("Model", qt(model));
    user.find<DataPicker>().setSources({data.string()});
    press(user, "Probe");
}

TokenIds steeredIds(const User& user) {
    return user.shown().generation().value().answers.steered.ids();
}

} // namespace

class ConceptsTest : public QObject {
    Q_OBJECT

    test::ScopedVariable m_offline{"HF_HUB_OFFLINE", "1"};
    test::ScratchFolder m_folder;
    const std::string m_model = test::tinyModel("llama-tied");
    const Path m_claims = m_folder.write("<b>&claims.csv", test::plantedCsv());
    const Path m_questions = m_folder.write("questions.jsonl", test::plantedQuestions());

    std::vector<float> exported(User& user, const std::string& name) const {
        user.pressAndName(QKeySequence("Ctrl+Shift+V"), m_folder / name);
        return test::readArrays(m_folder / name).at("shift").values;
    }

private slots:
    void noExportReplacesAnotherConceptsData() {
        User user;
        probe(user, m_model, m_claims);
        probe(user, m_model, m_questions);
        auto* action = new QAction(&user.window);
        action->setShortcut(QKeySequence("F12"));
        user.window.addAction(action);
        connect(action, &QAction::triggered, this, [&] {
            user.window.findChild<FileMenu*>()->exportTable({.columns = {"a"}}, "table");
        });
        QTimer agree;
        connect(&agree, &QTimer::timeout, this, [] {
            if (auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget())) {
                box->button(QMessageBox::Yes)->click();
            }
        });
        agree.start(20);
        user.pressAndName(action->shortcut(), m_claims);
        VERIFY_CONTAINS(user.find<NoticeBar>("Notice").text().toStdString(), "is what run 1 read");
        QCOMPARE(readFile(m_claims), test::plantedCsv());
    }

    void eachConceptKeepsItsSlider() {
        User user;
        probe(user, m_model, m_claims);
        enter(user, "Alpha", 0, "7");
        probe(user, m_model, m_questions);
        QCOMPARE(rows(user), "off 7, on 7");
        QVERIFY(user.find<QCheckBox>("Concept switch").text().startsWith("<b>&&"));

        user.type("Prompt", "Why?");
        press(user, "Ask");
        const TokenIds alone = steeredIds(user);
        enter(user, "Concept alpha", 0, "-25");
        QCOMPARE(rows(user), "on -25, on 7");
        const TokenIds together = steeredIds(user);
        QVERIFY(together != alone);
        const std::vector<float> shift = exported(user, "both.safetensors");

        press(user, "Show concept", 0);
        QCOMPARE(user.shown().probes()->id, 1);
        QCOMPARE(user.shown().view().steering.alpha, -25.0);
        QCOMPARE(rows(user), "on -25, on 7");
        QCOMPARE(steeredIds(user), together);
        QCOMPARE(exported(user, "turned.safetensors"), shift);

        // The switch of the one on show leaves the other steering.
        press(user, "Concept switch", 0);
        QCOMPARE(rows(user), "off -25, on 7");
        QCOMPARE(steeredIds(user), alone);

        const Path file = user.shown().file();
        user.press(QKeySequence("Ctrl+N"));
        user.wait();
        user.window.open(file);
        user.wait();
        QCOMPARE(user.shown().probes()->id, 1);
        QCOMPARE(rows(user), "off -25, on 7");

        user.press(QKeySequence("F8"));
        user.wait();
        VERIFY_CONTAINS(user.find<NoticeBar>().text().toStdString(), "is about one concept");
        QVERIFY(!user.shown().sweep());
        user.press(QKeySequence("Ctrl+1"));

        probe(user, test::tinyModel("gpt2"), m_claims);
        QCOMPARE(rows(user), "on -25");
        QVERIFY(user.shown().view().steering.added.empty());
    }

    void pickedHeadsComeBackWithTheirConcept() {
        User user;
        probe(user, m_model, m_claims);
        probe(user, m_model, m_questions);
        user.clickHead(user.shown().probes()->result.ranking().back(), true);
        const std::vector<HeadId> picked = user.shown().view().steering.picked;
        QCOMPARE(picked.size(), 1U);
        press(user, "Show concept", 0);
        QVERIFY(user.shown().view().steering.picked.empty());
        QVERIFY(user.find<NoticeBar>("Concept notice").text().contains("only while it is on show"));
        press(user, "Show concept", 1);
        QVERIFY(user.shown().view().steering.picked == picked);
    }

    void aVectorIsImportedAndFoundInRuns() {
        User user;
        probe(user, m_model, m_claims);
        const std::vector<float> shift = exported(user, "claims.safetensors");
        QVERIFY(std::filesystem::exists(m_folder / "headway_steering.py"));
        user.clickAndName("Import vector", m_folder / "claims.safetensors");
        press(user, "Concept switch", 0);
        QCOMPARE(rows(user), "off 10, on 1");
        QCOMPARE(exported(user, "again.safetensors"), shift);
        user.clickAndName("Import vector", m_claims);
        QVERIFY(user.find<NoticeBar>("Concept notice").text().contains("safetensors format"));

        probe(user, test::alteredModel("llama-tied", 1, m_folder / "tuned"), m_claims);
        user.clickAndName("Import vector", m_folder / "claims.safetensors");
        auto& question = user.find<QMessageBox>();
        VERIFY_CONTAINS(question.text().toStdString(), "was made for " + m_model);
        QCOMPARE(rows(user), "on 10");
        QTest::mouseClick(question.button(QMessageBox::Yes), Qt::LeftButton);
        user.wait();
        QCOMPARE(rows(user), "on 10, on 1");

        user.press(QKeySequence("Ctrl+5"));
        user.wait();
        auto& runs = user.find<QTreeWidget>("Runs");
        runs.setCurrentItem(runs.findItems("2", Qt::MatchExactly).front());
        QTest::keyClick(&runs, Qt::Key_Return);
        user.wait();
        QCOMPARE(user.shown().probes()->id, 1);
        QVERIFY(user.shown().view().steering.added == std::vector<AddedConcept>({{2, true, 1}}));
    }

    void manyConceptsFitASmallScreen() {
        User user;
        for (const char* name :
             {"truth", "sycophancy", "refusal of harmful requests", "tone", "x"}) {
            probe(user, m_model, m_folder.write(concat(name, ".csv"), test::plantedCsv()));
        }
        QCOMPARE(user.window.size(), QSize(1366, 700));
        // That of the one on show, which is the last.
        const QWidget& slider = user.find("Concept alpha", 4);
        QTRY_COMPARE(slider.visibleRegion().boundingRect(), slider.rect());
        QVERIFY(slider.width() > 150);
        QVERIFY(!user.find("Head scale").visibleRegion().isEmpty());
    }
};

HEADWAY_SUITE(ConceptsTest)
#include "concepts_test.moc"
