#include "core/base/fingerprint.h"
#include "core/base/format.h"
#include "core/base/json.h"
#include "core/base/random.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"

#include <cmath>
#include <fstream>

#include <sys/stat.h>

using namespace headway;

class BaseTest : public QObject {
    Q_OBJECT
private slots:
    void sizesAreReadable() {
        QCOMPARE(byteSize(999), "999 bytes");
        QCOMPARE(byteSize(269'060'552), "269 MB");
        QCOMPARE(byteSize(999'900'000), "1.0 GB");
    }

    void anErrorMayQuoteANul() {
        const Error error(std::string("A \0 byte.", 9), "Remove it.");
        QCOMPARE(error.cause(), "A ? byte.");
        QCOMPARE(error.remedy(), "Remove it.");
    }

    void fingerprintKeepsFieldsApart() {
        QVERIFY(Fingerprint().add("ab").add("c").hex() != Fingerprint().add("a").add("bc").hex());
        QCOMPARE(Fingerprint().add("ab").hex().size(), 32U);
    }

    void normalDrawsHaveUnitVariance() {
        Random random(0, "test");
        constexpr int count = 100'000;
        double sum = 0;
        double squares = 0;
        for (int i = 0; i < count; ++i) {
            const double x = random.normal();
            sum += x;
            squares += x * x;
        }
        QVERIFY(std::abs(sum / count) < 0.015);
        QVERIFY(std::abs(squares / count - 1) < 0.02);
    }

    void purposesDrawApart() {
        QCOMPARE(Random(1, "a").next(), Random(1, "a").next());
        QVERIFY(Random(1, "a").next() != Random(1, "b").next());
        QVERIFY(Random(1, "a").next() != Random(2, "a").next());
    }

    void failedWriteKeepsTheOldFile() {
        const test::ScratchFolder folder;
        const Path file = folder.write("result.txt", "old");
        const auto failHalfway = [](const Path& temporary) {
            std::ofstream(temporary) << "half";
            throw InputError("Stopped.", "Retry.");
        };
        VERIFY_REFUSED("Stopped", replaceFile(file, failHalfway));
        QCOMPARE(readFile(file), "old");
        QCOMPARE(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
    }

    void writingFollowsLinksAndSparesWhatIsNoFile() {
        const test::ScratchFolder folder;
        std::filesystem::create_symlink(folder.write("real.txt", "old"), folder / "link.txt");
        writeFile(folder / "link.txt", "new");
        QCOMPARE(readFile(folder / "real.txt"), "new");
        QCOMPARE(::mkfifo((folder / "pipe").c_str(), 0600), 0);
        VERIFY_REFUSED("ordinary file", writeFile(folder / "pipe", "text"));
        QVERIFY(std::filesystem::is_fifo(folder / "pipe"));
    }

    void unreadableFilesAreNamed() {
        const test::ScratchFolder folder;
        VERIFY_REFUSED("missing.csv: No such file", readFile(folder / "missing.csv"));
        VERIFY_REFUSED("Is a directory", readFile(folder.path()));
    }

    void badJsonNamesThePlace() {
        VERIFY_REFUSED("line 2", parseJson("{\n\"a\": }", "config.json"));
        VERIFY_REFUSED("levels deep", parseJson(std::string(100'000, '['), "config.json"));
    }
};

HEADWAY_SUITE(BaseTest)
#include "base_test.moc"
