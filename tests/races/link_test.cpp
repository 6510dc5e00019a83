#include "core/base/random.h"
#include "sessions/generating.h"
#include "sessions/probing.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"
#include "tests/support/references.h"
#include "tests/support/semaphore.h"
#include "tests/support/suite.h"
#include "widgets/worker_link.h"

#include <thread>

using namespace headway;
using Post = WorkerLink::Post;

namespace {

void waitUntil(const std::function<bool()>& condition) {
    while (!condition()) {
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
}

/// Sends its number back a few times, and fails if that is a multiple of 7.
WorkerLink::Work chatter(int number, const std::function<void(int)>& receive) {
    return [=](Workbench& /*workbench*/, const Progress& progress, const Post& post) {
        for (int step = 0; step < 4; ++step) {
            progress.step({"Working", step, 4});
            progress.warn("A warning.");
            post([=] { receive(number); });
        }
        if (number % 7 == 0) {
            throw Error("A failure.", "A remedy.");
        }
    };
}

} // namespace

/// Whatever order the threads take, these pass; ThreadSanitizer judges how they shared memory.
class LinkTest : public QObject {
    Q_OBJECT
private slots:
    void onlyTheNewestRequestIsHeard() {
        constexpr std::array channels{Channel::Probe, Channel::Answer, Channel::Scatter};
        constexpr int requests = 2000;
        std::array<int, channels.size()> newest{};
        int heard = 0;
        int stale = 0;
        int written = 0;
        {
            WorkerLink link;
            Random random(0, "requests");
            for (int number = 1; number <= requests; ++number) {
                const std::size_t view = random.below(channels.size());
                newest.at(view) = number;
                link.request(channels.at(view), static_cast<Urgency>(view),
                             chatter(number, [&, view](int from) {
                                 ++(from == newest.at(view) ? heard : stale);
                             }));
                link.write([&](Workbench& /*workbench*/) { ++written; });
                std::this_thread::yield();
                if (random.below(4) == 0) {
                    newest.at(view) = 0;
                    link.cancel(channels.at(view));
                } else if (random.below(20) == 0) {
                    waitUntil([&] { return link.idle(); });
                }
                if (random.below(3) == 0) {
                    QCoreApplication::processEvents();
                }
            }
        }
        QVERIFY(heard > 0);
        QCOMPARE(stale, 0);
        QCOMPARE(written, requests);
    }

    void anAnswerIsSteeredAndStoppedFromAnotherThread() {
        const test::ScratchFolder folder;
        const ProbeRequest probing{{test::tinyModel("llama"), "", {.threads = 1}},
                                   {folder.write("data.csv", test::plantedCsv()).string()}};
        const auto control = std::make_shared<AnswerControl>();
        test::Semaphore writing;
        test::Semaphore steered;
        test::Semaphore stopped;
        // From the first token on, both threads use the control with nothing else between them.
        const auto pace = [&](const GenerationRun& run) {
            const std::size_t tokens = run.answers.steered.tokens.size();
            if (tokens == 1 || tokens == 5) {
                writing.release();
            } else if (tokens == 3) {
                steered.acquire();
            } else if (tokens == 7) {
                stopped.acquire();
            }
        };
        std::optional<GenerationRun> result;
        WorkerLink link;
        link.request(Channel::Answer, Urgency::Interactive,
                     [&](Workbench& workbench, const Progress& progress, const Post& post) {
                         const GenerateRequest request{probing.model,
                                                       probe(workbench, probing, progress)->id,
                                                       "Why?",
                                                       PromptTemplate::None,
                                                       {.maxTokens = 12},
                                                       {.alpha = 5}};
                         post([&, run = generate(workbench, request, progress, {pace, control})] {
                             result = run;
                         });
                     });
        writing.acquire();
        control->steer({.alpha = -4});
        steered.release();
        writing.acquire();
        control->stop();
        stopped.release();
        waitUntil([&] { return link.idle(); });
        QVERIFY(result && result->answers.steered.stop == StopReason::Cancelled);
        QCOMPARE(result->answers.steered.tokens.back().alpha, -4.0);
    }
};

HEADWAY_SUITE(LinkTest)
#include "link_test.moc"
