#include "tests/app/cli/terminal.h"
#include "tests/support/checks.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

using namespace headway;

class EncoderCommandsTest : public QObject {
    Q_OBJECT
private slots:
    void captureAddsTheHiddenStates() {
        const test::Terminal terminal;
        const Json expected = readJsonFile(test::fixture("encoders/bert.json"));
        auto reference = test::readArrays(test::fixture("encoders/bert.safetensors"));
        const auto capture = [&](const char* model) {
            terminal.json({"capture", "--model", test::tinyModel(model), "--text", expected["text"],
                           "--out", "c.safetensors"});
            return test::readArrays(terminal.m_folder / "c.safetensors");
        };
        auto arrays = capture("bert");
        const auto length = std::ssize(expected["ids"]);
        QCOMPARE(arrays["heads"].shape, (Shape{3, length, 4, 6}));
        QCOMPARE(arrays["hidden"].shape, (Shape{length, 24}));
        VERIFY_CLOSE(1e-4, arrays["logits"].values, reference["logits"].values);
        // The reference is [T, L, D]: token 5 in the last layer.
        const auto fifth = [](const Array& x) {
            return std::span(x.values).subspan((5 * 3 + 2) * 24, 24);
        };
        VERIFY_CLOSE(1e-4, arrays["hidden"].row(5), fifth(reference["states"]));
        VERIFY_CLOSE(1e-4, arrays["heads"].row(2).subspan(5 * 24, 24), fifth(reference["heads"]));
        QVERIFY(!capture("sentence").contains("logits"));
    }

    void anEncoderIsProbedButNotSteered() {
        const test::Terminal terminal;
        terminal.m_folder.write("planted.csv", test::plantedCsv());
        const Json probed = terminal.json({"probe", "--model", test::tinyModel("bert"), "--data",
                                           "planted.csv", "--session", "s.headway"});
        QVERIFY(probed["best"]["test_accuracy"].get<double>() > 0.8);
        terminal.json({"export", "probes", "--session", "s.headway", "--out", "p.safetensors"});
        QCOMPARE(test::readArrays(terminal.m_folder / "p.safetensors")["activations"].shape,
                 (Shape{120, 3, 4, 6}));
        for (test::Arguments command :
             {test::Arguments{"generate", "--prompt", "Hello"},
              test::Arguments{"export", "vectors", "--out", "v.safetensors"},
              test::Arguments{"eval", "drift", "--alpha", "5"}}) {
            command.insert(command.end(), {"--session", "s.headway"});
            const test::Outcome outcome = terminal.run(command);
            QCOMPARE(outcome.status, 2);
            VERIFY_CONTAINS(outcome.errors, "an encoder");
        }
    }
};

HEADWAY_SUITE(EncoderCommandsTest)
#include "encoder_commands_test.moc"
