#include "sessions/worker.h"
#include "tests/support/checks.h"
#include "tests/support/semaphore.h"
#include "tests/support/suite.h"

using namespace headway;

namespace {

/// Jobs that write their doings into one line. Only the worker writes, until it has ended.
struct Script {
    Job quick(const std::string& name, const std::string& view, Urgency urgency) {
        return {view, urgency,
                [this, name](Workbench& /*workbench*/, const Progress& /*progress*/) {
                    log += name + " ";
                }};
    }
    /// Waits for resume(), then takes one step.
    Job held(const std::string& view, Urgency urgency) {
        const auto work = [this](Workbench& /*workbench*/, const Progress& progress) {
            log += "begin ";
            begun.release();
            resumed.acquire();
            progress.step({});
            log += "end ";
        };
        return {view, urgency, work, {}, [this](const Failure& failure) {
                    log += failure.cause + " ";
                }};
    }
    void start(Job job) {
        worker->submit(std::move(job));
        begun.acquire();
    }
    std::string finish() {
        worker->submit(
            {"", Urgency::Background,
             [this](Workbench& /*workbench*/, const Progress& /*progress*/) { begun.release(); }});
        resumed.release();
        begun.acquire();
        worker.reset();
        return log;
    }

    std::string log;
    test::Semaphore begun;
    test::Semaphore resumed;
    std::unique_ptr<Worker> worker = std::make_unique<Worker>();
};

} // namespace

class WorkerTest : public QObject {
    Q_OBJECT
private slots:
    void urgentJobsRunBetweenTheStepsOfALongOne() {
        Script script;
        script.start(script.held("probe", Urgency::Background));
        script.worker->submit(script.quick("open", "session", Urgency::Background));
        script.worker->submit(script.quick("answer", "answer", Urgency::Interactive));
        script.worker->submit(script.quick("click", "scatter", Urgency::Immediate));
        QCOMPARE(script.finish(), "begin click answer end open ");
    }

    void theNewestRequestOfAViewWins() {
        Script script;
        script.start(script.held("answer", Urgency::Interactive));
        script.worker->submit(script.quick("second", "answer", Urgency::Interactive));
        script.worker->submit(script.quick("third", "answer", Urgency::Interactive));
        QCOMPARE(script.finish(), "begin Cancelled. third ");
    }

    void jobsWithoutAViewAllRun() {
        Script script;
        script.start(script.held("probe", Urgency::Background));
        script.worker->submit(script.quick("a", "", Urgency::Immediate));
        script.worker->submit(script.quick("b", "", Urgency::Immediate));
        script.worker->cancel("probe");
        QCOMPARE(script.finish(), "begin Cancelled. a b ");
    }

    void aFailureSparesTheJobAroundIt() {
        Script script;
        script.start(script.held("probe", Urgency::Background));
        Job failing = script.held("scatter", Urgency::Immediate);
        failing.work = [](Workbench& /*workbench*/, const Progress& /*progress*/) {
            throw InputError("Bad.", "Mend it.");
        };
        script.worker->submit(failing);
        QCOMPARE(script.finish(), "begin Bad. end ");
    }

    void closingFinishesWritesAndCancelsTheRest() {
        Script script;
        Job endless = script.held("probe", Urgency::Interactive);
        endless.work = [&](Workbench& /*workbench*/, const Progress& progress) {
            script.begun.release();
            for (;;) {
                progress.step({});
            }
        };
        endless.onFailure = nullptr;
        script.start(endless);
        script.worker->submit(script.quick("later", "session", Urgency::Background));
        script.worker->submit(script.quick("write", "", Urgency::Immediate));
        script.worker.reset();
        QCOMPARE(script.log, "write ");
    }
};

HEADWAY_SUITE(WorkerTest)
#include "worker_test.moc"
