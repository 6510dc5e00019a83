#pragma once

#include "core/data/preview.h"
#include "widgets/worker_link.h"

#include <QDialog>

class QComboBox;
class QLabel;
class QPushButton;

namespace headway {

class LabelClassList;
class ResultTableView;

/// Shows the first rows of labelled data, and lets the user say which columns and labels mean what.
/// It can be accepted only while the data can be read.
class ImportDialog : public QDialog {
    Q_OBJECT
public:
    ImportDialog(WorkerLink& link, std::vector<std::string> sources, ColumnChoice columns,
                 QWidget* parent);

    const ColumnChoice& columns() const { return m_columns; }

private:
    using Role = std::string ColumnChoice::*;

    QLayout* makeMapping();
    void choose(Role role, const std::string& column);
    void read();
    void showPreview(const DataPreview& preview);
    void showRows(const DataPreview& preview);
    void showStatistics(const DataPreview& preview);
    void say(const QStringList& lines, const QColor& accent);

    WorkerLink& m_link;
    std::vector<std::string> m_sources;
    ColumnChoice m_columns;
    std::string m_foundPrompt;
    std::vector<std::pair<Role, QComboBox*>> m_boxes;
    ResultTableView* m_rows;
    LabelClassList* m_labels;
    ResultTableView* m_classes;
    QLabel* m_summary;
    QLabel* m_message;
    QPushButton* m_accept;
};

} // namespace headway
