#include "widgets/panels/source_pickers.h"

#include "core/base/format.h"
#include "core/model/memory_need.h"
#include "core/model/spec.h"
#include "widgets/controls/rows.h"
#include "widgets/panels/trained_models.h"

#include <QFileDialog>
#include <QSignalBlocker>
#include <QStandardItemModel>
#include <QTreeView>

namespace headway {
namespace {

constexpr int sourcesRole = Qt::UserRole;
constexpr int creditRole = Qt::UserRole + 1;

/// Makes the drop-down list a table, whose first column is the choice.
void useTablePopup(QComboBox& box, int characters) {
    auto* table = new QTreeView;
    table->setHeaderHidden(true);
    table->setRootIsDecorated(false);
    table->setAllColumnsShowFocus(true);
    table->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    table->setStyleSheet("QTreeView::item { padding: 4px 2px; }");
    box.setView(table);
    box.setMaxVisibleItems(16);
    box.setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box.setMinimumContentsLength(characters);
}

void addRow(QComboBox& box, const QStringList& cells, const QString& tooltip) {
    QList<QStandardItem*> items;
    for (const QString& cell : cells) {
        items.append(new QStandardItem(cell));
        items.back()->setToolTip(plainTooltip(tooltip));
    }
    static_cast<QStandardItemModel*>(box.model())->appendRow(items);
    auto* table = static_cast<QTreeView*>(box.view());
    int width = 30;
    for (int column = 0; column < box.model()->columnCount(); ++column) {
        const int needed = box.view()->sizeHintForColumn(column) + 16;
        table->setColumnWidth(column, needed);
        width += needed;
    }
    table->setMinimumWidth(std::min(width, 1100));
}

} // namespace

ModelPicker::ModelPicker() {
    named(this, tr("Model"),
          tr("A Hugging Face name or a folder, of the GPT-2, Llama, Mistral, Qwen, Gemma 2, Phi-3, "
             "GPT-NeoX, BERT, RoBERTa or DistilBERT family. It is downloaded when you probe it."));
    setEditable(true);
    setInsertPolicy(NoInsert);
    // Completion would turn "…/gpt2" into "…/gpt2-large".
    setCompleter(nullptr);
    useTablePopup(*this, 28);
    setEditText(defaultModel);
}

void ModelPicker::setModels(const std::vector<ModelListing>& models) {
    const QString typed = currentText();
    m_models = models;
    clear();
    for (const ModelListing& listing : models) {
        const bool downloaded = listing.cached && !Path(listing.name).is_absolute();
        const auto need = memoryNeedOnDisk(listing.name, Precision::Float32);
        addRow(*this,
               {qt(listing.name), qt(byteSize(listing.bytes)),
                downloaded ? tr("downloaded") : QString(),
                need ? tr("%1 of memory").arg(qt(byteSize(need->total))) : QString(),
                qt(listing.note)},
               qt(listing.note.empty() ? listing.name : listing.note));
    }
    setCurrentIndex(findText(typed));
    setEditText(typed);
}

std::string ModelPicker::modelName() const {
    return currentText().trimmed().toStdString();
}

QString ModelPicker::availability() const {
    QStringList facts;
    for (const ModelListing& listing : m_models) {
        if (listing.name == modelName() && !Path(listing.name).is_absolute()) {
            facts.append(listing.cached ? tr("already downloaded")
                                        : tr("a download of %1").arg(qt(byteSize(listing.bytes))));
        }
    }
    const auto full = memoryNeedOnDisk(modelName(), Precision::Float32);
    const auto halved = memoryNeedOnDisk(modelName(), Precision::BFloat16);
    if (full && halved) {
        // Weights that are stored in 16 bits stay so.
        const QString less = qt(byteSize(halved->total));
        const QString usual = qt(byteSize(full->total));
        facts.append(tr("needs about %1 of memory").arg(usual) +
                     (less == usual ? "" : tr(" (%1 in bfloat16)").arg(less)));
    }
    return facts.join(", ");
}

void ModelPicker::chooseFolder() {
    const QString folder = QFileDialog::getExistingDirectory(this, tr("Choose a model's folder"));
    if (!folder.isEmpty()) {
        setEditText(folder);
    }
}

EncoderPicker::EncoderPicker(const QString& name, const QString& tooltip) {
    named(this, name, tooltip);
    clearEditText();
    refresh();
}

void EncoderPicker::refresh() {
    // The choice ends as it began.
    const QSignalBlocker quiet(this);
    setModels(withTrainedModels(listModels(encoderFamilies())));
}

void EncoderPicker::showPopup() {
    refresh();
    ModelPicker::showPopup();
}

SourcePicker::SourcePicker(const QString& name, const QString& tooltip) {
    named(this, name, tooltip);
    useTablePopup(*this, 16);
    connect(this, &QComboBox::activated, this, &SourcePicker::chosen);
}

void SourcePicker::addCatalogue(CatalogueKind kind) {
    m_kind = kind;
    for (const CatalogueEntry& entry : catalogueOf(kind)) {
        const QString credit = qt(entry.attribution());
        addRow(*this, {qt(entry.title), qt(entry.licence), qt(entry.description)}, credit);
        setItemData(count() - 1, QStringList{qt(entry.name)}, sourcesRole);
        setItemData(count() - 1, credit, creditRole);
    }
}

void SourcePicker::addChoice(const QString& title, const QStringList& sources,
                             const QString& description) {
    addRow(*this, {title, {}, description}, description);
    setItemData(count() - 1, sources, sourcesRole);
}

void SourcePicker::chooseFile() {
    const QString file = QFileDialog::getOpenFileName(this, accessibleName());
    if (!file.isEmpty()) {
        setSources({file.toStdString()});
        emit chosen();
    }
}

void SourcePicker::setSources(const std::vector<std::string>& sources) {
    QStringList whole;
    QStringList names;
    for (const std::string& source : sources) {
        // An entry may have a short name too.
        const CatalogueEntry* entry = m_kind ? findInCatalogue(source, *m_kind) : nullptr;
        whole.append(qt(entry != nullptr ? entry->name : source));
        names.append(qt(Path(source).filename()));
    }
    if (findData(whole, sourcesRole) < 0) {
        addChoice(names.join(" + "), whole, whole.join(", "));
    }
    if (const int index = findData(whole, sourcesRole); index != currentIndex()) {
        setCurrentIndex(index);
    }
}

std::vector<std::string> SourcePicker::sources() const {
    std::vector<std::string> result;
    for (const QString& source : currentData(sourcesRole).toStringList()) {
        result.push_back(source.toStdString());
    }
    return result;
}

QString SourcePicker::credit() const {
    return currentData(creditRole).toString();
}

DataPicker::DataPicker()
    : SourcePicker(tr("Data"), tr("The true and false texts that the probes learn from")) {
    addCatalogue(CatalogueKind::LabelledData);
    setSources({defaultData});
}

} // namespace headway
