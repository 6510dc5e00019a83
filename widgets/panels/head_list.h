#pragma once

#include "widgets/selection.h"

#include <QWidget>

#include <map>

class QCheckBox;
class QGridLayout;
class QLabel;
class QScrollArea;

namespace headway {

class NumberSlider;

/// A switch and a slider for each chosen head.
class HeadList : public QWidget {
    Q_OBJECT
public:
    explicit HeadList(Selection& selection);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Row {
        QWidget* line;
        QCheckBox* enabled;
        NumberSlider* scale;
    };

    const Row& rowAt(std::size_t index);
    int rowHeight();
    void refresh();
    void fillRows();
    void adjust(std::size_t row);
    void revealSelected();

    Selection& m_selection;
    QLabel* m_title;
    QLabel* m_hint;
    QScrollArea* m_scroller;
    QGridLayout* m_lines;
    /// A large model has thousands of heads to choose, so a row is built only once it comes near
    /// the view. It is then kept and reused.
    std::map<std::size_t, Row> m_rows;
    std::vector<HeadSetting> m_heads;
};

} // namespace headway
