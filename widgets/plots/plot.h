#pragma once

#include <QWidget>

#include <functional>

class QCPLayoutGrid;
class QCustomPlot;

namespace headway {

/// What all plots share: the palette, the screen's scale, hover text and drawing to a file.
/// QCustomPlot stays behind it, so that nothing outside this folder includes its header.
class Plot : public QWidget {
    Q_OBJECT
public:
    static constexpr int captionPixels = 11;

    /// Black on white, with a title and a caption, at font sizes that no screen changes.
    void dressAsFigure(const QString& title, const QString& caption);
    /// Draws the plot at `size` logical pixels, times `scale`. Shapes and text stay vectors.
    void draw(QPaintDevice& device, QSize size, double scale);

    /// What is under `position`, as plain text; empty if nothing.
    virtual QString hoverText(QPoint position) const = 0;
    /// The widget that takes the mouse, and fills this one.
    QWidget* surface() const;

protected:
    Plot();

    QCustomPlot& canvas() const { return *m_canvas; }
    /// Where a subclass lays out its axis rects.
    QCPLayoutGrid& body() const { return *m_body; }
    QColor ink() const { return palette().color(QPalette::Text); }
    /// Has `paint` called on every redraw, above the graphs and in pixels.
    void addPainter(std::function<void(QPainter&)> paint);
    /// Applies the palette and the font, and redraws once the event loop is idle.
    void redraw();

    bool event(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void restyle();

    QCustomPlot* m_canvas;
    QCPLayoutGrid* m_body;
};

} // namespace headway
