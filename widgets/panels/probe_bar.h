#pragma once

#include "widgets/selection.h"
#include "widgets/worker_link.h"

#include <QWidget>

#include <map>

class QComboBox;
class QPushButton;
class QToolButton;

namespace headway {

class DataPicker;
class ModelPicker;
class ProbeOptions;
class SeedBox;

/// Chooses a model and data, and starts or cancels probing.
class ProbeBar : public QWidget {
    Q_OBJECT
public:
    ProbeBar(WorkerLink& link, Selection& selection);

    /// Asks for a probe run of what is chosen, unless one is running.
    void start();
    /// What start() would do, in sentences for a new user.
    QString plan() const;
    void openSettings();
    void setModel(const Path& folder);
    void chooseDataFiles();
    /// Opens the import dialog on them.
    void importData(const std::vector<std::string>& sources);

signals:
    void probeRequested(const headway::ProbeRequest& request);
    void planChanged();

private:
    void listModels();
    void chooseModelFolder();
    void showRequest(const ProbeRequest& request);
    void refreshButton();
    void refreshSettingsButton();
    Precision precision() const;
    void setPrecision(Precision precision);

    WorkerLink& m_link;
    ModelPicker* m_model;
    DataPicker* m_data;
    QComboBox* m_precision;
    QToolButton* m_settings;
    SeedBox* m_seed;
    ProbeOptions* m_options;
    QPushButton* m_button;
    /// How to read each choice of data that was imported or probed.
    std::map<std::vector<std::string>, ColumnChoice> m_columns;
};

} // namespace headway
