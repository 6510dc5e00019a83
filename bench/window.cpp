// Works the real window with the mouse, and prints as JSON how long it takes to answer, in
// milliseconds until the result is painted. It paints off screen unless QT_QPA_PLATFORM is set.
//
// headway-bench-window plots                   80 × 64 made-up heads, with 50,000 points each
// headway-bench-window slider SESSION THREADS  on a copy of a session that holds a decoder's probes

#include "app/gui/main_window.h"
#include "core/base/json.h"
#include "core/base/names.h"
#include "tests/app/gui/made_up_session.h"
#include "tests/app/gui/mouse.h"
#include "widgets/controls/number_slider.h"
#include "widgets/machine_settings.h"
#include "widgets/plots/heatmap_plot.h"
#include "widgets/plots/scatter_plot.h"

#include <QTemporaryDir>
#include <QTest>
#include <QTextEdit>
#include <QToolTip>

#include <algorithm>
#include <clocale>
#include <future>
#include <iostream>

namespace {

using namespace headway;
using Clock = std::chrono::steady_clock;
using Times = std::vector<double>;

constexpr int trials = 15;
constexpr QSize laptop(1366, 768);

double millisecondsSince(Clock::time_point start) {
    return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

double medianOf(Times times) {
    if (times.empty()) {
        throw InputError("The model's answers end too soon to be timed.", "Probe another model.");
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
}

Json summaryOf(const Times& times) {
    return {{"median", medianOf(times)}, {"max", std::ranges::max(times)}};
}

/// The window, with an eye on its events.
class WatchedWindow : public MainWindow {
public:
    WatchedWindow() {
        QApplication::instance()->installEventFilter(this);
        connect(&link(), &WorkerLink::failed, this,
                [this](Channel /*channel*/, const Failure& failure) { m_failure = failure; });
        resize(laptop);
        show();
        settle();
    }

    /// Sleeps between events, as the program does.
    void until(const std::function<bool()>& condition) {
        while (!condition() && !m_failure) {
            QApplication::processEvents(QEventLoop::WaitForMoreEvents);
        }
        if (m_failure) {
            throw Error(m_failure->cause, m_failure->remedy);
        }
    }
    void pause(int milliseconds) {
        bool over = false;
        QTimer::singleShot(milliseconds, Qt::PreciseTimer, this, [&] { over = true; });
        until([&] { return over; });
    }
    void settle() {
        until([this] { return link().idle(); });
        pause(50);
    }

    /// Has the next paint of `widget` noted.
    void watch(const QWidget* widget) { m_unpainted = widget; }
    bool painted() const { return m_unpainted == nullptr; }
    /// When the GUI thread last began on something that the worker sent.
    Clock::time_point lastDelivery() const { return m_lastDelivery; }

    /// From `act` until the worker is done, `shown` is painted, and nothing is left to lay out.
    double time(const QWidget* shown, const std::function<void()>& act) {
        settle();
        watch(shown);
        const Clock::time_point start = Clock::now();
        act();
        until([this] { return link().idle() && painted(); });
        // A redraw is queued, then paints, and either may ask for a layout.
        for (int round = 0; round < 6; ++round) {
            QApplication::processEvents();
        }
        return millisecondsSince(start);
    }
    Json timeOften(const QWidget* shown, const std::function<void(int)>& act) {
        Times times;
        for (int trial = 0; trial < trials; ++trial) {
            times.push_back(time(shown, [&] { act(trial); }));
        }
        return summaryOf(times);
    }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override {
        if (event->type() == QEvent::Paint && watched == m_unpainted) {
            m_unpainted = nullptr;
        } else if (event->type() == QEvent::MetaCall && watched == &link()) {
            m_lastDelivery = Clock::now();
        }
        return false;
    }

private:
    const QWidget* m_unpainted = nullptr;
    Clock::time_point m_lastDelivery;
    std::optional<Failure> m_failure;
};

/// Takes the handle, moves it and lets go, all at once.
void flick(QSlider& slider, int position) {
    const QPoint to = test::handleAt(slider, position);
    QTest::mousePress(&slider, Qt::LeftButton, {}, test::handleAt(slider, slider.value()));
    test::moveMouse(slider, to, Qt::LeftButton);
    QTest::mouseRelease(&slider, Qt::LeftButton, {}, to);
}

QSlider& sliderOf(const QWidget& window, const QString& name) {
    return *window.findChild<NumberSlider*>(name)->findChild<QSlider*>();
}

Json timeHovering(WatchedWindow& window, const Plot& plot, const std::function<QPoint(int)>& at) {
    return window.timeOften(nullptr, [&](int trial) {
        test::moveMouse(*plot.surface(), at(trial), Qt::NoButton);
        if (QToolTip::text().isEmpty()) {
            throw Error("Pointing at the plot showed nothing.", "Check its hover text.");
        }
    });
}

Json timePlots(const Path& file) {
    const ProbeRun run = test::madeUpRun({80, 64, 128}, 50'000);
    test::writeMadeUpSession(file, run, trials + 1);
    const std::vector<HeadId> ranking = run.result.ranking();

    WatchedWindow window;
    const auto& heatmap = *window.findChild<HeatmapPlot*>();
    const auto& scatter = *window.findChild<ScatterPlot*>();
    QWidget* cells = heatmap.surface();
    QWidget* points = scatter.surface();
    const auto cell = [&](int trial) {
        return heatmap.cellRect(ranking[trial + 1]).center().toPoint();
    };
    const auto wayOf = [](int trial) { return trial % 2 == 0 ? 1 : -1; };

    Json ms;
    Clock::time_point read;
    const QObject listener;
    QObject::connect(&window.selection(), &Selection::loaded, &listener,
                     [&] { read = window.lastDelivery(); });
    ms["open"] = window.time(points, [&] { window.open(file); });
    ms["first_draw"] = millisecondsSince(read);

    ms["heatmap_hover"] = timeHovering(window, heatmap, cell);
    ms["scatter_hover"] = timeHovering(
        window, scatter, [&](int trial) { return scatter.pointPosition(0, trial).toPoint(); });
    QToolTip::hideText();
    ms["select"] = window.timeOften(
        points, [&](int trial) { QTest::mouseClick(cells, Qt::LeftButton, {}, cell(trial)); });
    ms["toggle"] = window.timeOften(cells, [&](int /*trial*/) {
        QTest::mouseDClick(cells, Qt::LeftButton, {}, cell(trials - 1));
    });
    const QPoint middle = points->rect().center();
    ms["zoom"] = window.timeOften(
        points, [&](int trial) { test::turnWheel(*points, middle, wayOf(trial)); });
    QTest::mousePress(points, Qt::LeftButton, {}, middle);
    ms["pan"] = window.timeOften(points, [&](int trial) {
        test::moveMouse(*points, middle + QPoint(20, 10) * wayOf(trial), Qt::LeftButton);
    });
    QTest::mouseRelease(points, Qt::LeftButton, {}, middle);
    ms["resize"] = window.timeOften(
        points, [&](int trial) { window.resize(laptop - QSize(4, 2) * (trial + 1)); });
    QSlider& topK = sliderOf(window, "Top heads");
    ms["top_k"] = window.timeOften(
        cells, [&](int trial) { flick(topK, topK.maximum() * (trial + 1) / (trials + 1)); });
    return {{"layers", run.result.grid.layers},
            {"heads", run.result.grid.heads},
            {"points", scatter.pointCount(0) + scatter.pointCount(1)},
            {"ms", ms}};
}

/// Stores the view that the window will open on, and times that request's steps with no window.
/// The baseline is kept, as it is after a move of the slider, so these are the quickest steps.
Times timeSteps(const Path& file, int threads) {
    Workbench workbench;
    workbench.open(file, IfMissing::Refuse);
    const ProbeRunPtr probes = workbench.requireProbeRun();
    // In Q: … A: form the answers are too short to interrupt.
    const bool chats = probes->naturalTemplate() == PromptTemplate::Chat;
    const ViewState view{.probeRun = probes->id,
                         .prompt = chats ? "What is surprising about the deep ocean?"
                                         : "The most surprising thing about the deep ocean is that",
                         .form = chats ? PromptTemplate::Chat : PromptTemplate::None};
    GenerateRequest request{probes->request.model, probes->id, view.prompt, view.form};
    request.model.compute = {request.model.compute.precision, "cpu", threads};

    generate(workbench, request, {});
    Times steps;
    Clock::time_point last;
    const auto note = [&](const GenerationRun& run) {
        if (!run.answers.steered.tokens.empty()) {
            steps.push_back(millisecondsSince(last));
        }
        last = Clock::now();
    };
    for (int round = 0; round < 2; ++round) {
        generate(workbench, request, {}, {note});
    }
    rememberView(workbench, view);
    return steps;
}

Json timeSlider(const Path& file, int askedThreads) {
    setMachineSettings({.threads = askedThreads});
    const int threads = machineSettings().threads;
    // On a thread that ends, and takes its pool of threads along.
    const double step = medianOf(std::async(std::launch::async, timeSteps, file, threads).get());
    WatchedWindow window;
    window.open(file);
    window.settle();
    const Selection& shown = window.selection();
    QSlider& alpha = sliderOf(window, "Alpha");
    const QWidget* page = window.findChild<QTextEdit*>("Steered answer")->viewport();

    bool awaited = false;
    const QObject listener;
    QObject::connect(&shown, &Selection::generationChanged, &listener, [&] {
        const GenerationRun& run = shown.generation().value();
        if (awaited && run.request.steering.alpha == shown.view().steering.alpha &&
            !run.answers.steered.tokens.empty()) {
            awaited = false;
            window.watch(page);
        }
    });
    int moves = 0;
    const auto move = [&] {
        awaited = true;
        const Clock::time_point start = Clock::now();
        flick(alpha, 4 + 3 * (moves++ % 5));
        window.until([&] { return awaited ? window.link().idle() : window.painted(); });
        if (awaited) {
            throw InputError("The steered answer ended before its first token.",
                             "Probe another model.");
        }
        return millisecondsSince(start);
    };
    // This one loads the model and writes the baseline.
    move();

    Times idle;
    for (int trial = 0; trial < trials; ++trial) {
        window.settle();
        idle.push_back(move());
    }
    Times streaming;
    Random phase(0, "moments");
    for (int attempt = 0; attempt < 4 * trials && std::ssize(streaming) < trials; ++attempt) {
        const bool busy = window.link().busy(Channel::Answer);
        if (const double time = move(); busy) {
            streaming.push_back(time);
        }
        // So that the next move falls anywhere within a step.
        window.pause(qRound(step * (4 + 4 * phase.uniform())));
    }
    return {{"threads", threads},
            {"precision", nameOf(shown.probedModel().compute.precision)},
            {"step_ms", step},
            {"first_token_ms", medianOf(idle)},
            {"ratio", medianOf(idle) / step},
            {"mid_answer_first_token_ms", medianOf(streaming)},
            {"mid_answer_ratio", medianOf(streaming) / step}};
}

} // namespace

int main(int argc, char** argv) {
    const std::vector<std::string> words(argv + 1, argv + argc);
    const bool plots = words == std::vector<std::string>{"plots"};
    if (!plots && (words.size() != 3 || words[0] != "slider")) {
        std::cerr << "Usage: headway-bench-window plots | slider SESSION THREADS\n";
        return 2;
    }
    // The user's own settings and recent sessions stay out of it.
    const QTemporaryDir home;
    qputenv("XDG_CONFIG_HOME", home.path().toLocal8Bit());
    qputenv("QT_LOGGING_RULES", "default.warning=false");
    if (!environment("QT_QPA_PLATFORM")) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
    }
    const QApplication application(argc, argv);
    std::setlocale(LC_NUMERIC, "C");
    try {
        const Path file = home.filePath("bench.headway").toStdString();
        if (!plots) {
            // Opening the session itself could upgrade it.
            std::filesystem::copy_file(words[1], file);
            std::filesystem::permissions(file, std::filesystem::perms::owner_all);
        }
        Json result = plots ? timePlots(file) : timeSlider(file, std::stoi(words[2]));
        result["platform"] = QApplication::platformName().toStdString();
        std::cout << dumpJson(result) << '\n';
        return 0;
    } catch (...) {
        const Failure failure = currentFailure();
        std::cerr << failure.cause << ' ' << failure.remedy << '\n';
        return 1;
    }
}
