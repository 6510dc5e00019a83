#pragma once

#include "sessions/figures/content.h"
#include "widgets/answer_flow.h"

#include <QSplitter>

namespace headway {

class HeadPanel;

/// Lays out the panels of a probed model: the plots above, steering and answers below.
class HeadsView : public QSplitter {
    Q_OBJECT
public:
    HeadsView(WorkerLink& link, Selection& selection, AnswerFlow& answers);

    const Scatter& scatter() const;

signals:
    void figureRequested(const headway::FigureContent& figure);

protected:
    void focusInEvent(QFocusEvent* event) override;

private:
    HeadPanel* m_head;
    QWidget* m_prompt = nullptr;
};

} // namespace headway
