#include "core/base/random.h"
#include "core/model/encoder_model.h"
#include "core/model/stored_tensor.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"

using namespace headway;

namespace {

Path fixture(const std::string& name) {
    return test::fixture("checkpoints/" + name);
}

std::string contentOf(const StoredTensor& tensor) {
    std::string content(tensor.bytes, '\0');
    tensor.read(content);
    return content;
}

/// False if the file is refused. Any other failure escapes.
bool readsWhole(const Path& file) {
    std::map<std::string, StoredTensor> tensors;
    try {
        tensors = readWeightsHeader(file);
    } catch (const InputError&) {
        return false;
    }
    for (const auto& entry : tensors) {
        contentOf(entry.second);
    }
    return true;
}

} // namespace

/// The files of `torch.save`.
class StateDictTest : public QObject {
    Q_OBJECT
    test::ScratchFolder m_folder;

private slots:
    void tensorsAreThoseThatWereSaved_data() {
        QTest::addColumn<QString>("file");
        for (const char* file : {"zipped.bin", "protocol4.bin", "unzipped.bin"}) {
            QTest::newRow(file) << file;
        }
    }

    void tensorsAreThoseThatWereSaved() {
        QFETCH(QString, file);
        const auto expected = readWeightsHeader(fixture("tensors.safetensors"));
        const auto tensors = readWeightsHeader(fixture(file.toStdString()));
        QCOMPARE(tensors.size(), 12U);
        for (const auto& [name, tensor] : tensors) {
            QCOMPARE(tensor.dtype, expected.at(name).dtype);
            QCOMPARE(tensor.shape, expected.at(name).shape);
            QVERIFY2(contentOf(tensor) == contentOf(expected.at(name)), name.c_str());
        }
    }

    void anOldBertLoadsFromShardsAndVocabulary() {
        const EncoderModelPtr old = loadEncoder({fixture("old-bert").string()}, {});
        QVERIFY(old->encoder.hasMaskedHead());
        QCOMPARE(old->encode("She is [MASK] 1s!", "It"), (TokenIds{2, 5, 6, 4, 9, 7, 1, 3}));

        const Path copy = m_folder / "bert";
        std::filesystem::copy(fixture("old-bert"), copy);
        std::filesystem::copy(fixture("old-bert.safetensors"), copy / "model.safetensors");
        m_folder.write("bert/pytorch_model-00001-of-00002.bin", "not read");
        QCOMPARE(loadEncoder({copy.string()}, {})->fingerprint, old->fingerprint);
        m_folder.write("bert/tokenizer_config.json", R"({"do_lower_case": false})");
        QVERIFY(loadEncoder({copy.string()}, {})->fingerprint != old->fingerprint);
    }

    void otherFilesAreRefusedWithTheReason() {
        VERIFY_REFUSED("torch.nn.modules.linear.Linear", readWeightsHeader(fixture("module.bin")));
        VERIFY_REFUSED("not a dict of tensors", readWeightsHeader(fixture("nested.bin")));
        VERIFY_REFUSED("was compressed", readWeightsHeader(fixture("compressed.bin")));
        const auto read = [&](std::string_view content) {
            readWeightsHeader(m_folder.write("other.bin", content));
        };
        VERIFY_REFUSED("Git LFS pointer", read("version https://git-lfs.github.com/spec/v1\n"));
        VERIFY_REFUSED("not in a format of torch.save", read("<!DOCTYPE html>"));
        VERIFY_REFUSED("builtins.print", read("\x80\x02"
                                              "cbuiltins\nprint\n)R."));
    }

    void damageIsRefusedOrHarmless() {
        Random random(0, "damage");
        for (const char* name : {"zipped.bin", "unzipped.bin"}) {
            const std::string sound = readFile(fixture(name));
            for (std::size_t size = 0; size < sound.size(); size += 197) {
                QVERIFY(!readsWhole(m_folder.write("cut.bin", sound.substr(0, size))));
            }
            int refused = 0;
            for (int trial = 0; trial < 150; ++trial) {
                std::string changed = sound;
                const std::size_t place = random.below(changed.size());
                changed[place] = static_cast<char>(random.next());
                refused += readsWhole(m_folder.write("changed.bin", changed)) ? 0 : 1;
            }
            QVERIFY(refused > 15);
        }
    }
};

HEADWAY_SUITE(StateDictTest)
#include "state_dict_test.moc"
