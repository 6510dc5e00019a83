#include "core/text/utf8_stream.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace headway;

class Utf8StreamTest : public QObject {
    Q_OBJECT
private slots:
    void characterIsHeldBackUntilWhole() {
        Utf8Stream stream;
        QCOMPARE(stream.push("a\xF0\x9F"), "a");
        QCOMPARE(stream.push("\x98"), "");
        QCOMPARE(stream.push("\x80!"), "😀!");
        QCOMPARE(stream.finish(), "");
    }

    void invalidBytesAreReplacedAtOnce() {
        Utf8Stream stream;
        QCOMPARE(stream.push("\x80"), "\uFFFD");
        QCOMPARE(stream.push("\xE2\x82x"), "\uFFFDx");
        QCOMPARE(stream.push("\xED\xA0"), "\uFFFD\uFFFD");
    }

    void finishReportsAnUnfinishedCharacterOnce() {
        Utf8Stream stream;
        QCOMPARE(stream.push("\xE2\x82"), "");
        QCOMPARE(stream.finish(), "\uFFFD");
        QCOMPARE(stream.finish(), "");
    }
};

HEADWAY_SUITE(Utf8StreamTest)
#include "utf8_stream_test.moc"
