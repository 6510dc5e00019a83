#pragma once

#include "app/gui/main_window.h"

#include <QKeySequence>

namespace headway::test {

/// Works a real window with the mouse and the keyboard. A step that cannot be done throws.
class User {
public:
    User();

    const Selection& shown() const { return window.selection(); }

    /// The visible widget of that name; with several, the one at `index`.
    template <typename Widget = QWidget>
    Widget& find(const QString& name = {}, int index = 0) const {
        for (Widget* widget : window.findChildren<Widget*>(name)) {
            if (widget->isVisible() && index-- == 0) {
                return *widget;
            }
        }
        throw std::runtime_error("No visible widget is named " + name.toStdString());
    }

    void click(const QString& name, int index = 0) const;
    void clickHead(HeadId head, bool twice = false) const;
    /// Replaces the text of a line edit, or of the box that holds one.
    void type(const QString& name, const QString& text) const;
    /// Steps through a list with the arrow keys.
    void choose(const QString& name, int item) const;
    /// Drags a slider's handle, in several moves, to a share of its travel.
    void drag(const QString& name, double share, int index = 0) const;
    void press(const QKeySequence& keys);
    /// Presses the keys, and answers the file dialog that they open.
    void pressAndName(const QKeySequence& keys, const Path& file);
    /// Clicks a button, and answers the file dialog that it opens.
    void clickAndName(const QString& name, const Path& file) const;
    /// The tooltip that pointing at the place brings up.
    static QString pointAt(QWidget& widget, QPoint place);

    static void waitFor(const std::function<bool()>& condition);
    /// Until the worker has nothing to do.
    void wait() const;
    /// Probes a tiny model on the starter set.
    void probeTinyModel() const;

    MainWindow window;

private:
    void nameFileAfter(const std::function<void()>& act, const Path& file) const;
};

} // namespace headway::test
