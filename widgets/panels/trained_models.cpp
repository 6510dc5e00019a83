#include "widgets/panels/trained_models.h"

#include "core/hub/weight_files.h"
#include "widgets/training_flow.h"

#include <QDir>

namespace headway {

std::vector<ModelListing> withTrainedModels(const std::vector<ModelListing>& others) {
    const QDir home(QString::fromStdString(TrainingFlow::modelsFolder().string()));
    std::vector<ModelListing> models;
    for (const QString& name : home.entryList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::Name)) {
        if (!home.exists(name + "/config.json")) {
            continue;
        }
        const std::string folder = home.filePath(name).toStdString();
        if (const auto bytes = weightBytesIn(folder)) {
            models.push_back({folder, "Made in the Debias tab", *bytes, true});
        }
    }
    models.insert(models.end(), others.begin(), others.end());
    return models;
}

} // namespace headway
