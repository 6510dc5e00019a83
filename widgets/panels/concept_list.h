#pragma once

#include "widgets/concept_flow.h"

#include <QWidget>

class QCheckBox;
class QLabel;
class QScrollArea;
class QToolButton;
class QVBoxLayout;

namespace headway {

class NumberSlider;

/// A switch and a slider for each concept of the model on show.
class ConceptList : public QWidget {
    Q_OBJECT
public:
    ConceptList(Selection& selection, ConceptFlow& flow);

private:
    struct Row {
        QWidget* line;
        QCheckBox* enabled;
        NumberSlider* alpha;
        NumberSlider* scale; ///< In α's place for a vector, with finer steps.
        QToolButton* show;
    };

    void addRow();
    void refresh();
    void reveal(RunId id);
    void fill(const Row& row, const ConceptRecord& record) const;
    void adjust(std::size_t row, const std::function<void(AddedConcept&)>& change);
    void chooseVector();
    void offerAnyway(const QString& file, const QString& cause);

    Selection& m_selection;
    ConceptFlow& m_flow;
    QLabel* m_title;
    QScrollArea* m_scroller;
    QVBoxLayout* m_lines;
    /// Rows are kept and reused, so that a slider outlives the changes that it makes.
    std::vector<Row> m_rows;
    std::vector<ConceptRecord> m_listed;
};

} // namespace headway
