#include "widgets/panels/settings_dialog.h"

#include "core/base/error.h"
#include "widgets/controls/dialog_buttons.h"
#include "widgets/controls/rows.h"
#include "widgets/machine_settings.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>

namespace headway {

SettingsDialog::SettingsDialog(QWidget* parent)
    : QDialog(parent),
      m_device(named(new QComboBox, tr("Device"),
                     tr("Where models run: cpu, or a GPU such as cuda or cuda:1, which needs a "
                        "libtorch that was built with CUDA"))),
      m_threads(named(new QSpinBox, tr("Threads"), tr("How many cores a job may use"))),
      m_budget(named(new QLineEdit, tr("Memory budget"),
                     tr("The most memory that Headway should use. Past it, activations go to disk, "
                        "and a model that does not fit is refused"))),
      m_fault(plainLabel()) {
    setWindowTitle(tr("Settings"));
    setMinimumWidth(64 * fontMetrics().averageCharWidth());
    m_device->setEditable(true);
    m_device->setInsertPolicy(QComboBox::NoInsert);
    m_device->addItems({"cpu", "cuda"});
    m_threads->setRange(0, coreCount());
    m_threads->setSpecialValueText(tr("all cores"));
    m_budget->setPlaceholderText(tr("None, or a size such as 8GB"));
    m_fault->setObjectName("Settings fault");
    m_fault->setWordWrap(true);
    emboldened(m_fault)->hide();
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel |
                                         QDialogButtonBox::RestoreDefaults);
    named(buttons->button(QDialogButtonBox::Ok), tr("Use settings"),
          tr("They hold from the next job on, in every session"));
    const QPushButton* defaults =
        named(buttons->button(QDialogButtonBox::RestoreDefaults), tr("Default settings"),
              tr("This also forgets the precision that you chose"));

    auto* fields = new QFormLayout(this);
    fields->addRow(tr("&Device"), m_device);
    fields->addRow(tr("&Threads"), m_threads);
    fields->addRow(tr("&Memory budget"), m_budget);
    fields->addRow(m_fault);
    fields->addRow(buttons);
    letTabReachAll(*buttons);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(defaults, &QPushButton::clicked, this, [this] {
        fill({});
        m_forgetsPrecision = true;
    });
    fill(machineSettings());
}

void SettingsDialog::fill(const MachineSettings& settings) {
    m_device->setEditText(qt(settings.device));
    m_threads->setValue(settings.threads);
    m_budget->setText(qt(settings.memoryBudget));
}

void SettingsDialog::accept() {
    try {
        setMachineSettings({m_device->currentText().trimmed().toLower().toStdString(),
                            m_threads->value(), m_budget->text().trimmed().toStdString(),
                            m_forgetsPrecision ? std::nullopt : machineSettings().precision});
        QDialog::accept();
    } catch (const InputError& error) {
        m_fault->setText(QString::fromUtf8(error.what()));
        m_fault->show();
        // A window grows by one line for a wrapped label, however many it has.
        resize(width(), heightForWidth(width()));
        m_budget->setFocus();
    }
}

} // namespace headway
