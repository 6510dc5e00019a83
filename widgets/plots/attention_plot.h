#pragma once

#include "sessions/head_details.h"
#include "widgets/plots/plot.h"

class QCPAxisRect;

namespace headway {

/// One head's attention as a matrix: a row for each attending token, the first at the top.
class AttentionPlot : public Plot {
    Q_OBJECT
public:
    AttentionPlot();

    /// A weight's place on the colour scale. Most heads rest on the first token, and would hide
    /// the others on a linear one.
    static float brightness(float weight);

    void setContent(HeadAttention attention);
    const HeadAttention& content() const { return m_attention; }
    /// Marks a row.
    void setQuery(int query);

    /// "“ sea” (4) → “ Why” (1), 31.0%"
    QString describe(int query, int key) const;
    QString hoverText(QPoint position) const override;

signals:
    void queryPicked(int query);

private:
    /// x is the key and y the query.
    std::optional<QPoint> cellAt(QPoint position) const;

    QCPAxisRect* m_rect;
    HeadAttention m_attention;
    QImage m_cells;
    int m_query = 0;
};

} // namespace headway
