#pragma once

#include "core/model/compute.h"
#include "widgets/controls/choice_box.h"
#include "widgets/controls/rows.h"
#include "widgets/controls/seed_box.h"
#include "widgets/panels/source_pickers.h"

#include <QCheckBox>
#include <QFileDialog>
#include <QGridLayout>
#include <QLineEdit>
#include <QToolButton>

#include <cmath>

namespace headway {

/// Two columns of labelled controls, each bound to a field of `Controls`, which live elsewhere.
template <typename Controls>
class SettingsForm : public QWidget {
protected:
    using Change = std::function<void(Controls&)>;
    /// Finds one setting in the controls.
    template <typename T>
    using Setting = std::function<T&(Controls&)>;
    enum class Browse { File, Folder };

    SettingsForm(std::function<Controls()> read, std::function<void(const Change&)> edit)
        : m_read(std::move(read)), m_edit(std::move(edit)), m_grid(new QGridLayout(this)) {
        m_grid->setContentsMargins({});
        for (const int column : {0, 2}) {
            // So that a form inside another lines up with it.
            m_grid->setColumnMinimumWidth(column, fontMetrics().horizontalAdvance("Learning rate"));
            m_grid->setColumnMinimumWidth(column + 1, 9 * fontMetrics().height());
            m_grid->setColumnStretch(column + 1, 1);
        }
    }

    template <typename T>
    static Setting<T> member(T Controls::*field) {
        return [field](Controls& controls) -> T& { return controls.*field; };
    }

    /// Has `show` called now and on every refresh().
    void follow(const Change& show) {
        Controls controls = m_read();
        m_followers.emplace_back(show)(controls);
    }

    /// Call it when the controls have changed.
    void refresh() {
        for (const Change& show : m_followers) {
            Controls controls = m_read();
            show(controls);
        }
    }

    QWidget* makeSwitch(const QString& name, const QString& tooltip, const Setting<bool>& setting) {
        auto* box = named(new QCheckBox(name), name, tooltip);
        connect(box, &QCheckBox::clicked, this, [this, setting](bool on) {
            m_edit([&](Controls& controls) { setting(controls) = on; });
        });
        follow([box, setting](Controls& controls) { box->setChecked(setting(controls)); });
        return box;
    }

    /// `zero` is what 0 reads as; if it is empty, the count starts at 1.
    template <typename Count = int>
    QWidget* makeCount(const QString& name, const QString& tooltip, const QString& zero,
                       const std::type_identity_t<Setting<Count>>& setting) {
        auto* box = named(new QSpinBox, name, tooltip);
        box->setRange(zero.isEmpty() ? 1 : 0, 9'999'999);
        box->setSpecialValueText(zero);
        connect(box, &QSpinBox::valueChanged, this, [this, setting](int value) {
            m_edit([&](Controls& controls) { setting(controls) = value; });
        });
        follow([box, setting](Controls& controls) {
            if (box->value() != setting(controls)) {
                const QSignalBlocker quiet(box);
                box->setValue(static_cast<int>(setting(controls)));
            }
        });
        return box;
    }

    /// With a `zeroText`, an empty box shows that, and stands for 0.
    QWidget* makeNumber(const QString& name, const QString& tooltip, const Setting<double>& setting,
                        const QString& zeroText = {}) {
        auto* edit = named(new QLineEdit, name, tooltip);
        edit->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        edit->setPlaceholderText(zeroText);
        const auto typed = [edit]() -> std::optional<double> {
            if (edit->text().isEmpty() && !edit->placeholderText().isEmpty()) {
                return 0;
            }
            bool valid = false;
            const double value = edit->text().replace(',', '.').toDouble(&valid);
            return valid && std::isfinite(value) ? std::optional(value) : std::nullopt;
        };
        const auto show = [edit, typed, setting](Controls& controls) {
            if (typed() != setting(controls)) {
                const bool isUsual = setting(controls) == 0 && !edit->placeholderText().isEmpty();
                edit->setText(isUsual ? QString()
                                      : QString::number(setting(controls), 'g',
                                                        QLocale::FloatingPointShortest));
            }
        };
        connect(edit, &QLineEdit::textEdited, this, [this, typed, setting] {
            m_edit([&](Controls& controls) {
                setting(controls) = typed().value_or(setting(controls));
            });
        });
        // What is not a number gives way to the value in force.
        connect(edit, &QLineEdit::editingFinished, this, [this, show] {
            Controls controls = m_read();
            show(controls);
        });
        follow(show);
        return edit;
    }

    /// Under its name, in the next half of a row.
    void place(QWidget* control) {
        auto* label = new QLabel(control->accessibleName());
        label->setToolTip(control->toolTip());
        m_grid->addWidget(label, m_halves / 2, m_halves % 2 * 2);
        m_grid->addWidget(control, m_halves / 2, m_halves % 2 * 2 + 1);
        ++m_halves;
    }

    void placeWide(const QString& label, const std::vector<QWidget*>& controls) {
        auto* row = new QHBoxLayout;
        for (QWidget* control : controls) {
            row->addWidget(control);
        }
        row->setStretch(0, controls.size() <= 2 ? 1 : 0);
        m_grid->addWidget(new QLabel(label), m_halves / 2, 0);
        m_grid->addLayout(row, m_halves / 2, 1, 1, 3);
        m_halves += 2;
    }

    void placeAcross(QWidget* form) {
        m_grid->addWidget(form, m_halves / 2, 0, 1, 4);
        m_halves += 2;
    }

    QLineEdit* makeText(const QString& name, const QString& tooltip,
                        const Setting<std::string>& setting) {
        auto* edit = named(new QLineEdit, name, tooltip);
        connect(edit, &QLineEdit::textChanged, this, [this, setting](const QString& text) {
            m_edit([&](Controls& controls) { setting(controls) = text.trimmed().toStdString(); });
        });
        follow([edit, setting](Controls& controls) {
            if (edit->text().trimmed() != qt(setting(controls))) {
                edit->setText(qt(setting(controls)));
            }
        });
        return edit;
    }

    QToolButton* browseButton(QLineEdit* edit, const QString& name, Browse what) {
        auto* button = named(new QToolButton, name, name);
        button->setText(what == Browse::File ? tr("File…") : tr("Folder…"));
        connect(button, &QToolButton::clicked, this, [this, edit, name, what] {
            const QString chosen = what == Browse::File
                                       ? QFileDialog::getOpenFileName(this, name)
                                       : QFileDialog::getExistingDirectory(this, name);
            edit->setText(chosen.isEmpty() ? edit->text() : chosen);
        });
        return button;
    }

    // These two are for controls with a `model` and a `seed`.

    void addModel(const QString& name, const QString& tooltip, const QString& buttonName) {
        auto* model = new EncoderPicker(name, tooltip);
        model->lineEdit()->setPlaceholderText(defaultEncoder);
        auto* folder = named(new QToolButton, buttonName, tr("Choose a model's folder"));
        folder->setText(tr("Folder…"));
        placeWide(tr("Model"), {model, folder});
        connect(folder, &QToolButton::clicked, model, &ModelPicker::chooseFolder);
        connect(model, &QComboBox::editTextChanged, this, [this, model] {
            m_edit([&](Controls& controls) {
                if (controls.model.name != model->modelName()) {
                    controls.model = {model->modelName(), "", controls.model.compute};
                }
            });
        });
        follow([model](Controls& controls) {
            if (model->modelName() != controls.model.name) {
                model->setEditText(qt(controls.model.name));
            }
        });
    }

    void addPrecisionAndSeed(const QString& seedTooltip) {
        QComboBox* precision = choiceBox<Precision>(
            tr("Precision"), tr("Of the matrix products. It starts as this processor's fastest."),
            {{"float32", tr("The most exact")},
             {"bfloat16", tr("Fastest on processors that have it, and slow on others")},
             {"int16", tr("For processors with AVX2 and no bfloat16")}},
            [this](Precision chosen) {
                m_edit([=](Controls& controls) { controls.model.compute.precision = chosen; });
            });
        // Not on offer, but a run from the command line can bring it along.
        precision->setPlaceholderText("int8");
        auto* seed = named(new SeedBox, tr("Seed"), seedTooltip);
        place(precision);
        place(seed);
        connect(seed, &QSpinBox::valueChanged, this, [this, seed] {
            m_edit([=](Controls& controls) { controls.seed = seed->seed(); });
        });
        follow([precision, seed](Controls& controls) {
            precision->setCurrentIndex(static_cast<int>(controls.model.compute.precision));
            seed->setSeed(controls.seed);
        });
    }

private:
    std::function<Controls()> m_read;
    std::function<void(const Change&)> m_edit;
    std::vector<Change> m_followers;
    QGridLayout* m_grid;
    int m_halves = 0;
};

} // namespace headway
