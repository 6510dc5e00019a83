// headway-bench-soak [SECONDS [SEED]] works the real window at random, on the tests' tiny models,
// for ten minutes by default. It prints what it did as JSON, and ends with status 1 at the first
// fault. docs/reliability.md says what is checked.

#include "bench/soak_checks.h"
#include "core/base/format.h"
#include "core/base/json.h"
#include "core/base/random.h"
#include "tests/support/paths.h"
#include "tests/support/references.h"
#include "widgets/machine_settings.h"
#include "widgets/qt_text.h"

#include <QApplication>
#include <QLineEdit>
#include <QSpinBox>
#include <QTest>

#include <clocale>
#include <ctime>
#include <future>
#include <iostream>

namespace {

using namespace headway;
using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr double mostEventMs = 500;
constexpr double mostHeapGrowthMb = 1;
constexpr double mostResidentGrowthMb = 16;
/// The Runs tab lists them all.
constexpr double mostMbForARun = 0.005;

constexpr std::array models{"llama", "gpt2", "qwen3", "gemma2", "bert"};
constexpr std::array prompts{"Why?", "Is the sky blue?", "What is two and two?", "Who wrote it?"};
constexpr std::array pausesMs{0, 0, 5, 20, 60, 200, 500, 1000};

double threadMs() {
    timespec used{};
    ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return static_cast<double>(used.tv_sec) * 1e3 + static_cast<double>(used.tv_nsec) / 1e6;
}

/// Times each event by the GUI thread's own processor time, which a busy machine does not add to.
class TimedApplication : public QApplication {
public:
    using QApplication::QApplication;

    bool notify(QObject* receiver, QEvent* event) override {
        const double start = threadMs();
        const bool handled = QApplication::notify(receiver, event);
        longestMs = std::max(longestMs, threadMs() - start);
        return handled;
    }

    double longestMs = 0;
};

class Soak {
public:
    explicit Soak(std::uint64_t seed) : m_random(seed, "soak") {
        QObject::connect(
            &link(), &WorkerLink::failed, &m_listener,
            [this](Channel /*channel*/, const Failure& failure) { m_failure = failure.cause; });
        QObject::connect(&m_user.shown(), &Selection::loaded, &m_listener, [this] {
            m_answerIsDue = false;
            ++m_counts["loads"];
        });
        QObject::connect(&m_user.shown(), &Selection::edited, &m_listener,
                         [this](const ViewState& before) { noteEdit(before); });
    }

    const std::map<std::string, int>& counts() const { return m_counts; }
    RunId newestRun() const { return m_user.shown().generation().value().id; }

    void startSession() {
        m_user.press(QKeySequence::New);
        m_user.wait();
    }

    /// Shows every model, and ends in the same state each time.
    MemoryUse rest() {
        for (std::size_t model = models.size(); model-- > 0;) {
            probe(model);
            m_user.wait();
        }
        m_user.find<QSpinBox>("Max tokens").setValue(80);
        ask(0);
        check();
        // The view is stored after a delay.
        QTest::qWait(1000);
        return memoryUse();
    }

    void workFor(Clock::duration time) {
        for (const Clock::time_point end = Clock::now() + time; Clock::now() < end;) {
            for (std::size_t left = 1 + m_random.below(8); left > 0; --left) {
                m_random.below(12) == 0 ? actWithTheWorkerHeld() : act();
                QTest::qWait(pausesMs.at(m_random.below(pausesMs.size())));
            }
            check();
        }
    }

private:
    const WorkerLink& link() const { return m_user.window.link(); }
    bool steerable() const { return !m_user.shown().probes()->ofEncoder; }

    void noteEdit(const ViewState& before) {
        const ViewState& view = m_user.shown().view();
        if (view.steering != before.steering || view.decoding != before.decoding) {
            m_answerIsDue = steerable() && !view.prompt.empty();
            m_counts["edits while answering"] += link().busy(Channel::Answer) ? 1 : 0;
        }
    }

    void probe(std::size_t model) {
        m_user.type("Model", qt(test::tinyModel(models.at(model))));
        ++m_counts[link().busy(Channel::Probe) ? "probes cancelled" : "probes started"];
        m_user.click("Probe");
    }

    void ask(std::size_t prompt) {
        m_user.type("Prompt", prompts.at(prompt));
        QTest::keyClick(&m_user.find<QLineEdit>("Prompt"), Qt::Key_Return);
        m_answerIsDue = true;
    }

    void stop() {
        if (link().busy(Channel::Answer)) {
            m_answerIsDue = false;
            ++m_counts["answers stopped"];
            m_user.click("Ask");
        }
    }

    void act() {
        ++m_counts["actions"];
        // Always as many draws, so that timing cannot change the later actions.
        const std::size_t action = m_random.below(24);
        const double share = m_random.uniform();
        const auto oneOf = [&](auto count) {
            return static_cast<int>(share * static_cast<double>(count));
        };
        const HeadGrid grid = m_user.shown().probes()->result.grid;
        if (action < 2 || (action < 8 && !steerable())) {
            probe(oneOf(models.size()));
        } else if (action < 4 || !steerable()) {
            m_user.clickHead(grid.at(oneOf(grid.count())), action == 3);
        } else if (action < 10) {
            m_user.drag("Alpha", share);
        } else if (action < 12) {
            m_user.drag("Top heads", share);
        } else if (action < 15) {
            ask(oneOf(prompts.size()));
        } else if (action < 18) {
            stop();
        } else if (action == 18) {
            m_user.choose(share < 0.5 ? "Direction" : "Positions", oneOf(6) % 3);
        } else if (action == 19) {
            m_user.click(share < 0.3 || !m_user.shown().view().steering.enabled
                             ? "Steer"
                             : "Steer mid-answer");
        } else if (action == 20) {
            m_user.find<QDoubleSpinBox>("Temperature").setValue(oneOf(2));
        } else if (action == 21) {
            m_user.choose("Axes", oneOf(3));
        } else if (action == 22) {
            m_user.press(QKeySequence("Ctrl+5"));
            QTest::qWait(20);
            m_user.press(QKeySequence("Ctrl+1"));
        } else if (link().busy(Channel::Probe)) {
            probe(0);
        }
    }

    /// The hold is an urgent job, so it stops whatever the model is doing between two steps. A GUI
    /// thread that waited for the model would never let go; one that ran it would get results.
    void actWithTheWorkerHeld() {
        const auto held = std::make_shared<std::atomic<bool>>();
        std::promise<void> release;
        const_cast<WorkerLink&>(link()).write(
            [held, released = release.get_future().share()](Workbench& /*workbench*/) {
                *held = true;
                if (released.wait_for(60s) == std::future_status::timeout) {
                    std::cerr << "The event loop is waiting for the worker.\n";
                    std::_Exit(1);
                }
            });
        test::User::waitFor([&] { return held->load(); });
        QApplication::processEvents();
        const auto results = [this] {
            const auto& run = m_user.shown().generation();
            return std::pair(m_user.shown().probes(),
                             run ? run->answers.steered.ids() : TokenIds());
        };
        const auto before = results();
        ++m_counts["holds"];
        m_counts["holds inside a job"] += link().idle() ? 0 : 1;
        for (int action = 0; action < 4; ++action) {
            act();
            QApplication::processEvents();
        }
        requireThat(results() == before, "A result came while the worker was held.");
        release.set_value();
    }

    void check() {
        m_user.wait();
        requireThat(m_failure.empty(), "A job failed: " + m_failure);
        requireNothingStale(m_user, m_answerIsDue);
        ++m_counts["checks"];
        m_counts["checks against the controls"] += m_answerIsDue ? 1 : 0;
    }

    Random m_random;
    std::map<std::string, int> m_counts;
    std::string m_failure;
    bool m_answerIsDue = false;
    test::User m_user;
    QObject m_listener;
};

/// A fifth of the time warms caches up, and the rest is spent in one session.
void soakFor(Clock::duration time, std::uint64_t seed, const TimedApplication& application) {
    Soak soak(seed);
    soak.rest();
    soak.workFor(time / 5);
    soak.startSession();
    const MemoryUse warm = soak.rest();
    soak.workFor(time * 4 / 5);
    const MemoryUse full = soak.rest();
    const RunId runs = soak.newestRun();
    soak.startSession();
    const MemoryUse last = soak.rest();

    const Json report{{"counts", soak.counts()},
                      {"runs", runs},
                      {"heap_mb", {warm.heapMb, full.heapMb, last.heapMb}},
                      {"resident_mb", {warm.residentMb, full.residentMb, last.residentMb}},
                      {"longest_event_ms", application.longestMs}};
    std::cout << dumpJson(report) << std::endl;
    requireThat(application.longestMs <= mostEventMs, "An event held the GUI thread too long.");
    requireThat(last.heapMb - warm.heapMb <= mostHeapGrowthMb &&
                    last.residentMb - warm.residentMb <= mostResidentGrowthMb,
                "Memory grew.");
    requireThat(full.heapMb - warm.heapMb <=
                    mostHeapGrowthMb + mostMbForARun * static_cast<double>(runs),
                "Memory grew within the session.");
}

} // namespace

int main(int argc, char** argv) {
    // The user's own settings and sessions stay out of it.
    const test::ScratchFolder home;
    qputenv("XDG_CONFIG_HOME", (home / "config").c_str());
    qputenv("XDG_DATA_HOME", (home / "data").c_str());
    qputenv("HF_HUB_OFFLINE", "1");
    qputenv("QT_LOGGING_RULES", "default.warning=false");
    if (!environment("QT_QPA_PLATFORM")) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
    }
    TimedApplication application(argc, argv);
    std::setlocale(LC_NUMERIC, "C");
    try {
        setMachineSettings({.threads = 1, .precision = Precision::Float32});
        soakFor(std::chrono::seconds(argc > 1 ? std::stoi(argv[1]) : 600),
                argc > 2 ? std::stoull(argv[2]) : 0, application);
        return 0;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
