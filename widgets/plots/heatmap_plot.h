#pragma once

#include "sessions/head_map_run.h"
#include "widgets/plots/colour_bar.h"
#include "widgets/plots/plot.h"

#include <optional>

class QCPAxisRect;

namespace headway {

/// Each head's select accuracy, or its value in a map: layers run to the right, heads upward.
class HeatmapPlot : public Plot {
    Q_OBJECT
public:
    struct Content {
        ProbeRunPtr probes;
        /// Whether each layer's heads are in order of accuracy, the best at the bottom.
        bool sorted = false;
        std::vector<HeadId> outlined;
        std::optional<HeadId> selected;
        /// If set, it takes the accuracies' place. It is of `probes`.
        HeadMapRunPtr map{};

        bool operator==(const Content&) const = default;
    };

    HeatmapPlot();

    void setContent(const Content& content);
    const Content& content() const { return m_content; }
    const ColourBar& colourBar() const { return m_bar; }

    QRectF cellRect(HeadId head) const;
    std::optional<HeadId> headAt(QPoint position) const;
    QString hoverText(QPoint position) const override;

signals:
    void headSelected(headway::HeadId head);
    /// By a double click or the space bar.
    void headToggled(headway::HeadId head);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void makeRoomForBar();
    int rowOf(HeadId head) const;
    void paintCells(QPainter& painter) const;

    QCPAxisRect* m_rect;
    Content m_content;
    ColourBar m_bar;
    /// [layer][row]: the head that is drawn there.
    std::vector<std::vector<int>> m_order;
};

} // namespace headway
