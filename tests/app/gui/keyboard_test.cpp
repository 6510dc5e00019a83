#include "tests/app/cli/split_jobs.h"
#include "tests/app/gui/user.h"
#include "tests/sessions/small_audit.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QAccessible>
#include <QApplication>
#include <QDialog>
#include <QLabel>
#include <QMenu>
#include <QMenuBar>
#include <QPushButton>
#include <QScrollArea>
#include <QTabBar>
#include <QTabWidget>
#include <QTest>
#include <QTreeWidget>

#include <set>

using namespace headway;
using test::User;

namespace {

/// "SteeringBar > QSlider Alpha"
QString describe(const QWidget& widget) {
    const QWidget* owner = widget.parentWidget();
    while (owner->parentWidget() != nullptr &&
           !QByteArray(owner->metaObject()->className()).startsWith("headway")) {
        owner = owner->parentWidget();
    }
    return QString("%1 > %2 %3")
        .arg(owner->metaObject()->className(), widget.metaObject()->className(),
             widget.objectName().isEmpty() ? widget.accessibleName() : widget.objectName());
}

/// Whatever takes the focus in any way, and every button. A part that hands the focus on, such as
/// a list's viewport, counts as its control.
bool isControl(const QWidget& widget) {
    if (!widget.isVisible() || !widget.isEnabled() || widget.focusProxy() != nullptr ||
        widget.inherits("QLabel") || widget.inherits("QLineEditIconButton") ||
        qobject_cast<QTabBar*>(widget.parentWidget()) != nullptr) {
        return false;
    }
    return widget.focusPolicy() != Qt::NoFocus || widget.inherits("QAbstractButton");
}

/// What a screen reader says. A sign such as "…" is no name.
bool hasName(QWidget& widget) {
    QString name = widget.accessibleName();
    if (name.isEmpty() && !widget.inherits("QTabBar")) {
        name = QAccessible::queryAccessibleInterface(&widget)->text(QAccessible::Name);
    }
    return std::ranges::any_of(name, [](QChar c) { return c.isLetter(); });
}

/// Qt shows the nearest tooltip around a widget that has none.
bool hasTooltip(const QWidget& widget) {
    if (const auto* tabs = qobject_cast<const QTabBar*>(&widget)) {
        return !tabs->tabToolTip(tabs->currentIndex()).isEmpty();
    }
    // The tooltips of a plot or an answer tell what is under the pointer, and a dialog's buttons
    // speak for themselves.
    if (widget.inherits("headway::Plot") || widget.inherits("headway::AnswerView") ||
        widget.parent()->inherits("QDialogButtonBox")) {
        return true;
    }
    return !widget.toolTip().isEmpty() || !widget.parentWidget()->toolTip().isEmpty();
}

QKeySequence letterOf(const QWidget& widget) {
    const auto* label = qobject_cast<const QLabel*>(&widget);
    const bool hasKey =
        label != nullptr ? label->buddy() != nullptr : widget.inherits("QAbstractButton");
    return hasKey ? QKeySequence::mnemonic(widget.property("text").toString()) : QKeySequence();
}

class Inspector {
public:
    QString faults() const { return QStringList(m_faults.begin(), m_faults.end()).join('\n'); }
    std::size_t controls() const { return m_controls.size(); }

    void inspect(QWidget& window) {
        window.activateWindow();
        User::waitFor([&] { return QApplication::activeWindow() == &window || isPopup(window); });
        std::set<const QWidget*> reached;
        for (QWidget* at = tab(window); at != nullptr && reached.insert(at).second;) {
            at = tab(window);
        }
        std::set<QKeySequence> letters;
        for (const QMenuBar* bar : window.findChildren<QMenuBar*>()) {
            for (const QAction* menu : bar->actions()) {
                letters.insert(QKeySequence::mnemonic(menu->text()));
            }
        }
        for (QWidget* widget : window.findChildren<QWidget*>()) {
            if (widget->window() != &window || !widget->isVisible()) {
                continue;
            }
            const QKeySequence letter = letterOf(*widget);
            note(letter.isEmpty() || letters.insert(letter).second, "its Alt key is taken",
                 *widget);
            note(!widget->inherits("headway::Plot") || hasName(*widget), "no accessible name",
                 *widget);
            if (isControl(*widget)) {
                m_controls.insert(widget);
                note(hasName(*widget), "no accessible name", *widget);
                note(hasTooltip(*widget), "no tooltip", *widget);
                note(reached.contains(widget), "Tab does not reach it", *widget);
            }
        }
    }

    /// Every page under `root`, however deeply its tabs are nested.
    void walk(User& user, const std::set<QTabBar*>& outer = {}) {
        user.wait();
        for (QTabBar* tabs : user.window.findChildren<QTabBar*>()) {
            if (tabs->isVisible() && !outer.contains(tabs)) {
                std::set<QTabBar*> inner = outer;
                inner.insert(tabs);
                for (int page = 0; page < tabs->count(); ++page) {
                    if (tabs->isTabVisible(page) && tabs->isTabEnabled(page)) {
                        QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(page).center());
                        walk(user, inner);
                    }
                }
                return;
            }
        }
        inspect(user.window);
    }

private:
    static bool isPopup(const QWidget& window) { return window.windowType() == Qt::Popup; }
    static QWidget* tab(QWidget& window) {
        QWidget* focused = window.focusWidget();
        QTest::keyClick(focused != nullptr ? focused : &window, Qt::Key_Tab);
        return window.focusWidget();
    }
    void note(bool sound, const char* fault, const QWidget& widget) {
        if (!sound) {
            m_faults.insert(describe(widget) + ": " + fault);
        }
    }

    std::set<QString> m_faults;
    std::set<const QWidget*> m_controls;
};

} // namespace

class KeyboardTest : public QObject {
    Q_OBJECT

    test::SmallAudit m_data;
    test::ScratchFolder m_folder;
    const Path m_session = m_folder / "s.headway";

private slots:
    // A result for every page.
    void initTestCase() {
        const std::string bert = test::tinyModel("bert");
        const std::string roberta = test::tinyModel("roberta");
        const test::Terminal terminal;
        for (const auto& [line, more] : std::vector<std::pair<std::string, test::Arguments>>{
                 {"mabel train --limit 8 --max-steps 2 --no-scores",
                  {"--model", bert, "--out", m_folder / "trained"}},
                 {"baseline inlp --rounds 2 --limit 40",
                  {"--model", bert, "--out", m_folder / "inlp"}},
                 {"audit --benchmarks stereoset,bios --epochs 1 --rows 16",
                  {"--model", bert, "--versus", roberta, "--data", m_data.intrinsic[0], "--data",
                   "bios=" + m_data.tasks / "bios.csv"}},
                 {"embed", {"--model", bert, "--model", m_folder / "trained"}},
                 {"compare --grid-heads 2 --grid-alpha 1 --kl-budget 99 --limit 4 --max-tokens 2 "
                  "--methods steered",
                  {"--model", test::tinyModel("llama"), "--data",
                   m_folder.write("q.jsonl", test::plantedQuestions())}},
                 {"generate --prompt Why --alpha 5 --heads 2 --max-tokens 3", {}}}) {
            test::Arguments arguments = test::wordsOf(line + " --threads 1", more);
            arguments.insert(arguments.end(), {"--session", m_session});
            const test::Outcome outcome = terminal.run(arguments);
            QVERIFY2(outcome.status == 0, outcome.errors.c_str());
        }
    }

    void theInspectorFindsEachFault() {
        QWidget window;
        auto* button = new QPushButton("…", &window);
        button->setFocusPolicy(Qt::ClickFocus);
        window.show();
        Inspector inspector;
        inspector.inspect(window);
        QCOMPARE(inspector.faults().count("QPushButton"), 3);
    }

    void everyControlOfEveryPageIsNamedAndReached() {
        User user;
        Inspector inspector;
        inspector.walk(user);
        const std::size_t withoutResults = inspector.controls();
        user.window.open(m_session);
        inspector.walk(user);
        // The walk ends in the Runs tab.
        QTest::keyClick(&user.find<QTreeWidget>("Runs"), Qt::Key_End);
        user.wait();
        inspector.inspect(user.window);
        QVERIFY(withoutResults > 0 && inspector.controls() > withoutResults);
        QVERIFY2(inspector.faults().isEmpty(), qPrintable(inspector.faults()));
    }

    void soIsEveryControlOfTheDialogs() {
        User user;
        user.window.open(m_session);
        user.wait();
        Inspector inspector;
        for (const char* button : {"Settings", "Preview data", "Ladder"}) {
            user.press({"Ctrl+1"});
            user.click(button);
            user.wait();
            auto& dialog = user.find<QDialog>();
            inspector.inspect(dialog);
            QTest::keyClick(&dialog, Qt::Key_Escape);
            QVERIFY(!dialog.isVisible());
        }
        QVERIFY2(inspector.faults().isEmpty(), qPrintable(inspector.faults()));
    }

    void noTwoItemsOfAMenuShareAKey() {
        const User user;
        QList<QWidget*> menus{user.window.menuBar()};
        for (QMenu* menu : user.window.findChildren<QMenu*>()) {
            menus.append(menu);
        }
        std::set<QKeySequence> shortcuts;
        for (const QWidget* menu : menus) {
            std::set<QKeySequence> letters;
            for (const QAction* action : menu->actions()) {
                const QKeySequence letter = QKeySequence::mnemonic(action->text());
                QVERIFY2(letter.isEmpty() || letters.insert(letter).second,
                         qPrintable(action->text()));
                for (const QKeySequence& keys : action->shortcuts()) {
                    QVERIFY2(shortcuts.insert(keys).second, qPrintable(action->text()));
                }
            }
        }
    }
};

HEADWAY_SUITE(KeyboardTest)
#include "keyboard_test.moc"
