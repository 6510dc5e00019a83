#pragma once

#include "widgets/selection.h"

#include <QWidget>

class QCheckBox;
class QLabel;
class QScrollArea;
class QVBoxLayout;

namespace headway {

class NumberSlider;

/// A switch and a slider for each chosen head.
class HeadList : public QWidget {
    Q_OBJECT
public:
    explicit HeadList(Selection& selection);

private:
    struct Row {
        QWidget* line;
        QCheckBox* enabled;
        NumberSlider* scale;
    };

    void addRow();
    void refresh();
    void adjust(std::size_t row);
    void revealSelected();

    Selection& m_selection;
    QLabel* m_title;
    QLabel* m_hint;
    QScrollArea* m_scroller;
    QVBoxLayout* m_lines;
    /// Rows are kept and reused, so that dragging K builds no widgets twice.
    std::vector<Row> m_rows;
    std::vector<HeadSetting> m_heads;
};

} // namespace headway
