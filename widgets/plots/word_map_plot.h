#pragma once

#include "core/embed/word_maps.h"
#include "widgets/plots/plot.h"

class QCPAxisRect;

namespace headway {

/// One map of the words for each model, side by side. They share their zoom and their selection.
class WordMapPlot : public Plot {
    Q_OBJECT
public:
    struct Content {
        std::shared_ptr<const WordMaps> maps;
        int blend = 100; ///< The last model's share of the last panel, in percent.
        std::string word{};

        bool operator==(const Content&) const = default;
    };

    WordMapPlot();

    void setContent(const Content& content);
    const Content& content() const { return m_content; }
    const std::vector<WordMap>& panels() const { return m_panels; }

    /// `term` is an index into the maps' terms.
    QPointF pointPosition(std::size_t panel, std::size_t term) const;
    /// Where each term's label was last drawn; null for one that had no room.
    const std::vector<QRectF>& labelBoxes(std::size_t panel) const { return m_labels.at(panel); }
    /// Null for a group that the legend does not list.
    QRectF legendBox(WordGroup group) const;
    QString hoverText(QPoint position) const override;

signals:
    void wordClicked(const std::string& word);
    void groupClicked(headway::WordGroup group);

private:
    void arrange(std::size_t panels);
    void makeRoom();
    void dressAxes();
    void showEverything();
    void click(QPoint position);
    QFont smallFont() const;
    QRectF headerBox(std::size_t panel) const;
    std::vector<WordGroup> legendGroups() const;
    std::optional<std::size_t> termAt(QPoint position) const;

    void paintHeader(QPainter& painter, std::size_t panel) const;
    void paintWords(QPainter& painter, std::size_t panel);
    void paintLegend(QPainter& painter) const;
    std::vector<QRectF> placeWords(std::size_t panel) const;

    Content m_content;
    std::vector<WordMap> m_panels;
    std::vector<QCPAxisRect*> m_rects;
    std::vector<std::vector<QRectF>> m_labels;
    QPoint m_pressed;
};

} // namespace headway
