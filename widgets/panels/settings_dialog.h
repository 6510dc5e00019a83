#pragma once

#include <QDialog>

class QComboBox;
class QLabel;
class QLineEdit;
class QSpinBox;

namespace headway {

struct MachineSettings;

/// Edits the MachineSettings, and stores them when it is accepted.
class SettingsDialog : public QDialog {
    Q_OBJECT
public:
    explicit SettingsDialog(QWidget* parent);

    /// Stays open, and says why, if they cannot be stored.
    void accept() override;

private:
    void fill(const MachineSettings& settings);

    QComboBox* m_device;
    QSpinBox* m_threads;
    QLineEdit* m_budget;
    QLabel* m_fault;
    bool m_forgetsPrecision = false;
};

} // namespace headway
