#pragma once

#include "core/hub/model_list.h"

#include <QComboBox>

#include <string>
#include <vector>

namespace headway {

/// Takes any hub name or folder, and lists the suggested and the downloaded models.
class ModelPicker : public QComboBox {
    Q_OBJECT
public:
    ModelPicker();

    void setModels(const std::vector<ModelListing>& models);
    std::string modelName() const;
    /// "a download of 269 MB", "already downloaded", or nothing for a model that is not listed.
    QString availability() const;

private:
    std::vector<ModelListing> m_models;
};

/// Lists the catalogue with its licences, and the user's files.
class DataPicker : public QComboBox {
    Q_OBJECT
public:
    DataPicker();

    void setSources(const std::vector<std::string>& sources);
    std::vector<std::string> sources() const;
    /// Who made the data, and its licence. Empty for the user's own.
    QString credit() const;
};

} // namespace headway
