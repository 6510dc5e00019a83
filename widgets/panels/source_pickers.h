#pragma once

#include "core/hub/catalogue.h"
#include "core/hub/model_list.h"

#include <QComboBox>

#include <optional>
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
    /// What is known of "a download of 269 MB" or "already downloaded", and the memory needed.
    QString availability() const;
    /// Asks the user for one.
    void chooseFolder();

private:
    std::vector<ModelListing> m_models;
};

/// Lists encoders alone, and keeps that list fresh by itself. It starts empty: see setEditText().
class EncoderPicker : public ModelPicker {
    Q_OBJECT
public:
    EncoderPicker(const QString& name, const QString& tooltip);

    /// Looks at the hub cache again, as opening the list does.
    void refresh();
    void showPopup() override;
};

/// Lists entries of the catalogue with their licences, and the user's files.
class SourcePicker : public QComboBox {
    Q_OBJECT
public:
    SourcePicker(const QString& name, const QString& tooltip);

    void addCatalogue(CatalogueKind kind);
    void addChoice(const QString& title, const QStringList& sources, const QString& description);
    /// Asks the user for one.
    void chooseFile();

    void setSources(const std::vector<std::string>& sources);
    std::vector<std::string> sources() const;
    /// Who made the data, and its licence. Empty for the user's own.
    QString credit() const;

signals:
    /// By the user, from the list or through chooseFile().
    void chosen();

private:
    std::optional<CatalogueKind> m_kind;
};

/// The data to probe.
class DataPicker : public SourcePicker {
    Q_OBJECT
public:
    DataPicker();
};

} // namespace headway
