#include "widgets/panels/concept_list.h"

#include "core/base/format.h"
#include "core/base/names.h"
#include "core/data/messages.h"
#include "core/model/site_grid.h"
#include "core/steer/added_concepts.h"
#include "sessions/concept_controls.h"
#include "widgets/controls/number_slider.h"
#include "widgets/controls/question.h"
#include "widgets/controls/rows.h"

#include <QCheckBox>
#include <QFileDialog>
#include <QScrollArea>
#include <QTimer>
#include <QToolButton>

#include <algorithm>

namespace headway {
namespace {

constexpr int rowsInSight = 4;
constexpr int nameCharacters = 15;
constexpr int margin = 2;

} // namespace

ConceptList::ConceptList(Selection& selection, ConceptFlow& flow)
    : m_selection(selection), m_flow(flow), m_title(emboldened(plainLabel())),
      m_scroller(new QScrollArea), m_lines(new QVBoxLayout) {
    m_title->setToolTip(plainTooltip(
        tr("Each data set that you probe this model with is a concept. Those that are switched on "
           "steer together: their shifts are summed")));
    auto* add = named(new QToolButton, tr("Import vector"),
                      tr("Add a steering vector from a safetensors file"));
    add->setText(tr("Import vector…"));
    auto* content = new QWidget;
    content->setLayout(m_lines);
    m_lines->setContentsMargins(6, margin, 4, margin);
    m_lines->setSpacing(margin);
    m_scroller->setWidget(content);
    m_scroller->setWidgetResizable(true);
    m_scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_scroller->setFocusPolicy(Qt::NoFocus);

    auto* header = new QHBoxLayout;
    header->addWidget(m_title, 1);
    header->addWidget(add);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(margin);
    layout->addLayout(header);
    layout->addWidget(m_scroller);

    connect(add, &QToolButton::clicked, this, &ConceptList::chooseVector);
    connect(&selection, &Selection::changed, this, &ConceptList::refresh);
    connect(&flow, &ConceptFlow::listed, this, [this] {
        refresh();
        reveal(m_selection.view().probeRun.value_or(0));
    });
    connect(&flow, &ConceptFlow::imported, this, &ConceptList::reveal);
    connect(&flow, &ConceptFlow::madeForAnotherModel, this, &ConceptList::offerAnyway);
}

void ConceptList::addRow() {
    const std::size_t index = m_rows.size();
    const Row& row = m_rows.emplace_back(
        Row{new QWidget, named(new QCheckBox, tr("Concept switch"), {}),
            named(new NumberSlider(tr("Concept alpha"), 0.5, 1), tr("Concept alpha"),
                  tr("This concept's α, in standard deviations")),
            named(new NumberSlider(tr("Vector scale"), 0.05, 2), tr("Vector scale"),
                  tr("Multiplies the vector")),
            named(new QToolButton, tr("Show concept"),
                  tr("Show this concept's heatmap and heads. Every concept keeps its strength"))});
    row.enabled->setFixedWidth(fontMetrics().averageCharWidth() * nameCharacters + 26);
    row.alpha->setRange(-30, 30, -999, 999);
    row.scale->setRange(-3, 3, -99, 99);
    row.scale->setPrefix("×");
    row.show->setText(tr("Show"));
    row.show->setAutoRaise(true);
    auto* layout = new QHBoxLayout(row.line);
    layout->setContentsMargins({});
    layout->setSpacing(margin);
    layout->addWidget(row.enabled);
    layout->addWidget(row.alpha, 1);
    layout->addWidget(row.scale, 1);
    layout->addWidget(row.show);
    m_lines->addWidget(row.line);

    connect(row.enabled, &QCheckBox::clicked, this, [this, index](bool on) {
        adjust(index, [=](AddedConcept& setting) { setting.enabled = on; });
    });
    for (const NumberSlider* slider : {row.alpha, row.scale}) {
        connect(slider, &NumberSlider::edited, this, [this, index](double value) {
            adjust(index, [=](AddedConcept& setting) {
                setting.enabled = true;
                setting.alpha = value;
            });
        });
    }
    connect(row.show, &QToolButton::clicked, this,
            [this, index] { m_flow.show(m_listed[index].run); });
}

void ConceptList::refresh() {
    const ProbeRunPtr& shown = m_selection.probes();
    m_listed = shown ? conceptsToList(m_flow.concepts(), *shown, m_selection.view().steering)
                     : std::vector<ConceptRecord>();
    while (m_rows.size() < std::max<std::size_t>(m_listed.size(), 1)) {
        addRow();
    }
    for (std::size_t i = 0; i < m_rows.size(); ++i) {
        if (i < m_listed.size()) {
            fill(m_rows[i], m_listed[i]);
        }
        m_rows[i].line->setVisible(i < m_listed.size());
    }
    const int rows = std::clamp(static_cast<int>(m_listed.size()), 1, rowsInSight);
    const int height = m_rows.front().line->sizeHint().height() + margin;
    m_scroller->setFixedHeight(rows * height + margin + 2 * m_scroller->frameWidth());
    m_title->setText(tr("Concepts (%1)").arg(m_listed.size()));
}

void ConceptList::reveal(RunId id) {
    // Once a new row has been laid out.
    QTimer::singleShot(50, this, [this, id] {
        const auto found = std::ranges::find(m_listed, id, &ConceptRecord::run);
        if (found != m_listed.end()) {
            m_scroller->ensureWidgetVisible(m_rows[found - m_listed.begin()].line, 0, margin);
        }
    });
}

void ConceptList::fill(const Row& row, const ConceptRecord& record) const {
    const ProbeRun& shown = *m_selection.probes();
    const AddedConcept setting = conceptSetting(m_selection.view().steering, record, shown.id);
    const bool twice = std::ranges::count(m_listed, record.name, &ConceptRecord::name) > 1;
    const QString name =
        qt(twice ? concat(record.run, " ", record.name) : record.name).simplified();
    QFont weight = font();
    weight.setBold(record.run == shown.id);
    row.enabled->setFont(weight);
    row.enabled->setText(plainMenuText(QFontMetrics(weight).elidedText(
        name, Qt::ElideRight, fontMetrics().averageCharWidth() * nameCharacters)));
    row.enabled->setAccessibleName(tr("Steer %1").arg(name));
    const std::string heads = concat(
        "\nTop ", counted(steeringOf(setting).topCount(shown.result.grid), nounOf(record.site)),
        ", ", nameOf(setting.direction));
    const bool sameSite = record.site == shown.result.site;
    std::string detail = record.isVector ? "" : heads;
    if (!sameSite) {
        detail = concat("\nIt steers ", placeOf(record.site),
                        ", so it is off until a concept of that site is on show.");
    }
    row.enabled->setToolTip(
        plainTooltip(qt(concat(record.name, ", run ", record.run, "\n", record.summary, detail))));
    row.enabled->setEnabled(sameSite);
    row.alpha->setEnabled(sameSite);
    row.scale->setEnabled(sameSite);
    row.enabled->setChecked(setting.enabled);
    (record.isVector ? row.scale : row.alpha)->setValue(setting.alpha);
    row.alpha->setVisible(!record.isVector);
    row.scale->setVisible(record.isVector);
    row.show->setEnabled(!record.isVector && record.run != shown.id);
}

void ConceptList::adjust(std::size_t row, const std::function<void(AddedConcept&)>& change) {
    const RunId shown = m_selection.probes()->id;
    AddedConcept setting = conceptSetting(m_selection.view().steering, m_listed[row], shown);
    change(setting);
    m_selection.edit([&](ViewState& view) { setConcept(view.steering, setting, shown); });
}

void ConceptList::chooseVector() {
    const QString file = QFileDialog::getOpenFileName(this, tr("Import a steering vector"), {},
                                                      tr("Tensors (*.safetensors);;All files (*)"));
    if (!file.isEmpty()) {
        m_flow.importVector(file.toStdString(), false);
    }
}

void ConceptList::offerAnyway(const QString& file, const QString& cause) {
    QMessageBox* box = askYesOrNo(
        this, QMessageBox::Warning, tr("A vector of another model"),
        cause + "\n\n" +
            tr("Its shape fits, but it means something here only if this model is a fine-tuned or "
               "converted copy of that one. Import it anyway?"),
        this, [this, file] { m_flow.importVector(file.toStdString(), true); });
    box->setDefaultButton(QMessageBox::No);
}

} // namespace headway
