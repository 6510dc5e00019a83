#include "widgets/panels/label_class_list.h"

#include "widgets/controls/choice_box.h"
#include "widgets/controls/rows.h"

#include <QHeaderView>

#include <algorithm>
#include <map>

namespace headway {
namespace {

constexpr int classColumn = 2;

} // namespace

LabelClassList::LabelClassList() {
    named(this, tr("Labels"), tr("The values of the label column"));
    setHeaderLabels({tr("Label"), tr("Rows"), tr("Class")});
    setRootIsDecorated(false);
    setSelectionMode(NoSelection);
    header()->setStretchLastSection(false);
    header()->setSectionResizeMode(0, QHeaderView::Stretch);
    header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
    setColumnWidth(classColumn, 120);
}

void LabelClassList::setLabels(std::vector<LabelValue> labels) {
    constexpr std::size_t mostListed = 100;
    if (labels.size() > mostListed) {
        std::ranges::stable_sort(labels, std::greater(), &LabelValue::rows);
        labels.resize(mostListed);
    }
    if (!std::ranges::equal(labels, m_labels, {}, &LabelValue::text, &LabelValue::text)) {
        clear();
        for (const LabelValue& label : labels) {
            auto* item = new QTreeWidgetItem(this, {qt(label.text).simplified().left(200)});
            item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
            setItemWidget(item, classColumn,
                          choiceBox<LabelClass>(tr("Class of %1").arg(item->text(0)), {},
                                                {{tr("Choose…"), tr("Not decided yet")},
                                                 {tr("Positive"), tr("The class to steer towards")},
                                                 {tr("Negative"), tr("The other class")},
                                                 {tr("Left out"), tr("These rows are not used")}},
                                                [this](LabelClass /*meaning*/) { emit edited(); }));
        }
    }
    m_labels = std::move(labels);
    for (int row = 0; row < topLevelItemCount(); ++row) {
        topLevelItem(row)->setText(1, QString::number(m_labels[row].rows));
        // A label may be left out before any class is chosen.
        if (m_labels[row].meaning != LabelClass::Unknown ||
            boxAt(row)->currentIndex() != static_cast<int>(LabelClass::LeftOut)) {
            boxAt(row)->setCurrentIndex(static_cast<int>(m_labels[row].meaning));
        }
    }
    setEnabled(!m_labels.empty());
}

void LabelClassList::fill(ColumnChoice& columns) const {
    using enum LabelClass;
    std::map<LabelClass, std::vector<std::string>> labels;
    for (int row = 0; row < topLevelItemCount(); ++row) {
        labels[static_cast<LabelClass>(boxAt(row)->currentIndex())].push_back(m_labels[row].text);
    }
    if (labels[Positive].empty() != labels[Negative].empty()) {
        labels[labels[Positive].empty() ? Positive : Negative] = labels[Unknown];
    }
    columns.positiveLabels = labels[Positive];
    // With no negative ones named, all others are: those that are not listed too.
    const bool othersAreNegative = labels[LeftOut].empty() && !labels[Positive].empty();
    columns.negativeLabels = othersAreNegative ? std::vector<std::string>() : labels[Negative];
}

QComboBox* LabelClassList::boxAt(int row) const {
    return static_cast<QComboBox*>(itemWidget(topLevelItem(row), classColumn));
}

} // namespace headway
