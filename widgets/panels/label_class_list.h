#pragma once

#include "core/data/label_classes.h"

#include <QTreeWidget>

class QComboBox;

namespace headway {

/// The values of a label column with their counts, each with a choice of class.
class LabelClassList : public QTreeWidget {
    Q_OBJECT
public:
    LabelClassList();

    /// Of very many, it lists the most common.
    void setLabels(std::vector<LabelValue> labels);
    /// Sets the labels of each class. Those still undecided go to a class that has none.
    void fill(ColumnChoice& columns) const;

signals:
    void edited();

private:
    QComboBox* boxAt(int row) const;

    std::vector<LabelValue> m_labels;
};

} // namespace headway
