#include "core/base/format.h"
#include "core/model/memory_need.h"
#include "tests/support/checks.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"
#include "widgets/panels/source_pickers.h"

using namespace headway;

class ModelPickerTest : public QObject {
    Q_OBJECT
private slots:
    void showsTheMemoryOfModelsOnDisk() {
        const std::string folder = test::tinyModel("phi3");
        const std::string need =
            byteSize(memoryNeedOnDisk(folder, Precision::Float32).value().total) + " of memory";
        ModelPicker picker;
        picker.setModels({{folder, "", 1, true}, {"lab/absent", "", 2'000'000}});
        QCOMPARE(picker.model()->index(0, 3).data().toString().toStdString(), need);
        QCOMPARE(picker.model()->index(1, 3).data().toString(), QString());

        picker.setEditText(QString::fromStdString(folder));
        VERIFY_CONTAINS(picker.availability().toStdString(), "needs about " + need);
        picker.setEditText("lab/absent");
        QCOMPARE(picker.availability(), QString("a download of 2.0 MB"));
    }
};

HEADWAY_SUITE(ModelPickerTest)
#include "model_picker_test.moc"
