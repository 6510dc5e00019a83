#include "widgets/panels/import_dialog.h"

#include "core/base/format.h"
#include "sessions/data_reports.h"
#include "widgets/controls/dialog_buttons.h"
#include "widgets/controls/result_table_view.h"
#include "widgets/controls/rows.h"
#include "widgets/panels/label_class_list.h"

#include <QComboBox>
#include <QGridLayout>
#include <QPointer>
#include <QPushButton>
#include <QScreen>
#include <QScrollArea>

#include <algorithm>

namespace headway {
namespace {

QLabel* wrappedLabel(const QString& name) {
    QLabel* label = plainLabel();
    label->setObjectName(name);
    label->setWordWrap(true);
    label->setAlignment(Qt::AlignTop);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    return label;
}

} // namespace

ImportDialog::ImportDialog(WorkerLink& link, std::vector<std::string> sources, ColumnChoice columns,
                           QWidget* parent)
    : QDialog(parent), m_link(link), m_sources(std::move(sources)), m_columns(std::move(columns)),
      m_rows(named(new ResultTableView, tr("First rows"), tr("The start of the first file"))),
      m_labels(new LabelClassList),
      m_classes(named(new ResultTableView, tr("Classes"),
                      tr("Lengths are in characters, without the prompt"))),
      m_summary(wrappedLabel(tr("Import summary"))), m_message(wrappedLabel(tr("Import notice"))),
      m_accept(new QPushButton(tr("&Use This Data"))) {
    QStringList names;
    for (const std::string& source : m_sources) {
        names.append(qt(Path(source).filename()));
    }
    setWindowTitle(tr("Import %1").arg(names.join(" + ").left(100)));
    m_accept->setObjectName(tr("Use data"));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton(m_accept, QDialogButtonBox::AcceptRole);

    m_message->setMargin(6);
    auto* notice =
        named(new QScrollArea, tr("Import notes"), tr("What is wrong or unusual in the data"));
    notice->setWidget(m_message);
    notice->setWidgetResizable(true);
    notice->setFrameShape(QFrame::NoFrame);
    notice->setFixedHeight(5 * fontMetrics().lineSpacing() + 14);

    auto* figures = new QGridLayout;
    figures->addWidget(m_labels, 0, 0, 2, 1);
    figures->addWidget(m_classes, 0, 1);
    figures->addWidget(m_summary, 1, 1);
    figures->setColumnStretch(0, 2);
    figures->setColumnStretch(1, 3);
    figures->setRowStretch(1, 1);
    m_classes->setFixedHeight(4 * (fontMetrics().height() + 6));
    m_labels->setFixedHeight(10 * fontMetrics().lineSpacing() + 12);

    auto* page = new QVBoxLayout(this);
    page->addLayout(makeMapping());
    page->addWidget(m_rows, 1);
    page->addLayout(figures);
    page->addWidget(notice);
    page->addWidget(buttons);
    buttons->button(QDialogButtonBox::Cancel)->setAutoDefault(false);
    m_accept->setDefault(true);
    resize(QSize(1040, 640).boundedTo(parent != nullptr ? parent->window()->size()
                                                        : screen()->availableSize()));

    letTabReachAll(*buttons);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(this, &QDialog::finished, this, [this] { m_link.cancel(Channel::DataPreview); });
    connect(m_labels, &LabelClassList::edited, this, [this] {
        m_labels->fill(m_columns);
        read();
    });
    connect(&link, &WorkerLink::failed, this, [this](Channel channel, const Failure& failure) {
        if (channel == Channel::DataPreview) {
            showPreview({.problem = InputError(failure.cause, failure.remedy)});
        }
    });
    read();
}

QLayout* ImportDialog::makeMapping() {
    auto* grid = new QGridLayout;
    const auto add = [&](Role role, const QString& caption, const QString& tooltip) {
        const int row = static_cast<int>(m_boxes.size()) / 2;
        const int column = 1 + 2 * (static_cast<int>(m_boxes.size()) % 2);
        auto* box =
            named(new QComboBox, tr("%1 column").arg(QString(caption).remove('&')), tooltip);
        box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        auto* label = new QLabel(caption);
        label->setBuddy(box);
        grid->addWidget(label, row, column, Qt::AlignRight);
        grid->addWidget(box, row, column + 1);
        grid->setColumnStretch(column + 1, 1);
        connect(box, &QComboBox::activated, this,
                [this, role, box] { choose(role, box->currentData().toString().toStdString()); });
        m_boxes.emplace_back(role, box);
    };
    grid->addWidget(plainLabel(tr("Each row is one example:")), 0, 0);
    add(&ColumnChoice::text, tr("&Text"), tr("What the model reads, or the answer to the prompt"));
    add(&ColumnChoice::label, tr("&Label"), tr("What tells the positive class from the negative"));
    grid->addWidget(plainLabel(tr("Or it has both classes:")), 1, 0);
    add(&ColumnChoice::positive, tr("&Positive"),
        tr("An answer of the class to steer towards, or a list of them"));
    add(&ColumnChoice::negative, tr("&Negative"),
        tr("An answer of the other class, or a list of them"));
    grid->addWidget(plainLabel(tr("Rows may also have either:")), 2, 0);
    add(&ColumnChoice::prompt, tr("P&rompt"),
        tr("The question that is answered. Its answers are one group"));
    add(&ColumnChoice::group, tr("&Group"),
        tr("Rows of one group are never divided between training and test"));
    return grid;
}

void ImportDialog::choose(Role role, const std::string& column) {
    using C = ColumnChoice;
    const bool hasBothClasses = role == &C::positive || role == &C::negative;
    if ((hasBothClasses || role == &C::label) && m_columns.*role != column) {
        m_columns.positiveLabels.clear();
        m_columns.negativeLabels.clear();
    }
    // The newest choice wins over those that cannot go with it.
    if (!column.empty()) {
        if (hasBothClasses) {
            m_columns.text.clear();
            m_columns.label.clear();
        } else if (role == &C::text || role == &C::label) {
            m_columns.positive.clear();
            m_columns.negative.clear();
            // The prompt that is on show stays, though the new shape would not look for one.
            if (m_columns.prompt.empty() && m_columns.group.empty()) {
                m_columns.prompt = m_foundPrompt;
            }
            if (m_columns.prompt == column) {
                m_columns.prompt.clear();
            }
        } else {
            (role == &C::prompt ? m_columns.group : m_columns.prompt).clear();
        }
    }
    m_columns.*role = column;
    read();
}

void ImportDialog::read() {
    m_accept->setEnabled(false);
    m_summary->setText(tr("Reading…"));
    m_link.request(Channel::DataPreview, Urgency::Interactive,
                   [dialog = QPointer(this), sources = m_sources, columns = m_columns](
                       Workbench& /*workbench*/, const Progress& progress, const auto& post) {
                       post([dialog, preview = std::make_shared<const DataPreview>(
                                         previewData(sources, columns, progress))] {
                           if (dialog) {
                               dialog->showPreview(*preview);
                           }
                       });
                   });
}

void ImportDialog::showPreview(const DataPreview& preview) {
    m_foundPrompt = preview.mapping.prompt;
    for (const auto& [role, box] : m_boxes) {
        const QString chosen = qt(m_columns.*role);
        const QString found = chosen.isEmpty() ? qt(preview.mapping.*role) : QString();
        box->clear();
        box->addItem(found.isEmpty() ? (chosen.isEmpty() ? tr("(none)") : tr("(automatic)"))
                                     : tr("%1 (automatic)").arg(found),
                     QString());
        for (const std::string& name : preview.columns) {
            if (!name.empty()) {
                box->addItem(qt(name), qt(name));
            }
        }
        if (!chosen.isEmpty() && box->findData(chosen) < 0) {
            box->addItem(chosen, chosen);
        }
        box->setCurrentIndex(chosen.isEmpty() ? 0 : box->findData(chosen));
    }
    showRows(preview);
    m_labels->setLabels(preview.labels);
    showStatistics(preview);
    m_accept->setEnabled(!preview.problem);

    if (preview.problem) {
        const ColumnChoice& found = preview.mapping;
        const bool mapped = (!found.text.empty() && !found.label.empty()) ||
                            (!found.positive.empty() && !found.negative.empty());
        const bool unclear =
            std::ranges::count(preview.labels, LabelClass::Unknown, &LabelValue::meaning) > 0;
        // A step that is still to be taken is no error.
        if (!preview.columns.empty() && !mapped) {
            say({tr("Choose the text and the label column, or the positive and the negative one.")},
                {0x00, 0x72, 0xB2});
        } else if (unclear) {
            say({tr("Choose which labels are positive: the class to steer towards.")},
                {0x00, 0x72, 0xB2});
        } else {
            say({qt(preview.problem->cause()), qt(preview.problem->remedy())}, {0xD5, 0x3E, 0x00});
        }
        return;
    }
    QStringList lines;
    for (const auto* texts : {&preview.statistics.warnings, &preview.data.notes}) {
        for (const std::string& text : *texts) {
            lines.append(qt(text));
        }
    }
    say(lines, preview.statistics.warnings.empty() ? QColor() : QColor(0xE6, 0x9F, 0x00));
}

void ImportDialog::showRows(const DataPreview& preview) {
    ResultTable table{.columns = preview.columns};
    for (const std::vector<std::string>& row : preview.firstRows) {
        std::vector<TableCell>& cells = table.rows.emplace_back();
        for (const std::string& text : row) {
            cells.push_back({text});
        }
    }
    m_rows->setTable(std::move(table));
}

void ImportDialog::showStatistics(const DataPreview& preview) {
    m_classes->setTable(classesTable(preview));
    m_summary->setText(preview.problem ? QString()
                                       : tr("%1 examples in %2 groups. %3")
                                             .arg(preview.data.examples.size())
                                             .arg(preview.data.groups.size())
                                             .arg(qt(describe(preview.statistics))));
}

void ImportDialog::say(const QStringList& lines, const QColor& accent) {
    m_message->setText(lines.join('\n'));
    // A tint over the window's own colour suits light and dark palettes alike.
    m_message->setStyleSheet(accent.isValid()
                                 ? QStringLiteral("QLabel { background: rgba(%1, %2, %3, 40); }")
                                       .arg(accent.red())
                                       .arg(accent.green())
                                       .arg(accent.blue())
                                 : QString());
}

} // namespace headway
